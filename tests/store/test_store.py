import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import count
from threading import Barrier

import pytest

from parseval_tui.errors import StoreError
from parseval_tui.model import Verdict
from parseval_tui.store import connect, disk, migrations
from parseval_tui.store.runs import DAY_S, take_request
from parseval_tui.store.store import Store, store_folder

FIRST_COLUMNS = Verdict.__match_args__[:12]
ACCEPT = Verdict("a", "total", "", "accept", "d", "c", "ann", "2026-01-01T00:00:00.000000+00:00")
REJECT = replace(ACCEPT, action="reject", note="'); DROP TABLE verdicts;--", blind=True, seconds=2)


def test_environment_names_another_folder(tmp_path, monkeypatch):
    assert store_folder(tmp_path) == tmp_path / ".parseval"
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path / "other"))
    assert store_folder(tmp_path) == tmp_path / "other"


def test_verdicts_keep_their_order_and_are_added_once(tmp_path):
    with Store.open(tmp_path / "a ?#%b") as store:
        assert store.add_verdicts([REJECT, ACCEPT, REJECT]) == 2
        assert store.add_verdicts(store.verdicts()) == 0
    with Store.read(tmp_path / "a ?#%b") as store:
        assert store.verdicts() == [REJECT, ACCEPT]


def test_new_store_is_in_wal_mode_and_ignored_by_git(tmp_path):
    with Store.open(tmp_path) as store:
        assert store.rows("PRAGMA journal_mode") == [("wal",)]
    assert (tmp_path / ".gitignore").read_text() == "*\n"


def test_files_that_share_the_folder_are_not_ignored(tmp_path):
    (tmp_path / "gold.jsonl").touch()
    Store.open(tmp_path).close()
    assert "*" not in (tmp_path / ".gitignore").read_text().split()


def test_reader_creates_nothing_and_notices_the_store_appear(tmp_path):
    with Store.read(tmp_path / "s") as reader:
        before = reader.changes()
        assert reader.verdicts() == []
        assert not (tmp_path / "s").exists()
        with Store.open(tmp_path / "s") as writer:
            writer.add_verdicts([ACCEPT])
        assert reader.changes() != before
        assert reader.verdicts() == [ACCEPT]


def test_token_changes_with_a_commit_and_only_then(tmp_path):
    with Store.open(tmp_path) as writer, Store.read(tmp_path) as reader:
        own, other = writer.changes(), reader.changes()
        assert (own, other) == (writer.changes(), reader.changes())
        writer.add_verdicts([ACCEPT])
        assert own != writer.changes()
        assert other != reader.changes()


def test_snapshot_does_not_see_a_later_commit(tmp_path):
    with Store.open(tmp_path) as writer, Store.read(tmp_path) as reader:
        with reader.snapshot():
            writer.add_verdicts([ACCEPT])
            assert reader.verdicts() == []
        assert reader.verdicts() == [ACCEPT]


def test_copy_for_a_read_only_folder_has_the_rows_in_the_wal(tmp_path, monkeypatch):
    monkeypatch.setattr(connect, "connect_for_reading", lambda path: None)
    with Store.open(tmp_path) as writer:
        writer.add_verdicts([ACCEPT])
        with Store.read(tmp_path) as reader:
            assert reader.verdicts() == [ACCEPT]
            writer.add_verdicts([REJECT])
            assert reader.verdicts() == [ACCEPT, REJECT]


def test_verdict_after_the_folder_was_deleted_is_not_lost(tmp_path):
    with Store.open(tmp_path / "s") as store:
        shutil.rmtree(tmp_path / "s")
        store.add_verdicts([ACCEPT])
    with Store.read(tmp_path / "s") as store:
        assert store.verdicts() == [ACCEPT]


def test_writers_may_create_the_store_together(tmp_path):
    def add(number):
        with Store.open(tmp_path) as store:
            return store.add_verdicts([replace(ACCEPT, id=str(number))])

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(add, range(6))) == 6


def test_old_store_is_read_as_it_is_and_backed_up_before_it_is_migrated(tmp_path, monkeypatch):
    first = migrations.migration_names()[:1]
    with monkeypatch.context() as old:
        old.setattr(migrations, "migration_names", lambda: first)
        old.setattr(connect, "migration_names", lambda: first)
        old.setattr("parseval_tui.store.store.VERDICT_COLUMNS", FIRST_COLUMNS)
        with Store.open(tmp_path) as store:
            store.add_verdicts([ACCEPT])
    with Store.read(tmp_path) as store:
        assert (store.verdicts(), store.rows("SELECT * FROM runs")) == ([ACCEPT], [])
    assert not list(tmp_path.glob("*backup*"))
    with Store.open(tmp_path) as store:
        assert store.verdicts() == [ACCEPT]
    backup = sqlite3.connect(tmp_path / "store.v1.backup.db")
    assert backup.execute("PRAGMA user_version").fetchone() == (1,)
    assert backup.execute("SELECT author FROM verdicts").fetchall() == [("ann",)]


@pytest.mark.parametrize("opening", [Store.open, Store.read])
def test_damaged_store_is_refused_and_left_alone(tmp_path, opening):
    (tmp_path / "store.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="damaged"):
        opening(tmp_path)
    assert (tmp_path / "store.db").read_bytes() == b"not a database" * 100


@pytest.mark.parametrize("opening", [Store.open, Store.read])
def test_store_of_a_newer_version_is_refused(tmp_path, opening):
    with Store.open(tmp_path) as store:
        store.rows("PRAGMA user_version = 999")
    with pytest.raises(StoreError, match="newer"):
        opening(tmp_path)


def test_locked_store_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(connect, "BUSY_TIMEOUT_S", 0.05)
    with Store.open(tmp_path) as one, Store.open(tmp_path) as other:
        with one.writing(), pytest.raises(StoreError, match="locked"):
            other.add_verdicts([ACCEPT])
        assert other.add_verdicts([ACCEPT]) == 1


def test_full_disk_says_so_and_keeps_what_was_saved(tmp_path):
    with Store.open(tmp_path) as store:
        store.add_verdicts([ACCEPT])
        store.rows("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="full"):
            store.add_verdicts([REJECT, replace(ACCEPT, note="x" * 100_000)])
        assert store.verdicts() == [ACCEPT]


def test_network_folder_is_told_by_its_innermost_mount(tmp_path):
    mounts = tmp_path / "mounts"
    mounts.write_text("a / ext4 rw\nb /my\\040nas nfs4 rw\nc /my\\040nas/disk xfs rw\n")
    root = type(tmp_path)("/")
    assert disk.on_network(root / "my nas/x", mounts)
    assert not disk.on_network(root / "my nas/disk/x", mounts)
    assert not disk.on_network(root / "my nasty", mounts)


def test_network_folder_gets_a_rollback_journal(tmp_path, monkeypatch):
    monkeypatch.setattr(connect, "on_network", lambda folder: True)
    with Store.open(tmp_path) as store:
        assert store.rows("PRAGMA journal_mode") == [("delete",)]
        assert store.rows("PRAGMA synchronous") == [(3,)], "EXTRA, or a commit is not durable"


def test_writers_that_leave_wal_together_do_not_wait_for_each_other(tmp_path, monkeypatch):
    Store.open(tmp_path).close()
    both_connected, arrivals, is_behind = Barrier(2), count(), connect._is_behind

    def meeting(*arguments):
        behind = is_behind(*arguments)
        if next(arrivals) < 2:
            both_connected.wait()
        return behind

    monkeypatch.setattr(connect, "_is_behind", meeting)
    monkeypatch.setattr(connect, "on_network", lambda folder: True)
    monkeypatch.setattr(connect, "BUSY_TIMEOUT_S", 5)
    with ThreadPoolExecutor(2) as pool:
        for store in list(pool.map(Store.open, [tmp_path] * 2)):
            with store:
                assert store.rows("PRAGMA journal_mode") == [("delete",)]


def test_on_a_network_a_writer_outwaits_a_long_reader(tmp_path, monkeypatch):
    monkeypatch.setattr(connect, "on_network", lambda folder: True)
    monkeypatch.setattr(connect, "BUSY_TIMEOUT_S", 0.25)
    with (
        Store.open(tmp_path) as store,
        Store.read(tmp_path) as reader,
        ThreadPoolExecutor() as pool,
    ):
        with reader.snapshot():
            writing = pool.submit(store.add_verdicts, [ACCEPT])
            assert not wait([writing], 0.6).done
        assert writing.result() == 1


def test_daily_limit_rolls(tmp_path):
    with Store.open(tmp_path) as store:
        taken = [take_request(store, "k", 2, now) for now in (0, 10, 20, DAY_S + 1, DAY_S + 2)]
    assert taken == [True, True, False, True, False]


def test_current_store_opens_without_sqlite_utils(tmp_path):
    Store.open(tmp_path).close()
    code = (
        "import sys, pathlib; from parseval_tui.store.store import Store\n"
        "for opening in Store.read, Store.open: opening(pathlib.Path(sys.argv[1])).verdicts()\n"
        "sys.exit('sqlite_utils' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == 0
