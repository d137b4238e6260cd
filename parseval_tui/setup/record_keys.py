"""Under which key or columns another tool keeps its records. Values play no part in this."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from parseval_tui.datasets.entries import MISSING, folded, lookup, opened
from parseval_tui.datasets.gold_lines import ITEM_KEYS
from parseval_tui.datasets.replies import FAILURE_KEYS, NOTE_KEYS
from parseval_tui.jsonio import Json
from parseval_tui.setup import roles
from parseval_tui.setup.glimpse import Glimpse, names_documents
from parseval_tui.setup.words import vocabulary, words

_GOLD_KEYS = vocabulary(
    "groundtruth gt label labels expected expectedoutput truth annotation reference"
)
_WRAPPERS = vocabulary("data record fields answer result target entities gtparse")
_TEXT_WORDS = vocabulary("markdown md text content prediction result response")
_NOTES = roles.ABOUT_A_VALUE | NOTE_KEYS | FAILURE_KEYS | vocabulary("tokens time file path id")
_DEPTH = 7


@dataclass(frozen=True, slots=True)
class OutputPlace:
    """Where in a line an output could stand: under a key, or in columns such as `pred_total`."""

    record_key: str | None = None
    rename: dict[str, str] = field(default_factory=dict)
    words: tuple[str, ...] = ()
    """Those that tell it from the line's other places."""

    @property
    def is_gold(self) -> bool:
        return roles.says(roles.GOLD, self.words) and not roles.says(roles.PREDICTED, self.words)

    @property
    def shown(self) -> str:
        if self.rename:
            return f"the columns like {next(iter(self.rename))}"
        if self.words:
            return f'"{self.record_key or "output"}"'
        return "the keys with the gold's names"


def gold_record_key(found: Glimpse, id_key: str | None) -> str | None:
    lines = found.lines
    others = [key for key in found.keys if key not in {id_key or "id", *ITEM_KEYS}]
    if "gold" in map(folded, others):
        return None
    has_predictions = any(roles.says(roles.PREDICTED, words(key)) for key in others)
    for key in others:
        name = "".join(words(key))
        records = [_record(line.get(key)) for line in lines]
        is_named = name in _GOLD_KEYS or (name in _WRAPPERS and len(others) == 1)
        if is_named and None not in records:
            return ".".join([key, *_wrappers([record or {} for record in records])])
    texts = [key for key in others if all(isinstance(line.get(key), str | None) for line in lines)]
    for key in texts:
        name = "".join(words(key))
        is_among_pages = has_predictions or len(text_columns(found)) > 1
        is_gold_text = key in text_columns(found) and roles.says(roles.GOLD, words(key))
        if is_gold_text or (name in _GOLD_KEYS and (len(others) == 1 or is_among_pages)):
            return key
    return next((key for key in texts if "".join(words(key)) in ("markdown", "md")), None)


def _wrappers(records: Sequence[dict[str, Json]]) -> list[str]:
    """`gt_parse` never names a field. Other wrappers count only where they stand alone."""
    keys = {key for record in records for key in record}
    for key in keys:
        name = "".join(words(key))
        inner = [record.get(key) for record in records]
        is_wrapper = name == "gtparse" or (name in _WRAPPERS and len(keys) == 1)
        if is_wrapper and all(isinstance(record, dict) for record in inner):
            return [key]
    return []


def record_places(found: Glimpse, fields: Collection[str]) -> list[OutputPlace]:
    """Those that have the gold's fields, and those that are named as outputs are."""
    known = {folded(name) for name in fields}
    counts: Counter[str] = Counter()
    for entry in found.first:
        for path, record in _records(_record(entry.data), "", known):
            counts[path] += sum(folded(key.partition(".")[0]) in known for key in record)
    most = max(counts.values(), default=0)
    paths = [
        path
        for path, count in counts.items()
        if count and (2 * count >= most or roles.says(roles.PERHAPS_PREDICTED, words(path)))
    ]
    places = [*map(_under, paths), *_columns(found, fields)]
    # A prediction that has other names, or that is null throughout, is still the prediction.
    named = roles.PREDICTED if any(not p.is_gold for p in places) else roles.PERHAPS_PREDICTED
    taken = {path.partition(".")[0] for path in paths} | {k for p in places for k in p.rename}
    for key in found.keys:
        is_free = key not in taken and folded(key) not in known
        if is_free and roles.says(named, words(key)) and not roles.says(_NOTES, words(key)):
            values = [line[key] for line in found.lines if line.get(key) is not None]
            if key == "output" or not values or any(_record(v) is not None for v in values):
                places.append(_under(key))
            elif len(fields) == 1:
                places.append(_moved({key: min(fields)}, found, fields, words(key)))
    return places


def _under(path: str) -> OutputPlace:
    return OutputPlace(None if path in ("", "output") else path, {}, tuple(words(path)))


def _records(
    value: Json, path: str, known: Collection[str]
) -> Iterator[tuple[str, dict[str, Json]]]:
    """Each record within a line, with its `record_key`. The fields' own values are not entered."""
    value = opened(value)
    if path.count(".") >= _DEPTH:
        return
    if isinstance(value, list) and value:
        # The first of several rows is not the record, but the first of several replies holds it.
        for inner, record in _records(value[0], f"{path}.0", known):
            if inner != f"{path}.0":
                yield inner, record
            elif len(value) == 1:
                yield path, record
    elif isinstance(value, dict):
        yield path, value
        for key, inner in value.items():
            if folded(key) not in known and not roles.says(roles.ABOUT_A_VALUE, words(key)):
                yield from _records(inner, f"{path}.{key}" if path else key, known)


def _columns(found: Glimpse, fields: Collection[str]) -> Iterator[OutputPlace]:
    """Keys that are the fields' names with one affix, as `pred_total` and `pred_date` are."""
    by_words = {tuple(words(name)): name for name in fields}
    groups: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for key in found.keys:
        own = tuple(words(key))
        if own in by_words:
            continue
        for cut in range(1, len(own)):
            for name, affix in ((own[cut:], own[:cut]), (own[:cut], own[cut:])):
                if name in by_words and not roles.says(_NOTES, affix):
                    groups[affix][key] = by_words[name]
    for affix, rename in groups.items():
        is_named = roles.says(roles.PERHAPS_PREDICTED | roles.GOLD, affix)
        if is_named or len(rename) >= min(len(fields), 2):
            yield _moved(rename, found, fields, affix)


def _moved(
    rename: dict[str, str], found: Glimpse, fields: Collection[str], affix: Sequence[str]
) -> OutputPlace:
    """The keys that have the gold's own names make way, so that none of them is scored."""
    known = {folded(name) for name in fields}
    aside = {key: f"unused_{key}" for key in found.keys if folded(key.partition(".")[0]) in known}
    return OutputPlace(None, rename | aside, tuple(affix))


def text_places(found: Glimpse) -> list[OutputPlace]:
    """Where a page's markdown could stand."""
    if any(isinstance(entry.data, str) and not entry.flaw for entry in found.entries):
        return [OutputPlace()]
    if "output" in map(folded, found.keys):
        return [_under("output")]
    keys = text_columns(found) + [
        key
        for key in found.keys
        if roles.says(roles.PREDICTED, words(key)) and not roles.says(_NOTES, words(key))
    ]
    chat = "choices.0.message.content"
    if any(lookup(line, chat) is not MISSING for line in found.lines):
        keys.append(chat)
    return [_under(key) for key in dict.fromkeys(keys)]


def text_columns(found: Glimpse) -> list[str]:
    """Such as `markdown`, or `text_docling` and `text_marker`."""
    return [
        key
        for key in found.keys
        if roles.says(_TEXT_WORDS, words(key))
        and not roles.says(_NOTES | {"type", "length"}, words(key))
        and all(isinstance(line.get(key), str | None) for line in found.lines)
    ]


def has_parsers_columns(found: Glimpse) -> bool:
    """Each line has a document and several parsers' text of it, as `text_docling` is."""

    def names_a_parser(key: str) -> bool:
        # `header_text` is a field of a record.
        first, *rest = words(key)
        return bool(rest) and (first == "text" or not {"markdown", "md"}.isdisjoint((first, *rest)))

    has_documents = any(
        names_documents(key, [line.get(key) for line in found.lines]) for key in found.keys
    )
    return has_documents and sum(map(names_a_parser, text_columns(found))) > 1


def _record(value: Json) -> dict[str, Json] | None:
    value = opened(value)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value if isinstance(value, dict) else None
