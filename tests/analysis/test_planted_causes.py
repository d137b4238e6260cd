import random

import pymupdf
import pytest

from parseval_tui.analysis.causes.groups import grouped
from parseval_tui.analysis.causes.kinds import CAUSES, CellCause
from parseval_tui.project import Project
from tests.analysis.planted import IN_RECORDS, ON_PAGES, planted_page, planted_record
from tests.projects import Sample

TRIALS = 20


def found(folder, kinds, plant, toml="", dataset=""):
    """By field and planted cause: the share of those items that got it."""
    pairs = {f"{f}-{c}-{n}": plant(f, c, n) for f, c in kinds for n in range(TRIALS)}
    gold, outputs = ({id: pair[side] for id, pair in pairs.items()} for side in (0, 1))
    causes = Sample(folder, gold, outputs, toml, dataset=dataset).cli("explain", "--json").json
    ids = {(each["field"], each["cause"]): each["ids"] for each in causes["causes"]}
    return {
        (f, c): sum(id.startswith(f"{f}-{c}-") for id in ids.get((f, c), ())) / TRIALS
        for f, c in kinds
    }


def test_every_cause_is_planted():
    assert {cause for _, cause in (*IN_RECORDS, *ON_PAGES)} == CAUSES.keys() - {"failed"}


def test_errors_planted_in_records_get_their_cause(tmp_path):
    (tmp_path / "pdfs").mkdir()
    for seed in range(TRIALS):
        gold, output = planted_record("total", "elsewhere", seed)
        with pymupdf.open() as document:
            text = f"Total {gold['total']:.2f}\nCash tendered {output['total']:.2f}"
            document.new_page().insert_text((72, 100), text)
            document.save(tmp_path / "pdfs" / f"total-elsewhere-{seed}.pdf")
    toml = '[fields.steps]\norder = "sequence"\n[fields.fee]\ntype = "money"'
    shares = found(tmp_path, IN_RECORDS, planted_record, toml, 'files = "pdfs"')
    assert {kind: share for kind, share in shares.items() if share < 0.95} == {}


def test_errors_planted_in_pages_get_their_cause(tmp_path):
    shares = found(tmp_path, ON_PAGES, planted_page, dataset='task = "markdown"')
    assert {kind: share for kind, share in shares.items() if share < 0.95} == {}


@pytest.fixture
def evaluation(tmp_path):
    """Of 120 items, in strata of unequal sizes under three keys."""
    rng = random.Random(0)
    gold = {str(n): {"total": n, "tax": n} for n in range(120)}
    meta = {
        id: {
            "vendor": rng.choices("abcdefgh", range(1, 9))[0],
            "scan": rng.random() < 0.2,
            "language": rng.choice(["de", "en", "fr"]),
        }
        for id in gold
    }
    Sample(tmp_path, gold, gold, meta=meta, dataset='strata = ["vendor", "scan", "language"]')
    with Project.load(tmp_path) as project:
        yield project.evaluate()


def strata_named(evaluation, ids_by_cause):
    cells = [(id, [cause]) for cause, ids in ids_by_cause.items() for id in ids]
    groups = grouped(evaluation, cells, evaluation.ledger.whole.entries)
    return [(group.stratum.by, group.stratum.value) for group in groups if group.stratum]


def test_errors_spread_at_random_name_a_stratum_in_at_most_one_trial_of_twenty(evaluation):
    kinds = [CellCause(field, cause) for field in ("total", "tax") for cause in ("sign", "missing")]
    ids, named = list(evaluation.cases), 0
    for seed in range(400):
        rng = random.Random(seed)
        causes = kinds[: rng.randint(1, 4)]
        named += bool(
            strata_named(evaluation, {c: rng.sample(ids, rng.randint(2, 40)) for c in causes})
        )
    assert named <= 20


def test_five_errors_of_one_vendor_name_it(evaluation):
    ids = [id for id, case in evaluation.cases.items() if case.item.meta["vendor"] == "d"]
    assert strata_named(evaluation, {CellCause("total", "sign"): ids[:5]}) == [("vendor", "d")]
