"""Whether the store can be read and written. The check itself never creates or migrates it."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from parseval_tui.errors import ParsevalError
from parseval_tui.setup.doctor.diagnosis import Diagnosis
from parseval_tui.store.disk import nearest_existing, on_network
from parseval_tui.store.review import verdicts_after
from parseval_tui.store.runs import list_runs
from parseval_tui.store.store import Store
from parseval_tui.wording import plural, size_text

_LARGE = 1 << 30
_LITTLE_SPACE = 100 << 20
_ELSEWHERE = "or name another folder in PARSEVAL_STORE."
_TOPIC = "store"


def check_store(folder: Path) -> Iterator[Diagnosis]:
    nearest = nearest_existing(folder)
    if not nearest.is_dir():
        yield Diagnosis(_TOPIC, "fault", f"{nearest} is not a folder.", f"Move it, {_ELSEWHERE}")
        return
    try:
        with Store.read(folder) as store:
            store.check_integrity()
            verdicts, runs = len(verdicts_after(store, 0)[0]), len(list_runs(store))
    except ParsevalError as error:
        yield Diagnosis.of_error(_TOPIC, error)
        return
    written = [nearest]
    if store.path.exists():
        written.append(store.path)
        held = f"{plural(verdicts, 'verdict')} and {plural(runs, 'run')}"
        yield Diagnosis(_TOPIC, "ok", f"{store.path} holds {held}, in {_sizes(store)}")
        if store.path.stat().st_size > _LARGE:
            remedy = "`parseval-tui prune` drops old outputs."
            yield Diagnosis(_TOPIC, "warning", "The store is large.", remedy)
    else:
        yield Diagnosis(_TOPIC, "ok", f"none yet: the first run or verdict makes it in {folder}")
    if not all(os.access(path, os.W_OK) for path in written):
        text = f"{nearest} is read-only: `gate` works, but no run or verdict can be saved."
        yield Diagnosis(_TOPIC, "warning", text, f"Make it writable, {_ELSEWHERE}")
    elif (free := shutil.disk_usage(nearest).free) < _LITTLE_SPACE:
        text = f"Only {free >> 20} MiB are free on its disk."
        yield Diagnosis(_TOPIC, "warning", text, f"Free some space, {_ELSEWHERE}")
    if on_network(nearest):
        text = "It is on a network file system, so it is slower and relies on the server's locks."
        yield Diagnosis(_TOPIC, "warning", text, "Name a local folder in PARSEVAL_STORE.")


def _sizes(store: Store) -> str:
    own = sum(file.stat().st_size for file in store.path.parent.glob(f"{store.path.name}*"))
    whole = sum(file.stat().st_size for file in store.folder.rglob("*") if file.is_file())
    return f"{size_text(own)}; caches and backups take {size_text(max(whole - own, 0))} more"
