"""A score from the cache, or from several processes, is the score that fresh scoring gives."""

import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import pytest

from parseval_tui.evaluation import batches, forks
from parseval_tui.model import Output
from parseval_tui.store.cache import FILE_NAME, Cache
from parseval_tui.tasks.fields.scorer import FieldsScorer
from tests.tasks.fields.scored import FAILED, OPEN, Scored

GOLD = {"a": "red oak desk", "n": 1234, "tags": ["p", "q"], "t": [{"k": 1, "v": "x"}], "u": OPEN}
OUTPUT = {"a": "Red oak", "n": "1,234", "tags": ["q", "p"], "t": [{"k": 1, "v": "y"}] * 2, "z": 1}
WIDE = GOLD | {"tags": list("abcdefghijklmnopqrstuvwxyz")}
PAIRS = [(GOLD, OUTPUT), (WIDE, WIDE), (GOLD, FAILED), (GOLD, Output("", {}, abstained=True))]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(FieldsScorer, "batch", 1)
    with closing(Cache(tmp_path)) as cache:
        yield cache


def plain(scores):
    def tallies(found):
        return found and {(t.field, t.outcome, t.score, t.counts) for t in found}

    return [
        (
            *map(tallies, (s.shown, s.best, s.worst)),
            s.error,
            s.abstained,
            s.unscored_keys,
            s.ambiguities,
        )
        for s in scores
    ]


def through(cache, scored):
    return plain(batches.score_cases(scored.scorer, scored.cases, cache))


def test_a_second_reading_scores_nothing_and_gives_the_same(cache, monkeypatch):
    scored = Scored(*PAIRS)
    assert through(cache, scored) == plain(scored.scores)
    monkeypatch.setattr(FieldsScorer, "score", None)
    assert through(cache, scored) == plain(scored.scores)


@pytest.mark.parametrize(
    "change",
    [
        {"pair": (GOLD | {"a": "Red oak"}, OUTPUT)},
        {"pair": (GOLD | {"n": "1234"}, OUTPUT)},
        {"pair": (GOLD | {"z": 1}, OUTPUT)},
        {"pair": (GOLD, OUTPUT | {"n": 1234})},
        {"pair": (GOLD, OUTPUT | {"t": [{"k": True, "v": "y"}] * 2})},
        {"pair": (GOLD, Output("", OUTPUT, abstained_fields=frozenset("a")))},
        {"pair": (GOLD, Output("", OUTPUT, error="late"))},
        {"toml": '[fields.a]\nmatch = "partial"'},
        {"toml": "[fields.a]\nthreshold = 0.9"},
        {"toml": '[fields.a]\naliases = [["red oak desk", "Red oak"]]'},
        {"toml": '[fields.a]\ntype = "id"'},
        {"toml": "[fields.n]\ntolerance = 5000"},
        {"toml": '[fields.n]\nlocale = "de"'},
        {"toml": '[fields.tags]\norder = "set"'},
        {"toml": '[fields.t]\nkey = "k"'},
        {"toml": '[fields."t.v"]\ntier = "noise"'},
        {"dataset": 'locale = "en"'},
        {"dataset": 'null_values = ["y"]'},
        {"dataset": 'locale_key = "l"', "meta": [{"l": "en"}] * 4},
    ],
)
def test_any_change_to_gold_output_or_rules_is_seen(cache, change):
    before = through(cache, Scored(*PAIRS))
    rules = {name: value for name, value in change.items() if name != "pair"}
    changed = Scored(change.get("pair", PAIRS[0]), *PAIRS[1:], **rules)
    assert through(cache, changed) == plain(changed.scores) != before


def test_a_damaged_entry_is_scored_again(cache, tmp_path):
    scored = Scored(*PAIRS)
    through(cache, scored)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        for key, value in connection.execute("SELECT key, value FROM cache").fetchall():
            damaged = value.replace(b"[1,0,", b"[1,1,")
            connection.execute("UPDATE cache SET value = ? WHERE key = ?", (damaged, key))
    assert through(cache, scored) == plain(scored.scores)


def test_a_corrupt_cache_starts_afresh(cache, tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 100)
    for _ in range(2):
        cache.put({"key": b"value"})
    assert cache.get(["key", "other"]) == {"key": b"value"}


def test_a_folder_that_cannot_be_made_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "store")
    cache.put({"key": b"value"})
    assert cache.get(["key"]) == {}


@pytest.mark.parametrize("can_start", [True, False])
def test_several_cores_give_what_one_does(cache, monkeypatch, can_start):
    def refuse(*_):
        raise OSError("no semaphores")

    monkeypatch.setattr(forks, "cores", lambda: 2)
    if not can_start:
        monkeypatch.setattr(ProcessPoolExecutor, "__init__", refuse)
    scored = Scored(*((GOLD | {"n": n}, OUTPUT | {"n": n % 7}) for n in range(40)))
    assert through(cache, scored) == plain(scored.scores)
