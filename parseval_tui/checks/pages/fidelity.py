"""`fidelity`: for each page with a text layer, the mean of its checks against that text."""

from dataclasses import replace

from msgspec import structs

from parseval_tui.checks.scorer import ScorerWithChecks
from parseval_tui.config.patterns import rule_of
from parseval_tui.config.schema import Config
from parseval_tui.tasks.page_cells import mean_tallies
from parseval_tui.tasks.tally import FIDELITY, ItemScore, Rulings, Tally
from parseval_tui.tasks.task import FIDELITY_FIELDS, IS_ACCURATE, Case, Rubric


class ScorerWithFidelity(ScorerWithChecks):
    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore:
        score = super().score(case, rulings)
        failed = score.error is not None
        return structs.replace(
            score,
            shown=_with_fidelity(score.shown, failed),
            best=score.best and _with_fidelity(score.best, failed),
            worst=score.worst and _with_fidelity(score.worst, failed),
        )


def led_by_fidelity(config: Config, rubric: Rubric) -> Rubric:
    """Shows fidelity as the headline, unless a judge, clause or field asks for `is_accurate`."""
    names = ("score", "corrected", "complete", "unjudged", rubric.headline)
    asks = (
        clause.field == IS_ACCURATE if clause.field else clause.metric in names
        for clause in config.gate.require
    )
    is_asked = config.judge or rule_of(config, IS_ACCURATE) or any(asks)
    return rubric if is_asked else replace(rubric, stand_in="fidelity")


def _with_fidelity(cells: tuple[Tally, ...], failed: bool) -> tuple[Tally, ...]:
    scores = {cell.field: cell.score or 0.0 for cell in cells if cell.field in FIDELITY_FIELDS}
    if "repetition" not in scores:  # Every page with a text layer has that cell.
        return cells
    return *mean_tallies(FIDELITY, scores, has_gold=True, failed=failed), *cells
