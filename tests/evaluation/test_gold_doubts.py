import json
import shutil

import pytest

from tests.projects import Sample, cli, write_lines

HEADLINE = "[[gate.require]]\nmin = 0.5\n"
STRICT = "[gate]\nstrict = true\n"
ROWS = '[fields.items]\ntype = "rows"\nkey = ["sku"]\n'


def on(field, more=""):
    return f'[[gate.require]]\nfield = "{field}"\nmin = 0.5\n{more}\n'


def outcome(ran):
    return ran.code, [doubt["code"] for doubt in ran.json["doubts"]]


def say(project, *verdicts):
    for verdict in verdicts:
        ran = project.cli("verdict", *verdict.split())
        assert ran.code == 0, ran.err


def drafted(folder, records, toml):
    return Sample(folder, records, records, toml, meta={id: {"draft": True} for id in records})


SHIPS, DRAFT, OWN, DISPUTED = (
    (0, []),
    (2, ["draft-gold"]),
    (2, ["own-gold"]),
    (2, ["gold-disputed"]),
)


def test_an_exported_draft_ships_only_once_it_is_verified(tmp_path):
    write_lines(tmp_path / "documents.jsonl", [{"id": "a"}, {"id": "b"}])
    project = Sample(tmp_path, {}, {"a": {"n": "1"}, "b": {"n": "2"}}, HEADLINE)
    project.config.write_text(project.config.read_text().replace("gold.", "documents."))
    project.config.write_text(project.config.read_text().replace(HEADLINE, ""))
    (tmp_path / "gold.jsonl").write_text(project.cli("export", "gold", "--draft").out)
    project.set_toml(HEADLINE)
    assert outcome(project.gate()) == DRAFT
    say(project, "a n accept")
    assert "n on item b" in project.gate().json["doubts"][0]["text"]
    say(project, "b n accept")
    assert outcome(project.gate()) == SHIPS
    assert outcome(project.gate("--verdicts", "machine")) == DRAFT
    (tmp_path / "gold.jsonl").write_text(project.cli("export", "gold").out)
    assert outcome(project.gate("--verdicts", "machine")) == SHIPS


def test_only_the_gated_cells_of_a_draft_need_verifying(tmp_path):
    records = {"a": {"n": "1", "m": "1"}, "b": {"n": "2", "m": "2"}}
    meta = {id: {"draft": True, "vendor": id} for id in records}
    project = Sample(tmp_path, records, records, on("n", 'where = {vendor = "a"}'), meta=meta)
    assert outcome(project.gate()) == DRAFT
    say(project, "a n accept")
    assert outcome(project.gate()) == SHIPS
    project.set_toml('[[gate.require]]\nmetric = "failed"\nmax = 0')
    assert outcome(project.gate()) == SHIPS
    project.set_toml('[fields.m]\ntier = "gate"')
    assert outcome(project.gate()) == DRAFT


def test_a_value_that_the_draft_lacks_needs_verifying_where_a_clause_names_its_field(tmp_path):
    project = drafted(tmp_path, {"a": {"n": "1"}, "b": {"n": None}}, on("n"))
    say(project, "a n accept")
    assert outcome(project.gate()) == DRAFT
    say(project, "b n accept")
    assert outcome(project.gate()) == SHIPS


def test_one_row_does_not_verify_a_table(tmp_path):
    rows = [{"sku": "A", "price": "1"}, {"sku": "B", "price": "2"}]
    project = drafted(tmp_path, {"a": {"items": rows}}, ROWS + HEADLINE)
    say(project, "a items accept --part A")
    assert outcome(project.gate()) == DRAFT
    say(project, "a items accept --part B")
    assert outcome(project.gate()) == SHIPS


def test_a_corrected_draft_still_scores_its_own_mistake_as_right(tmp_path):
    project = drafted(tmp_path, {"a": {"n": "1"}}, HEADLINE)
    say(project, "a n correct --value 2")
    assert outcome(project.gate()) == (2, ["draft-gold", "gold-disputed"])
    assert "Look at next" not in project.cli("gate").out
    say(project, "a n correct --value 1")
    assert outcome(project.gate()) == SHIPS


def test_a_verified_draft_serves_other_outputs_too(tmp_path):
    project = drafted(tmp_path, {"a": {"n": "1"}, "b": {"n": "2"}}, HEADLINE)
    say(project, "a n accept", "b n accept")
    project.set_outputs({"a": {"n": "1"}, "b": {"n": "3"}})
    assert outcome(project.gate()) == SHIPS


def test_a_stratum_of_documents_that_are_drafts_is_not_draft_gold(tmp_path):
    records, meta = {"a": {"n": 1}, "b": {"n": 1}}, {"a": {"draft": True}, "b": {"draft": False}}
    project = Sample(tmp_path, records, records, HEADLINE, meta=meta, dataset='strata = ["draft"]')
    assert outcome(project.gate()) == SHIPS


@pytest.fixture
def flat(tmp_path):
    """Its gold has a form that reads as outputs too."""
    project = Sample(tmp_path, {}, {"a": {"n": 1}}, HEADLINE)
    write_lines(tmp_path / "gold.jsonl", [{"id": "a", "n": 1}])
    return project


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_a_link_to_the_gold_is_not_outputs(flat, link):
    (flat.folder / "p.jsonl").unlink()
    getattr(flat.folder / "p.jsonl", link)(flat.folder / "gold.jsonl")
    assert outcome(flat.gate()) == OWN


def test_the_gold_is_not_outputs_but_an_equal_file_is(flat):
    assert outcome(flat.gate("--outputs", flat.folder / "gold.jsonl")) == OWN
    shutil.copy(flat.folder / "gold.jsonl", flat.folder / "p.jsonl")
    assert outcome(flat.gate()) == SHIPS


def test_a_branch_of_a_route_is_not_the_gold(flat):
    route = '[pipelines.g]\noutputs = "gold.jsonl"\n[pipelines.r]\nroute = [{use = "g"}]\n'
    flat.set_toml(route + HEADLINE)
    assert outcome(flat.gate("--pipeline", "r")) == OWN


@pytest.mark.parametrize(("key", "expected"), [("", SHIPS), ("new", SHIPS), ("gold", OWN)])
def test_one_file_may_hold_gold_and_outputs_under_different_keys(flat, key, expected):
    line = {"id": "a", "gold": {"n": 1}, "output": {"n": 1}, "new": {"n": 1}}
    write_lines(flat.folder / "gold.jsonl", [line])
    record_key = f'record_key = "{key}"\n' if key else ""
    flat.set_toml(f'[pipelines.q]\noutputs = "gold.jsonl"\n{record_key}{HEADLINE}')
    assert outcome(flat.gate("--pipeline", "q")) == expected


def folder_project(root, outputs, *names):
    for name in names:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(json.dumps({"n": 1}) if name.endswith("json") else "Some text")
    config = root / "gates.toml"
    config.write_text(f'[dataset]\npath = "g"\n[pipelines.p]\noutputs = "{outputs}"\n{HEADLINE}')
    return lambda *options: cli("gate", *options, "--config", config)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["g/a.json"], OWN),
        (["g/a.md"], OWN),
        (["g/a.gold.json"], OWN),
        (["g/a.gold.json", "g/a.json"], SHIPS),
    ],
)
def test_the_golds_folder_is_outputs_only_where_they_are_other_files(tmp_path, names, expected):
    assert outcome(folder_project(tmp_path, "g", *names)("--json")) == expected


def test_one_linked_file_in_a_folder_of_outputs_is_enough(tmp_path):
    gate = folder_project(tmp_path, "out", "g/a.json", "g/b.json", "out/a.json")
    (tmp_path / "out" / "b.json").symlink_to(tmp_path / "g" / "b.json")
    assert outcome(gate("--json")) == OWN


def test_a_baseline_is_not_the_candidates_own_file(flat):
    clause = '[[gate.require]]\nbaseline = "old"\nmax_drop = 0\n'
    flat.set_toml(f'[pipelines.old]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"\n{clause}')
    old, new = flat.folder / "old.jsonl", flat.folder / "p.jsonl"
    old.symlink_to(new)
    assert outcome(flat.gate()) == OWN
    old.unlink()
    shutil.copy(new, old)
    assert outcome(flat.gate()) == SHIPS
    assert outcome(flat.gate("--outputs", old)) == OWN
    assert outcome(flat.gate("--pipeline", "old")) == OWN
    assert outcome(flat.gate("--pipeline", "old", "--outputs", new)) == SHIPS


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["n correct --value 2"], DISPUTED),
        (["n gold-wrong"], DISPUTED),
        (["items.price correct --part A --value 2"], DISPUTED),
        (["n gold-wrong", "n withdraw"], SHIPS),
        (["n correct --value 1.00"], SHIPS),
        (["ungated gold-wrong"], SHIPS),
    ],
)
def test_a_word_against_gated_gold_is_a_doubt(tmp_path, verdicts, expected):
    records = {"a": {"n": "1", "ungated": "1", "items": [{"sku": "A", "price": "1"}]}}
    toml = f'[fields.n]\ntype = "money"\n{ROWS}{STRICT}{on("n")}{on("items")}'
    project = Sample(tmp_path, records, records, toml)
    say(project, *(f"a {verdict}" for verdict in verdicts))
    assert outcome(project.gate()) == expected


@pytest.mark.parametrize(
    ("gold", "field"), [({"n": "1", "m": "1", "k": "1"}, "n"), ("Text of page 1", "text_block")]
)
def test_a_dispute_ends_when_the_gold_reflects_it(tmp_path, gold, field):
    project = Sample(tmp_path, {"a": gold}, {"a": gold}, HEADLINE)
    value = "2" if field == "n" else "Text of page 2"
    project.cli("verdict", "a", field, "correct", "--value", value)
    assert outcome(project.gate()) == (0, ["gold-disputed"])
    (tmp_path / "gold.jsonl").write_text(project.cli("export", "gold").out)
    assert outcome(project.gate()) == SHIPS


def test_gate_and_init_say_which_files_of_the_gold_folder_were_left_out(tmp_path):
    names = ["g/a.gold.json", "out/a.json", "g/a.json", *(f"g/{n}.json" for n in range(9))]
    gate = folder_project(tmp_path, "out", *names, "g/more/b.json")
    started = cli("init", "--gold", tmp_path / "g", "--config", tmp_path / "new.toml")
    for said in (gate().out, started.out):
        assert "9 files were left out of the gold (0.json, 1.json, 2.json, …)" in said
        assert "1 file was left out of the gold (more/b.json)" in said
