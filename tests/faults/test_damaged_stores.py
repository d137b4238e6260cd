"""Whatever happens to the store's bytes, the reject in it is either counted or missed aloud."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.faults.processes import assert_one_error, here

PAGE = 4096


def settled(bench, name):
    """A file of the store and its bytes, with nothing left in a WAL."""
    path = bench.folder / ".parseval" / name
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return path, path.read_bytes()


def damaged_copies(whole):
    chance = random.Random(3)
    for start in range(0, len(whole), PAGE):
        before, after = whole[:start], whole[start + PAGE :]
        yield before + bytes(PAGE) + after
        yield before + chance.randbytes(PAGE) + after
        yield whole[: start + chance.randrange(100, PAGE)]


def replace(path, data):
    for part in path.parent.glob(f"{path.name}*"):
        part.unlink()
    path.write_bytes(data)


def test_store_with_any_page_damaged_or_cut_off_never_ships(vetoed):
    path, whole = settled(vetoed, "store.db")
    codes = set()
    for data in damaged_copies(whole):
        replace(path, data)
        ran = here(vetoed, "gate")
        codes.add(ran.code)
        if ran.code != 1:
            assert_one_error(ran, "store.db", "damaged")
    assert codes == {1, 2}


def test_damaged_cache_changes_no_answer(vetoed):
    path, whole = settled(vetoed, "cache.db")
    expected = here(vetoed, "gate", "--json")
    for data in damaged_copies(whole):
        replace(path, data)
        assert here(vetoed, "gate", "--json") == expected


@pytest.mark.parametrize(
    "command",
    ["gate", "report", "run --fresh", "run --detach", "verdict b total reject", "export verdicts"],
)
def test_store_of_a_newer_version_is_refused_and_left_as_it_is(vetoed, command):
    with closing(sqlite3.connect(vetoed.folder / ".parseval" / "store.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    path, whole = settled(vetoed, "store.db")
    assert_one_error(here(vetoed, *command.split()), "newer", "Upgrade")
    assert (path.read_bytes(), vetoed.calls()) == (whole, "abc")


def test_file_in_place_of_the_stores_folder_is_one_error(vetoed):
    shutil.rmtree(vetoed.folder / ".parseval")
    vetoed.write(".parseval")
    assert_one_error(here(vetoed, "run"), "PARSEVAL_STORE")
    assert here(vetoed, "gate").code == 2
