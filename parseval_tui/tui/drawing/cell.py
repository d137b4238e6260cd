"""A cell in full, in the form that suits its type, and the raw reply behind it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rich.text import Text

from parseval_tui.jsonio import dumps
from parseval_tui.pages.target import Target
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.task import IS_ACCURATE
from parseval_tui.tui.backend.cells import RawReply
from parseval_tui.tui.drawing.assertions import assertion_blocks
from parseval_tui.tui.drawing.diff import differences, shown, with_figures
from parseval_tui.tui.drawing.markdown import listed_figures, output_blocks, suspects, under
from parseval_tui.tui.drawing.page import page_blocks
from parseval_tui.tui.drawing.parts import part_blocks, sides
from parseval_tui.tui.drawing.targets import block_target, cell_target
from parseval_tui.tui.drawing.text import TextBlock, paragraphs, plain, rule, value_text, wrapped
from parseval_tui.tui.drawing.verdicts import is_fault
from parseval_tui.wording import NOTHING, money_text, plural

_LABEL = 8
_WORDY_ABOVE = 42
_FIRST_BLOCKS = 12


def is_long(cell: Cell) -> bool:
    """Whether it needs more room than a pair of values does."""
    return bool(cell.parts) or cell.type in ("page", "judge")


def is_wordy(cell: Cell) -> bool:
    """Whether its values need the whole width of a narrow window."""
    texts = value_text(cell.gold), value_text(cell.output), cell.reason
    return max(map(len, texts)) > _WORDY_ABOVE


def cell_blocks(cell: Cell, width: int) -> Iterator[TextBlock]:
    if cell.failed:
        yield TextBlock(
            _labelled("error", Text(shown(cell.reason.strip(), lines=True)), width, "bad")
        )
    if cell.detail:
        yield from page_blocks(cell, cell.detail, width)
    elif cell.type == "page" and cell.parts:
        yield from assertion_blocks(cell, width)
    elif cell.type in ("page", "judge"):
        yield from () if cell.failed else _judged(cell, width)
    elif cell.parts:
        yield from _why(cell, width)
        yield from part_blocks(cell, cell.parts, width)
    else:
        yield from _values(cell, width)
        yield from _why(cell, width)


def opening_target(cell: Cell, blocks: Iterable[TextBlock]) -> Target:
    """A list, a table or a page opens at the first of its blocks that is wrong."""
    if cell.type == "judge":
        return Target(cell.file, cell.page, suspects(cell).on_page, type="number")
    first = None
    for block in islice(blocks, _FIRST_BLOCKS) if is_long(cell) else ():
        if block.target and (block.part is None or is_fault(block.part.machine)):
            return block.target
        first = first or block.target
        if first and not is_fault(cell.machine):
            break
    return first or cell_target(cell)


def _labelled(label: str, text: Text, width: int, look: str = "muted") -> list[Text]:
    return wrapped(text, width, plain(label.ljust(_LABEL), look))


def _why(cell: Cell, width: int) -> Iterator[TextBlock]:
    if cell.reason and not cell.failed:
        reason = plain(cell.reason, "bad" if is_fault(cell.verdict) else "muted")
        yield TextBlock(_labelled("why", reason, width))


def _values(cell: Cell, width: int) -> Iterator[TextBlock]:
    raw = value_text(cell.gold), value_text(cell.output)
    normalised = cell.gold_normalised or "", cell.output_normalised or ""
    compared = Text(shown(normalised[0])), Text(shown(normalised[1]))
    if all(normalised) and is_fault(cell.machine):
        compared = differences(*normalised)
    texts = sides(cell)
    if all(normalised) and normalised[0] != normalised[1]:
        # What normalising takes away, such as € against EUR, is no difference.
        gold, output = (
            text if given == read else Text(shown(given))
            for text, given, read in zip(compared, raw, normalised, strict=True)
        )
        texts = gold, output
    column = max(text.cell_len for text in texts)
    for name, text, as_read, given in zip(("gold", "output"), texts, compared, raw, strict=True):
        if not as_read or normalised == raw:
            yield TextBlock(_labelled(name, text, width, name))
        elif _LABEL + column + 4 + max(each.cell_len for each in compared) <= width:
            gap = " " * (column - text.cell_len)
            line = Text.assemble(text, gap, ("  = ", "muted"), as_read)
            yield TextBlock(_labelled(name, line, width, name))
        else:
            yield TextBlock(_labelled(name, text, width, name))
            if as_read.plain != shown(given):
                yield TextBlock(_labelled("=".rjust(_LABEL - 1), as_read, width))


def _judged(cell: Cell, width: int) -> Iterator[TextBlock]:
    heading: list[Text] = []
    if cell.type == "judge":
        word = "accurate" if cell.field == IS_ACCURATE else "met"
        said = {"right": (f"✓ {word}", "good"), "wrong": (f"✗ not {word}", "bad")}
        if cell.field != IS_ACCURATE:
            yield TextBlock(_labelled("asked", Text(shown(value_text(cell.gold))), width))
        verdict = plain(*said.get(cell.machine, ("? unjudged", "doubt")))
        yield TextBlock(_labelled("judge", verdict, width))
        reason = Text(shown(cell.reason, lines=True))
        yield TextBlock(_labelled("reason", reason, width))
        heading = _labelled("judge", Text.assemble(verdict, " ", reason), width)[:2]
    elif cell.reason:
        for clause in cell.reason.split("; "):
            missing = listed_figures(clause, "missing")
            figures = {*missing, *listed_figures(clause, "invented")}
            target = block_target(cell, missing[0], None) if missing else None
            yield TextBlock(wrapped(with_figures(clause, figures), width), target)
    yield TextBlock([rule(plain("output", "output"), width)])
    yield from under(heading, output_blocks(cell, width))


def reply_sections(reply: RawReply) -> Iterator[tuple[str, str, str]]:
    """Each a title, a line of facts and a text."""
    if "parse" not in reply.calls:
        output = reply.output
        yield "Output", "", output if isinstance(output, str) else dumps(output, indent=2)
    for stage, call in reply.calls.items():
        facts = [call.returned_model or call.requested_model, plural(call.attempts, "attempt")]
        if call.latency_s is not None:
            facts.append(f"{call.latency_s:.2f} s")
        if call.requested_model:
            tokens = (
                "?" if n is None else f"{n:,}" for n in (call.input_tokens, call.output_tokens)
            )
            facts += ["{} tokens in, {} out".format(*tokens), f"cost {money_text(call.cost_usd)}"]
        facts += ["cached" if call.cached else "", call.error or ""]
        title = "The judge's reply" if stage == "judge" else "Reply"
        yield title, " · ".join(filter(None, facts)), call.text
        if call.raw:
            yield "As received" if call.requested_model else "Standard error", "", call.raw


def reply_blocks(reply: RawReply, width: int) -> Iterator[TextBlock]:
    for title, facts, text in reply_sections(reply):
        yield TextBlock(
            [rule(title, width), *(wrapped(plain(facts, "muted"), width) if facts else ())]
        )
        yield from paragraphs(text or NOTHING, width)
