"""The record in a text that has a code fence or prose around it. Nothing is ever repaired."""

import re

from parseval_tui.datasets.checked_json import SCANNER, TOO_LARGE, UnreadableError, explained, parse
from parseval_tui.datasets.limits import MAX_RECORD_CHARS
from parseval_tui.jsonio import Json, canonical

_THINKING = re.compile(r"\s*<(think|thinking)>(?:.*?</\1>|.*)", re.DOTALL)
_END_OF_THINKING = re.compile(r"</think(?:ing)?>")
_MOST_DRAFTS = 100
# In prose, `{name}` and `[1]` are words. Any other bracket has to be part of whole JSON.
_BRACKET = re.compile(r"""(?P<word>\{\w[\w .-]{0,60}\})|[{}]|\[(?=\s*[\[{"])""")


def unwrap_record(raw: Json) -> dict[str, Json]:
    """Raises `UnreadableError` unless there is exactly one record."""
    if isinstance(raw, str):
        raw = json_in(raw)
    if isinstance(raw, list) and len(raw) == 1 and isinstance(raw[0], dict):
        raw = raw[0]
    if not isinstance(raw, dict):
        raise UnreadableError(f"expected a JSON record, not {kind_of(raw)}")
    return raw


def kind_of(value: Json) -> str:
    if isinstance(value, dict | list | str):
        return {dict: "a record", list: "a list", str: "a text"}[type(value)]
    return "null" if value is None else f"the value {str(value).lower()[:30]}"


def json_in(text: str) -> Json:
    """Raises `UnreadableError`."""
    text = text.removeprefix("\ufeff")
    if len(text) > MAX_RECORD_CHARS:
        raise UnreadableError(TOO_LARGE)
    if not text.strip():
        raise UnreadableError("it is empty")
    try:
        value = parse(text)
    except UnreadableError:
        # A model's drafts while it thinks are not its answer.
        thinking = _THINKING.match(text)
        return _in_prose(text[thinking.end() :] if thinking else _after_thinking(text))
    return _in_prose(value) if isinstance(value, str) else value


def _after_thinking(text: str) -> str:
    """Some chat templates put the opening tag in the prompt, so the reply has only the closing."""
    tag = _END_OF_THINKING.search(text)
    return text[tag.end() :] if tag and not _is_quoted(text, tag.start()) else text


def _is_quoted(text: str, place: int) -> bool:
    """Whether the place is inside whole JSON, as a tag that a document prints would be."""
    position = 0
    for _ in range(_MOST_DRAFTS):
        start = text.find("{", position, place)
        if start < 0:
            break
        try:
            position = SCANNER.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            position = start + 1
    return position > place


def _in_prose(text: str) -> Json:
    found: Json = None
    position = 0
    while bracket := _BRACKET.search(text, position):
        position = bracket.end()
        if bracket["word"]:
            continue
        if bracket[0] == "}":
            raise UnreadableError("not valid JSON: a } closes nothing")
        try:
            position = SCANNER.raw_decode(text, bracket.start())[1]
        except (ValueError, RecursionError) as error:
            raise explained(error) from None
        span = text[bracket.start() : position]
        if "{" not in span:
            continue
        value = parse(span)
        if found is not None and canonical(found) != canonical(value):
            raise UnreadableError("it holds several records that differ")
        found = value
    if found is None:
        raise UnreadableError(f"there is no JSON record in {text.strip()[:60]!r}")
    return found
