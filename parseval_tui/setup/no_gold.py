"""A first gates.toml for records that have no gold: one that a few labels can decide."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from parseval_tui.config.schema import Clause, DatasetSettings, FieldRule, GateSettings
from parseval_tui.datasets import folders, load_dataset
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json, dumps
from parseval_tui.model import Dataset, Item
from parseval_tui.setup import roles
from parseval_tui.setup.candidates import CandidatePath, document_folders
from parseval_tui.setup.field_rules import PLAIN, infer_fields
from parseval_tui.setup.field_types import infer_rule, observe
from parseval_tui.setup.find_outputs import FoundOutputs, read_outputs, sampled
from parseval_tui.setup.glimpse import Glimpse, glimpse
from parseval_tui.setup.id_keys import gold_id_key
from parseval_tui.setup.vendor_formats import replies_in
from parseval_tui.setup.words import vocabulary, words
from parseval_tui.tasks.table import task_for, task_of
from parseval_tui.wording import some_of

RISK = 0.05
_MOST_BROKEN = 0.02
_LEAST_EXACT = 0.9
_OLDER = roles.BASELINE | vocabulary("legacy current")
_NEWER = roles.CANDIDATE | vocabulary("next proposed")
_WRAPPERS = vocabulary(
    "output data record fields answer result prediction extraction extracted response parsed"
)
_ABOUT_AN_ITEM = vocabulary("id file page meta error latency_s cost_usd confidence")


@dataclass(frozen=True, slots=True)
class Unlabelled:
    """Items without gold, and what the pipelines gave for them."""

    settings: DatasetSettings
    dataset: Dataset
    outputs: Sequence[FoundOutputs]
    starters: Mapping[Path, str]
    """The file that lists the items, where their documents do not."""


def has_only_pipelines(found: Sequence[CandidatePath]) -> bool:
    """`old.jsonl` beside `new.jsonl`: by its content alone, either could be taken for gold."""
    if any(one.gold_rank is not None for one in found):
        return False
    names = {word for one in found if not one.could_be_an_item for word in one.words}
    names |= {one.words[0] for one in found if len(one.words) == 1}
    return not _OLDER.isdisjoint(names) and not _NEWER.isdisjoint(names)


def has_only_documents(path: Path) -> bool:
    """A folder in which the dataset's reader finds no gold."""
    if not path.is_dir() or not document_folders(path):
        return False
    try:
        return task_of(load_dataset(DatasetSettings(path=path), lambda _: 1)).is_judged
    except InputError:
        return False


def with_records(paths: Sequence[Path]) -> Sequence[Path]:
    """All of the paths if any of them holds records, and otherwise none."""
    return paths if any(field_names(glimpse(path)) for path in paths) else ()


def find_records(
    found: Sequence[CandidatePath], documents: Path | None, notes: list[str]
) -> list[Path]:
    """The files and folders that hold a record for each item. Markdown is left to the judge."""
    stems = set(map(folders.stem, folders.file_names(documents, deep=True))) if documents else set()
    fields: dict[Path, set[str]] = {}
    unread: list[InputError] = []
    for one in found:
        is_item = one.path.parent in fields or (one.could_be_an_item and one.path.stem in stems)
        if one.is_schema or one.gold_rank is not None or is_item:
            continue
        is_named = one.is_named_as_outputs or not (_OLDER | _NEWER).isdisjoint(one.words)
        try:
            seen = glimpse(one.path)
            if seen.is_folder:  # Not one whose files are a pipeline each.
                ids = set(_ids(one.path))
                fits = bool(ids & stems) or (is_named and _has_one_an_item(one.path))
            else:
                fits = is_named or any(key in _WRAPPERS for key in seen.keys)
        except InputError as error:
            if is_named and one.path.is_file():
                unread.append(error)
            continue
        if fits and (names := field_names(seen)):
            fields[one.path] = names
    if fields and unread:  # Left out, it could leave the gate to decide on the baseline.
        raise unread[0]
    return _alike(fields, notes)


def _alike(fields: Mapping[Path, set[str]], notes: list[str]) -> list[Path]:
    """A table of results beside the pipelines' records shares no field with them."""
    holders = Counter(name for names in fields.values() for name in names)
    alike = [path for path, names in fields.items() if any(holders[name] > 1 for name in names)]
    if not alike:
        return [*fields]
    if others := [path.name for path in fields if path not in alike]:
        notes.append(f"Left out, as no other outputs have its fields: {some_of(others)}.")
    return alike


def field_names(seen: Glimpse) -> set[str]:
    """Empty where the outputs are not records."""
    if replies := replies_in(seen):
        return replies.field_names(seen)
    lines = [record for entry in seen.first if (record := _record(entry.data)) is not None]
    for key in sorted(seen.keys, key=lambda key: key != "output"):
        if "".join(words(key)) in _WRAPPERS:
            records = [record for line in lines if (record := _record(line.get(key)))]
            if 2 * len(records) > sum(line.get(key) is not None for line in lines):
                return {name for record in records for name in record}
    names = {name for line in lines for name in line} - _ABOUT_AN_ITEM - {gold_id_key(seen)}
    is_markdown = "output" in names or not names.isdisjoint({"markdown", "md"}) or names == {"text"}
    return set() if is_markdown else names


def read_unlabelled(
    paths: Sequence[Path], documents: Path | None, listing: Path, count_pages: Callable[[Path], int]
) -> Unlabelled:
    """`listing` is where the items' ids go, unless a folder of documents alone can list them."""
    task = task_for("record").name
    if documents and not folders.with_suffix(folders.file_names(documents), folders.TEXT_SUFFIXES):
        settings = DatasetSettings(path=documents, task=task)
        items, starters = load_dataset(settings, count_pages).items, {}
    else:
        settings = DatasetSettings(path=listing, task=task, files=documents, absent="unlabelled")
        items = tuple(map(Item, dict.fromkeys(id for path in paths for id in _ids(path))))
        starters = {listing: "".join(dumps({"id": item.id}) + "\n" for item in items)}
        if not items:
            raise InputError("cannot tell where the items' ids are", 'Give each an "id".', paths[0])
    outputs = []
    for path in paths:
        # The readers tell a record from the notes around it by the keys of the gold.
        keys: dict[str, Json] = dict.fromkeys(sorted(field_names(glimpse(path))))
        keyed = tuple(replace(item, gold=keys) for item in items)
        outputs += read_outputs(path, Dataset(task, keyed, ""))
    return Unlabelled(settings, Dataset(task, items, ""), outputs, starters)


def declared_fields(
    found: Unlabelled, from_schema: Mapping[str, FieldRule], notes: list[str]
) -> tuple[DatasetSettings, dict[str, FieldRule]]:
    """The outputs stand in for gold. Every field is declared, or it could not be labelled."""
    items = tuple(Item(o.id, o.value) for o in sampled(found.outputs) if isinstance(o.value, dict))
    if not items:
        return found.settings, dict(from_schema)
    guessed: list[str] = []
    settings, rules = infer_fields(
        found.settings, replace(found.dataset, items=items), (), from_schema, guessed
    )
    notes += [note for note in guessed if "gold" not in note.split()]
    seen = observe(item.gold for item in items)
    plain = {name: infer_rule(name, each, PLAIN) for name, each in seen.items()}
    mixed = [name for name, each in seen.items() if each.shapes > 1]
    inside = tuple(f"{name}." for name in mixed)
    rules = {
        name: rule
        for name, rule in (plain | dict(from_schema) | rules).items()
        if rule and rule.type and not name.startswith(inside)
    }
    unsure = [name for name, each in seen.items() if name not in rules and not each.is_record]
    if unsure := [*dict.fromkeys([*mixed, *unsure])]:
        notes.append(
            f"Not in the gate, as the outputs show no one type for them: {some_of(unsure)}. "
            "Give each a type and a clause."
        )
    return replace(settings, absent=found.settings.absent), rules


def sampled_gate(
    outputs: Mapping[str, FoundOutputs],
    rules: Mapping[str, FieldRule],
    notes: list[str],
    *,
    is_ordered: bool,
) -> GateSettings:
    """With `is_ordered`, the pipelines were named by the user, the baseline first."""
    ranked = sorted(outputs, key=lambda name: (_age(name), () if is_ordered else _counted(name)))
    gated, baseline = ranked[-1], ranked[0] if len(ranked) > 1 else None
    tables = tuple(f"{name}." for name, rule in rules.items() if rule.type == "rows")
    names = [n for n, rule in rules.items() if rule.tier != "noise" and not n.startswith(tables)]
    if baseline:
        records = (o.value for name in (gated, baseline) for o in outputs[name].by_id.values())
        given = observe(record for record in records if isinstance(record, dict))
        # A clause on a field that neither fills would stay undecided for ever.
        names = [name for name in names if name in given and given[name].shapes]
        clause = Clause(baseline=baseline, metric="net_broken", max=_MOST_BROKEN)
        notes += [
            f"Baseline: {baseline}. To be decided on: {gated}. If that is the wrong way round, "
            "swap the two names under [gate].",
            f"Gate: on every field, {gated} may break at most "
            f"{_MOST_BROKEN:.0%} more values than it fixes. Set your own threshold.",
        ]
    else:
        clause = Clause(metric="exact", min=_LEAST_EXACT)
        least = f"{_LEAST_EXACT:.0%} of every field"
        notes.append(f"Gate: {gated} must be right on {least}. Set your own threshold.")
    if others := ranked[1:-1]:
        notes.append(f"Not gated: {some_of(others)}. To decide on one, name it under [gate].")
    if not names:
        cause = "the outputs have no field with values of one type"
        remedy = "Name the fields with --schema FILE."
        raise InputError(cause, remedy, outputs[gated].pipeline.outputs)
    notes.append(
        f"Risk: an answer from a sample of labels is wrong at most {RISK:.0%} of the time."
    )
    clauses = tuple(replace(clause, field=name) for name in names)
    return GateSettings(pipeline=gated, require=clauses, strict=True, risk=RISK)


def _age(name: str) -> int:
    """Lowest for the pipeline that is in use now."""
    own = set(words(name))
    return bool(own & _NEWER) - bool(own & _OLDER)


def _counted(name: str) -> tuple[str, ...]:
    """Puts `v9` before `v10`."""
    return tuple(part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name))


def _ids(path: Path) -> list[str]:
    if path.is_dir():
        return [folders.stem(name) for name in folders.output_names(path)]
    seen = glimpse(path)
    replies = replies_in(seen)
    return replies.ids(seen) if replies and replies.have_ids else seen.ids(gold_id_key(seen))


def _has_one_an_item(folder: Path) -> bool:
    names = folders.with_suffix(folders.file_names(folder), (".json",))
    if not names:
        return False
    entries = glimpse(folder / names[0]).entries
    return len(entries) < 2 or all(e.line is None and e.name is None for e in entries)


def _record(value: Json) -> dict[str, Json] | None:
    if not (isinstance(value, dict) or (isinstance(value, str) and re.match(r"\s*[{`]", value))):
        return None
    try:
        return unwrap_record(value)
    except UnreadableError:
        return None
