"""Notes of the files that functions opened. Each lies among the results, before those it covers."""

import json
from collections.abc import Mapping

from parseval_tui.store.results import Result, add_result, results_after
from parseval_tui.store.store import Store

_OPENED = "opened files"


def add_opened(store: Store, recipe: str, filing: str, files: Mapping[str, str | None]) -> None:
    add_result(store, _OPENED, recipe, Result(json.dumps([filing, files]), attempts=0), None)


def opened_notes(
    store: Store, recipe: str | None = None
) -> list[tuple[str, dict[str, str | None]]]:
    """The filing and the files of each note, oldest first."""
    notes = (each for each in results_after(store, _OPENED, 0) if recipe in (None, each.key))
    return [tuple(json.loads(note.result.text)) for note in notes]
