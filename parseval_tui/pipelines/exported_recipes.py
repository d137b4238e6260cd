"""The recipe that exported outputs carry, and whether the pipeline here and now still has it.

Each line notes the hashes of its item's files and of the recipe. The first also has the recipe's
parts, by which a change is named, and a checkout that lacks some files can check the rest.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError
from pathlib import Path

from parseval_tui.config.pipelines import (
    CodePipeline,
    OutputsPipeline,
    PipelineSettings,
    RoutePipeline,
)
from parseval_tui.config.schema import Config
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.formats import read_entries
from parseval_tui.datasets.tables import Names, cell_value
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Doubt, Item
from parseval_tui.pipelines.environment import PACKAGE, VARIABLE
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.project_files import first_bytes, portable
from parseval_tui.pipelines.recipes import Maker, is_file_part, listed, parse_recipe, traced_version
from parseval_tui.pipelines.reuse import RecipeHistory
from parseval_tui.pipelines.routes import leaf_pipelines
from parseval_tui.pipelines.watched import expand, item_files, would_watch
from parseval_tui.store.runs import written_files

REROLLED = "rerolled"
"""The key that marks an output which `--fresh` put in the place of a wrong one."""
_DOCUMENT = "{file}"
_HEAD = 1 << 20


@dataclass(frozen=True, slots=True)
class ExportCheck:
    doubts: tuple[Doubt, ...] = ()
    warnings: tuple[str, ...] = ()
    rerolled: frozenset[str] = frozenset()


@dataclass(slots=True)
class _Differences:
    changed: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)


def recipe_notes(data: ProjectData, name: str) -> dict[str, Json]:
    """For each item's line. Frozen outputs have no recipe."""
    config, dataset, store, documents = data.config, data.dataset, data.store, data.documents
    makers, written = _makers(config, name), sorted(written_files(store))
    if not makers:
        return {}
    recipes = (RecipeHistory(config, dataset, each, store, documents).recipe for each in makers)
    parts = [{**recipe.opened, **recipe.parts} for recipe in recipes]
    whole = {"parts": parts, "route": _route(config, name), "written": written}
    hashed = digest(whole)
    notes: dict[str, Json] = {
        item.id: {"hash": hashed, "files": _item_hashes(data, makers, item)}
        for item in dataset.items
    }
    notes[dataset.items[0].id].update(whole)
    return notes


def check_export(data: ProjectData, name: str, path: Path) -> ExportCheck:
    """Of a file that is gated in place of the pipeline's own outputs."""
    lines = list(_noted_lines(path))
    if not lines:
        return ExportCheck()
    config, source = data.config, lines[0][1]
    if not _makers(config, name) and source in config.pipelines:
        name = source
    makers, found = _makers(config, name), _Differences()
    notes = {id: note for id, _, note in lines}
    wholes = {note["hash"]: note for note in notes.values() if "parts" in note}
    if not makers:
        found.lacking.append(f'the pipeline "{source}"')
    else:
        if any(note["hash"] not in wholes for note in notes.values()):
            found.lacking.append("the export's first line")
        for whole in wholes.values():
            if whole["route"] != _route(config, name) or len(whole["parts"]) != len(makers):
                found.changed.append("`route`, `format`, `rename` or `record_key`")
                continue
            written = [*whole["written"], portable(path.absolute(), config.folder)]
            for maker, parts in zip(makers, whole["parts"], strict=True):
                _compare(data, maker, parts, written, found)
        for item in (item for item in data.dataset.items if item.id in notes):
            now = _item_hashes(data, makers, item)
            for file, version in notes[item.id]["files"].items():
                said = f"the document of {item.id}" if file == _DOCUMENT else expand(file, item)
                if now.get(file) != version:
                    (found.changed if file in now else found.lacking).append(said)
    if found.changed:
        changed = listed(dict.fromkeys(found.changed))
        text = f'{path.name} was exported from "{source}" before {changed} changed'
        if source != name:
            text = f'{path.name} was exported from "{source}", which differs from "{name}"'
        return ExportCheck(doubts=(Doubt("stale-outputs", text),))
    rerolled = frozenset(id for id, note in notes.items() if note.get(REROLLED))
    if found.lacking:
        lacking = listed(dict.fromkeys(found.lacking))
        text = f"Could not check whether {path.name} is stale: {lacking} cannot be found here."
        return ExportCheck(warnings=(text,), rerolled=rerolled)
    return ExportCheck(rerolled=rerolled)


def _compare(
    data: ProjectData,
    maker: Maker,
    then: Mapping[str, str],
    written: list[str],
    found: _Differences,
) -> None:
    try:
        now = parse_recipe(data.config, data.dataset, maker, data.documents, written).parts
    except PackageNotFoundError as error:
        found.lacking.append(error.name)
        return
    except ParsevalError:
        found.lacking.append("its prompt or schema")
        return
    # Where the outputs were made, the packages may have been installed outside the project.
    known = (name for name in now if name in then or not name.startswith(PACKAGE))
    found.changed += (name for name in known if now[name] != then.get(name, ""))
    for name in (name for name in then if name not in now):
        if name.startswith((VARIABLE, PACKAGE)):
            found.lacking.append(name)
        elif not (is_file_part(name) and isinstance(maker, CodePipeline)):
            found.changed.append(name)
        elif would_watch(maker, name, written):
            # Nothing here leads to this file, perhaps because the script that did is lacking.
            version = traced_version(data.config.folder / name, data.documents)
            if version != then[name]:
                (found.changed if version else found.lacking).append(name)


def _makers(config: Config, name: str) -> list[Maker]:
    return [each for each in leaf_pipelines(config, name) if not isinstance(each, OutputsPipeline)]


def _route(config: Config, name: str) -> str:
    """With `record_key` and `rename`, which the exported outputs have been through."""
    pipeline = config.pipelines[name]
    if isinstance(pipeline, RoutePipeline):
        return digest([(branch.where, _route(config, branch.use)) for branch in pipeline.route])
    if isinstance(pipeline, PipelineSettings) and pipeline.format:
        return digest(pipeline.record_key, pipeline.rename, pipeline.format)
    return digest(pipeline.record_key, pipeline.rename)


def _item_hashes(data: ProjectData, makers: list[Maker], item: Item) -> dict[str, str]:
    files, documents = {_DOCUMENT: item.file}, data.documents
    for maker in makers:
        if isinstance(maker, CodePipeline):
            files.update(item_files(data.config.folder, maker.command, item))
    return {name: found[:12] for name, file in files.items() if (found := documents.digest(file))}


def _noted_lines(path: Path) -> Iterator[tuple[str, str, Json]]:
    """The id, the pipeline and the note of each line that has one."""
    # Without its zeros, a file that a shell saved as UTF-16 reads as any other.
    head = first_bytes(path, _HEAD).replace(b"\0", b"")
    is_plain = head.count(b"\n") > 1 and b"exported_from" not in head and head[:2] != b"PK"
    if not head or is_plain:
        return
    try:
        entries = read_entries(path, Names("id"))
    except ParsevalError:
        return  # A table with another id column, and so no export.
    for entry in entries:
        line = entry.data
        if "exported_from" in line and line.get("recipe"):
            note = None
            with suppress(UnreadableError):
                note = cell_value(line["recipe"])
            if not _is_note(note):
                remedy = "Export the outputs again, and leave the file as it is."
                raise InputError('its "recipe" is damaged', remedy, path, entry.line)
            yield str(line.get("id")), str(line["exported_from"]), note


def _is_note(note: Json) -> bool:
    match note:
        case {"hash": str(), "files": dict(), "parts": list(parts)}:
            whole = {key: note.get(key) for key in ("parts", "route", "written")}
            return bool(parts) and digest(whole) == note["hash"]
        case {"hash": str(), "files": dict()}:
            return "parts" not in note
    return False
