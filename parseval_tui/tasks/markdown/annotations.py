"""A page of OmniDocBench.json as a list of annotated blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite

from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.model import Box
from parseval_tui.tasks.markdown.limits import MAX_BLOCKS, MAX_CHARACTERS, check_size

FORMULA = "equation_isolated"
TABLE = "table"
BODY = ("text_block", "title", "code_txt", "code_txt_caption", "reference")
ASIDES = (
    "equation_caption",
    "figure_caption",
    "figure_footnote",
    "table_caption",
    "table_footnote",
    "code_algorithm",
    "code_algorithm_caption",
    "header",
    "footer",
    "page_footnote",
    "page_number",
)
_CATEGORIES = (*BODY, *ASIDES, FORMULA, TABLE)
_WRITTEN_TAB = re.compile(r"(?m)(?:^|(?<=\t))[ ]*+(?:[\\/]t(?![a-z])[ ]*+)++")
"""The annotations indent a line with the two characters \\t or /t."""


@dataclass(frozen=True, slots=True)
class Annotation:
    category: str
    content: str
    order: float = 0
    """0 for a block that stands outside the reading order."""
    box: Box | None = None
    is_ignored: bool = False
    """The annotators marked it as not to be scored."""

    @property
    def is_furniture(self) -> bool:
        """It belongs to the page and not to the document, so parsers may well leave it out."""
        if self.category == "page_footnote":
            return not self.order
        return self.category in ("header", "footer", "page_number")

    @property
    def markdown(self) -> str:
        content = self.content.strip()
        if self.category not in (FORMULA, TABLE):
            content = _WRITTEN_TAB.sub("", content)
        if self.category == FORMULA and content and not content.startswith(("$$", "\\[")):
            return f"$${content.strip('$')}$$"
        if self.category == "code_txt" and not content.startswith("```"):
            return f"```code\n{content}\n```"
        if self.category == "title" and content and not content.startswith("#"):
            return f"# {content}"
        return content


def read_annotations(page: Json, *, as_reference: bool = False) -> list[Annotation]:
    """The page's blocks in order, with the parts of each truncated block joined.

    `as_reference` joins them as OmniDocBench does: with nothing in between, and with a part
    repeated for each link that names it.
    """
    try:
        blocks = _read(page, as_reference)
    except (AttributeError, KeyError, TypeError, ValueError, ArithmeticError) as error:
        raise InputError(
            "The gold is neither markdown nor a page of OmniDocBench.json",
            'A page needs "layout_dets": a list of blocks, each with a "category_type", '
            'a numeric "order" and its "text", "latex" or "html".',
        ) from error
    check_size("gold", len(blocks), MAX_BLOCKS["gold"], "blocks")
    length = sum(len(block.content) for block in blocks)
    check_size("gold", length, MAX_CHARACTERS["gold"], "characters")
    return sorted(blocks, key=lambda block: (block.order, _CATEGORIES.index(block.category)))


def as_markdown(annotations: Sequence[Annotation]) -> str:
    def place(block: Annotation) -> int:
        if block.order or not block.is_furniture:
            return 1
        return 0 if block.category == "header" else 2

    return "\n\n".join(filter(None, (block.markdown for block in sorted(annotations, key=place))))


def _read(page: Json, as_reference: bool) -> list[Annotation]:
    chains = _truncation_chains((page.get("extra") or {}).get("relation") or [], as_reference)
    linked = {anno_id for chain in chains for anno_id in chain}
    blocks = []
    parts_by_id = {}
    for entry in page["layout_dets"]:
        if entry["category_type"] not in _CATEGORIES:
            continue
        block = _annotation(entry)
        if entry.get("anno_id") in linked and block.category not in (FORMULA, TABLE):
            parts_by_id[entry["anno_id"]] = block
        else:
            blocks.append(block)
    joiner = "" if as_reference else "\n"
    for chain in chains:
        parts = sorted((parts_by_id[i] for i in chain if i in parts_by_id), key=lambda p: p.order)
        if parts:
            blocks.append(replace(parts[0], content=joiner.join(part.content for part in parts)))
    return blocks


def _truncation_chains(relations: Json, as_reference: bool) -> list[list[Json]]:
    chains: list[list[Json]] = []
    for relation in relations:
        if relation.get("relation_type") != "truncated":
            continue
        ends = [relation["source_anno_id"], relation["target_anno_id"]]
        touched = [chain for chain in chains if ends[0] in chain or ends[1] in chain]
        if as_reference and touched:
            for chain in touched:
                chain += ends
        else:
            chains = [chain for chain in chains if chain not in touched]
            chains.append(list(dict.fromkeys([*(i for chain in touched for i in chain), *ends])))
    return chains


def _annotation(entry: Json) -> Annotation:
    category = entry["category_type"]
    content = entry.get({FORMULA: "latex", TABLE: "html"}.get(category, "text"))
    corners = [float(value) for value in entry.get("poly") or ()]
    xs, ys = corners[::2], corners[1::2]
    has_box = len(ys) > 1 and all(map(isfinite, corners))
    box = (min(xs), min(ys), max(xs), max(ys)) if has_box else None
    text = "" if content is None else str(content)
    order = float(entry.get("order") or 0)  # pandas writes NaN for a missing one
    is_ignored = entry.get("ignore") is True
    return Annotation(category, text, order if isfinite(order) else 0, box, is_ignored)
