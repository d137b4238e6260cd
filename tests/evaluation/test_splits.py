import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, outputs_of, require, totals, vendors
from tests.projects import write_lines

VENDORS = "aabbccddeeffgghhiijj"
HELD_OUT = '[gate]\nsplit = "held-out"\n' + require(min=1.0)


def draw(sample, *arguments):
    return sample.cli("split", "--group-by", "vendor", "--json", *arguments).json["splits"]


def test_groups_stay_whole_and_a_seed_repeats(tmp_path):
    sample = totals(tmp_path, "r" * 20, "", meta=vendors(VENDORS))
    sides = draw(sample)
    assert (len(sides["dev"]), len(sides["held-out"])) == (14, 6)
    assert not {VENDORS[int(id)] for id in sides["dev"]} & {
        VENDORS[int(id)] for id in sides["held-out"]
    }
    assert draw(sample, "--redraw") == sides
    assert sample.cli("split", "--group-by", "vendor", "--seed", "1").code == UNDECIDED
    assert draw(sample, "--redraw", "--seed", "1") != sides


def test_the_gate_decides_on_its_split_alone(tmp_path):
    sample = totals(tmp_path, "r" * 20, HELD_OUT, meta=vendors(VENDORS))
    sides = draw(sample)
    for side, code in (("dev", SHIP), ("held-out", NO_SHIP)):
        sample.set_outputs(outputs_of("".join("rw"[str(n) in sides[side]] for n in range(20))))
        assert sample.gate().code == code
    assert {s["value"]: s["items"] for s in sample.report()["strata"]} == {"dev": 14, "held-out": 6}


@pytest.mark.parametrize("pattern", ["rwr", "rrw"])
def test_held_out_is_gated_however_the_meta_spells_it(tmp_path, pattern):
    meta = {str(n): {"split": side} for n, side in enumerate(["dev", "holdout", "Held-out"])}
    sample = totals(tmp_path, pattern, HELD_OUT, meta=meta)
    ran = sample.gate()
    assert (ran.code, ran.json["clauses"][0]["n"]) == (NO_SHIP, 2)
    assert f"{pattern.index('w')}  total" in sample.cli("queue", "blocking").out


def test_new_items_stop_the_gate_until_they_join_their_groups_side(tmp_path):
    before = draw(totals(tmp_path, "r" * 20, HELD_OUT, meta=vendors(VENDORS)))
    held = VENDORS[int(before["held-out"][0])]
    grown = totals(tmp_path, "r" * 21, HELD_OUT, meta=vendors(VENDORS + held))
    assert grown.gate().code == UNDECIDED
    assert set(draw(grown)["held-out"]) == {*before["held-out"], "20"}


def test_only_the_gated_split_has_to_be_run(tmp_path):
    (tmp_path / "parse.py").write_text('print(\'{"total": "10"}\')')
    toml = '[pipelines.mine]\ncommand = ["python", "parse.py"]\n'
    toml += HELD_OUT.replace("[gate]\n", '[gate]\npipeline = "mine"\n')
    meta = {"0": {"split": "dev"}, "1": {"split": "dev"}, "2": {"split": "held-out"}}
    sample = totals(tmp_path, "rrr", toml, meta=meta)
    for item, code in (("0", UNDECIDED), ("2", SHIP), ("0", SHIP)):
        sample.cli("run", "--item", item)
        assert sample.gate().code == code


class TestLeakage:
    @pytest.fixture
    def sample(self, tmp_path):
        for id, content in enumerate([b"same", b"same", b"else", b"more"]):
            (tmp_path / f"{id}.pdf").write_bytes(content)
        return totals(tmp_path, "rrrr", HELD_OUT, meta=vendors("abcc"), dataset='files = "."')

    @pytest.mark.parametrize("seed", range(4))
    def test_a_drawn_split_keeps_copies_of_a_document_together(self, sample, seed):
        assert sorted(draw(sample, "--seed", seed).values()) == [["0", "1"], ["2", "3"]]

    def test_a_document_or_group_on_both_sides_is_reported(self, sample):
        sides = ["dev", "held-out"] * 2
        lines = [
            {"id": str(n), "split": side, "group_by": "vendor"} for n, side in enumerate(sides)
        ]
        write_lines(sample.folder / "splits.jsonl", lines)
        (doubt,) = sample.gate().json["doubts"]
        assert doubt["code"] == "leakage"
        assert 'vendor "c" is in dev (2) and held-out (3)' in doubt["text"]
        assert "the same document is in dev (0) and held-out (1)" in doubt["text"]
