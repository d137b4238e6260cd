"""Tries one assertion on one output. Each type is a function, in the table TRIALS."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz, process

from parseval_tui.checks.assertions.assertion import RELATIONS, Assertion
from parseval_tui.checks.assertions.readings import OlmocrReading
from parseval_tui.checks.assertions.tables import LinkedTable
from parseval_tui.tasks.markdown.strict.formula import formula_rows

_NEAR = 80
"""From this likeness, in percent, a text is taken for a misreading of the one sought."""
_MARGIN = 150
"""Characters at either end of a page, where headers and footers are."""
_BESIDE_MARKER = 200
_STRAY = re.compile(
    "[\u4e00-\u9fff\u3040-\u30ff\U0001f1e0-\U0001f1ff\U0001f300-\U0001f64f\U0001f680-\U0001f6ff]"
)
_IMAGE = re.compile(r"!\[(?>.{0,5000}?\]\().*?\)")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKED = {
    "heading": (r"(?m)^#{1,6}[^\S\n]+(.+)", "h[1-6]"),
    "bold": (r"\*\*(.+?)\*\*|__(.+?)__", "b|strong"),
    "italic": (
        r"(?<!\*)\*(?!\*)(.+?)(?<!\*)\*(?!\*)|(?<!_)_(?!_)(.+?)(?<!_)_(?!_)",
        "i|em",
    ),
}
"""By format, its spans in markdown and its HTML tags."""


class Breach(NamedTuple):
    """Why an assertion fails."""

    reason: str
    cause: str = ""
    found: str | None = None
    """What the output has in its place."""


def _present(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    text, sought = _searched(assertion, page)
    return None if page.holds(text, sought, assertion.max_diffs) else _lacking(text, sought)


def _absent(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    text, sought = _searched(assertion, page)
    if not page.holds(text, sought, assertion.max_diffs):
        return None
    place = fuzz.partial_ratio_alignment(sought, text)
    start, end = (place.dest_start, place.dest_end) if place else (0, 0)
    is_at_edge = start < _MARGIN or end > len(text) - _MARGIN
    return Breach("it is there", "furniture" if is_at_edge else "", _excerpt(text, start, end))


def _searched(assertion: Assertion, page: OlmocrReading) -> tuple[str, str]:
    text, sought = page.text, page.sought(assertion.text)
    if not assertion.case_sensitive:
        text, sought = text.lower(), sought.lower()
    first, last = assertion.first_n, assertion.last_n
    if page.is_strict and first and last:
        # The two ends must not form a text that the page does not have.
        return text if first + last >= len(text) else f"{text[:first]}\0{text[-last:]}", sought
    if first or last:
        text = text[:first] + (text[-last:] if last else "")
    return text, sought


def _lacking(text: str, sought: str, subject: str = "it") -> Breach:
    place = fuzz.partial_ratio_alignment(sought, text, score_cutoff=_NEAR)
    if place is None or len(text) < len(sought):
        return Breach(f"{subject} is not there", "missing")
    return Breach(f"{subject} differs", "misread", _excerpt(text, place.dest_start, place.dest_end))


def _excerpt(text: str, start: int, end: int) -> str:
    """The stretch, widened to whole words."""
    before, after = text[max(start - 20, 0) : start], text[end : end + 20]
    return (before.rpartition(" ")[2] + text[start:end] + after.partition(" ")[0]).strip()


def _order(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    before, after = page.sought(assertion.before), page.sought(assertion.after)
    if not (firsts := page.starts(before, assertion.max_diffs)):
        return _lacking(page.text, before, "the first text")
    if not (seconds := page.starts(after, assertion.max_diffs)):
        return _lacking(page.text, after, "the second text")
    if firsts[0] < seconds[-1]:
        return None
    return Breach("they are the other way round", "order", f"{after} … {before}")


def _table(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    tables = [t for t in page.tables if t.is_html or not assertion.ignore_markdown_tables]
    sought, edits = page.sought(assertion.cell), assertion.max_diffs
    around = {key: page.sought(text) for key in RELATIONS if (text := getattr(assertion, key))}

    def misplaced(table: LinkedTable, cell: int) -> Breach | None:
        for relation, wanted in around.items():
            texts = [table.texts[each] for each in table.related(cell, relation)]
            if wanted and not any(page.is_same(text, wanted, edits) for text in texts):
                found = f"{relation.replace('_', ' ')}: {' / '.join(texts[:4]) or 'none'}"
                return Breach("the cell is in another place", "structure", found)
        return None

    fault = None
    for table in tables:
        for cell, text in enumerate(table.texts):
            if page.is_same(text, sought, edits) and not (fault := misplaced(table, cell)):
                return None
    if fault:
        return fault
    cells = [text for table in tables for text in table.texts]
    if holder := next((text for text in cells if sought in text), None):
        return Breach("its cell holds more", "structure", holder)
    if sought in page.text:
        return Breach("it is there, but in no table", "flattened", sought)
    if near := process.extractOne(sought, cells, scorer=fuzz.ratio, score_cutoff=_NEAR):
        return Breach("the cell differs", "misread", near[0])
    return Breach("no cell has it" if tables else "there is no table", "missing")


def _math(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    written = [each.strip() for each in _formulas(page.raw, assertion.ignore_dollar_delimited)]
    if assertion.math.strip() in written:
        return None
    sought = _tokens(assertion.math)
    # Under the strict rules, x = 1 is not in x = 12.
    edges = (r"(?<!\d\0)(?<!\d\0\.\0)", r"(?!\0\d|\0\.\0\d)") if page.is_strict else ("", "")
    pattern = re.compile(
        rf"(?<![^\0]){edges[0] if sought[:1].isdigit() else ''}{re.escape(sought)}"
        rf"{edges[1] if sought[-1:].isdigit() else ''}(?![^\0])"
    )
    formulas = [*map(_tokens, written), *map("\0".join, page.displayed_formulas())]
    if sought and any(map(pattern.search, formulas)):
        return None
    if not formulas:
        return Breach("there is no formula", "flattened" if page.text.strip() else "missing")
    near = process.extractOne(
        sought, formulas[: len(written)], scorer=fuzz.ratio, score_cutoff=_NEAR
    )
    return (
        Breach("it differs", "misread", written[near[2]]) if near else Breach("no formula has it")
    )


def _formulas(raw: str, ignore_dollars: bool) -> Iterator[str]:
    dollars = () if ignore_dollars else (("$$", "$$"), ("$", "$"))
    for opener, closer in (("\\(", "\\)"), ("\\[", "\\]"), *dollars):
        # Past the last closer, each opener would be followed to the end in vain.
        head, last, tail = raw.rpartition(closer)
        pieces = re.split(f"(?s){re.escape(opener)}(.+?){re.escape(closer)}", head + last)
        yield from pieces[1::2]
        raw = "".join(pieces[::2]) + tail


def _tokens(latex: str) -> str:
    return "\0".join(token for row in formula_rows(latex) for token in row if token != " ")


def _baseline(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    raw = page.raw
    if assertion.max_length >= 0:
        shown = _IMAGE.sub("", raw) if assertion.max_length_skips_image_alt_tags else raw
        if (length := sum(map(str.isalnum, shown))) <= assertion.max_length:
            return None
        return Breach(f"it has {length:,} letters and digits", "invented", shown.strip()[:200])
    if not any(map(str.isalnum, raw)):
        return Breach("it has no letter or digit", "missing")
    text = re.sub(r"\s+", " ", raw)
    for size in range(1, 6):
        end, times = text[-size:], assertion.max_repeats + 1
        if size * times <= len(text) and text.endswith(end * times):
            return Breach(
                f"its end repeats over {assertion.max_repeats} times", "repeated", end * 5
            )
    if assertion.check_disallowed_characters and (stray := _STRAY.findall(raw)):
        return Breach("it has Chinese, Japanese or emoji", "invented", "".join(stray[:20]))
    return None


def _format(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    marks, tags = _MARKED[assertion.format]
    spans = ["".join(found.groups("")) for found in re.finditer(marks, page.raw)]
    tagged = rf"(?is)<({tags})(?:\s[^<>]*)?>((?:(?!</?\1[\s>]).)*+)</\1>"
    spans += [found[2] for found in re.finditer(tagged, page.raw)]
    text, sought = _searched(assertion, page)
    for span in map(page.shown, spans):
        cased = span if assertion.case_sensitive else span.lower()
        if page.holds(cased, sought, assertion.max_diffs):
            return None
    if page.holds(text, sought, assertion.max_diffs):
        return Breach(f"it is not marked as {assertion.format}", "structure", sought)
    return _lacking(text, sought)


def _footnote(assertion: Assertion, page: OlmocrReading) -> Breach | None:
    raw, marker = page.raw, re.escape(assertion.marker)
    forms = [rf"\[\^{marker}\](?!:)", rf"(?i:<sup[^<>]*>){marker}(?i:</sup>)"]
    if assertion.marker.isascii() and assertion.marker.isdigit():
        raised, any_raised = assertion.marker.translate(_RAISED), "[⁰¹²³⁴-⁹]"
        forms.append(f"(?<!{any_raised}){raised}(?!{any_raised})" if page.is_strict else raised)
    places = [found.span() for found in re.finditer("|".join(forms), raw)]
    if not places:
        return Breach("there is no such mark", "missing")

    def reduced(text: str) -> str:
        return "".join(filter(str.isalnum, page.shown(text))).lower()

    sides = {
        "before": (
            assertion.appears_before_marker,
            [raw[max(start - _BESIDE_MARKER, 0) : start] for start, _ in places],
        ),
        "after": (
            assertion.appears_after_marker,
            [raw[end : end + _BESIDE_MARKER] for _, end in places],
        ),
    }
    for side, (target, texts) in sides.items():
        if not target:
            continue
        sought = reduced(target)
        kept = slice(-2 * len(sought), None) if side == "before" else slice(2 * len(sought))
        edits, length = assertion.max_diffs, len(page.sought(target))
        if not any(page.holds(reduced(text)[kept], sought, edits, length) for text in texts):
            found = texts[0][-60:] if side == "before" else texts[0][:60]
            return Breach(f"other text comes {side} the mark", "", found.strip())
    return None


TRIALS: Mapping[str, Callable[[Assertion, OlmocrReading], Breach | None]] = {
    "present": _present,
    "absent": _absent,
    "order": _order,
    "table": _table,
    "math": _math,
    "baseline": _baseline,
    "format": _format,
    "footnote": _footnote,
}
"""Each gives None where the assertion passes, and may raise `PageTooLarge`."""
