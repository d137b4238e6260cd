"""Names the files of a gold folder that look like gold and are not read."""

from collections import defaultdict
from collections.abc import Sequence

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import folders
from parseval_tui.model import Item

_NAMED = 3


def passed_over_notes(settings: DatasetSettings, items: Sequence[Item]) -> tuple[str, ...]:
    """A file with an item's id is not missed: outputs often lie beside or below the gold."""
    folder, first = settings.path.absolute(), items[0].source
    if first is None or first == items[0].file or items[0].gold is None or not folder.is_dir():
        return ()
    ids = {item.id for item in items}
    is_json = first.suffix.lower() == ".json"
    suffixes = (".json",) if is_json else (*folders.MARKDOWN_SUFFIXES, ".txt")
    by_folder: defaultdict[str, list[str]] = defaultdict(list)
    for name in folders.with_suffix(folders.file_names(folder, deep=True), suffixes):
        by_folder[name.rpartition("/")[0]].append(name)
    meta = settings.meta.absolute() if settings.meta else None
    beside = [
        name
        for name in by_folder.pop("", ())
        if folders.stem(name) not in ids and folder / name != meta and not _is_schema(name)
    ]
    below = [
        name
        for names in by_folder.values()
        if ids.isdisjoint(map(folders.stem, names))
        for name in names
        if not _is_schema(name)
    ]
    is_marked = first.name.lower().endswith(folders.GOLD_SUFFIXES)
    pattern = f"<id>{'.gold' if is_marked else ''}{first.suffix}"
    notes = []
    if beside:
        notes.append(
            f"{_left_out(beside)}: only {pattern} is read here. If they are gold, name all alike."
        )
    if below:
        notes.append(
            f"{_left_out(below)}: subfolders are not read. If they are gold, move them up."
        )
    return tuple(notes)


def _is_schema(name: str) -> bool:
    return "schema" in name.lower()


def _left_out(names: Sequence[str]) -> str:
    count = "1 file was" if len(names) == 1 else f"{len(names):,} files were"
    shown = [*names[:_NAMED], "…"] if len(names) > _NAMED else names
    return f"{count} left out of the gold ({', '.join(shown)})"
