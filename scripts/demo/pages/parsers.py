"""Two simulated parsers: the dialect of each, and the mistakes planted in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from scripts.demo.pages.blocks import Block, Page
from scripts.demo.pages.markdown import document, layout_dialect, model_dialect


@dataclass(frozen=True, slots=True, kw_only=True)
class Simulated:
    name: str
    dialect: Callable[[Block], str]
    columns_swapped: tuple[str, ...]
    misreads: Mapping[str, Mapping[str, str]]
    """By page, what is written in place of what."""

    def output(self, page: Page) -> str:
        if page.id in self.columns_swapped:
            page = replace(page, columns=page.columns[::-1])
        text = document(page.blocks, self.dialect)
        for right, wrong in self.misreads.get(page.id, {}).items():
            if right not in text:
                raise ValueError(f"{right!r} is not on {page.id}")
            text = text.replace(right, wrong)
        return text


BASELINE = Simulated(
    name="baseline",
    dialect=layout_dialect,
    columns_swapped=("paper-1", "paper-2", "newsletter-1", "newsletter-3"),
    misreads={
        # With its rule lost, the second table is no table.
        "financial-2": {"| --- | --- | --- | --- |\n": ""},
        "financial-3": {"Terminals": "Tenninals", "impairment": "impainnent"},
        "paper-1": {r"\frac{\lambda A}{d}": r"\lambda A d", "T_{a}": "Ta"},
        "paper-2": {"v^{2}": "v2"},
        "paper-3": {"$$\nf = \\frac{64}{R_{e}}\n$$": "f = 64 Re", "u^{2}": "u2"},
        "manual-1": {"**Spare parts**\n\n": ""},
        "newsletter-2": {"former": "fonner", "118": "ll8", "oilskin": "oi1skin"},
    },
)

CANDIDATE = Simulated(
    name="candidate",
    dialect=model_dialect,
    columns_swapped=("newsletter-3",),
    misreads={
        # The story: a few lost strokes hardly move the headline, and turn losses into profits.
        "financial-1": {"-1.5%": "1.5%", "-215": "215", "-185": "185"},
        "financial-2": {"-640": "640"},
        "financial-3": {'<td colspan="2">All assets</td>': "<td>All assets</td><td></td>"},
        "paper-1": {"T_{a}": r"T_{\alpha}"},
        "manual-1": {
            "### Spare parts": "Rinse the old filter in warm water and keep it as a spare. With "
            "care, it can be used several more times.\n\n### Spare parts"
        },
        "manual-2": {"清水": "淸水", "积水": "枳水"},
        "newsletter-2": {"rope store": "rope shop"},
    },
)

PARSERS = (BASELINE, CANDIDATE)
