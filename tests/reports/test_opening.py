"""The sentences that every report opens with, and the reports of `compare`."""

import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.projects import Sample, cli, write_lines
from tests.reports.test_contents import HOSTILE, Page

ROOT = Path(__file__).resolve().parents[2]
FORMATS = ("table", "markdown", "html")
RULES = """
[fields.total]
feared = "Money is lost"
[[gate.require]]
field = "total"
metric = "exact"
min = 0.9
"""


def with_baseline(folder, gold, outputs, before, toml=RULES, name="baseline"):
    write_lines(folder / "old.jsonl", [{"id": id, "output": each} for id, each in before.items()])
    head = f'[pipelines.{name}]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"'
    return Sample(folder, gold, outputs, f"{head}\n{toml}")


@pytest.fixture
def sample(tmp_path):
    """Of 20 items, the totals of 4 break and the names of 10 are fixed."""
    gold = {f"i{n:02}": {"total": 100 + n, "name": "Acme"} for n in range(20)}
    outputs = {id: gold[id] | ({"total": 7} if n < 4 else {}) for n, id in enumerate(gold)}
    before = {id: gold[id] | ({"name": "xyz"} if n < 10 else {}) for n, id in enumerate(gold)}
    return with_baseline(tmp_path, gold, outputs, before)


def read(ran, form):
    assert ran.code == 0, ran.err
    if form == "table":
        return ran.out
    html = MarkdownIt().enable("table").render(ran.out) if form == "markdown" else ran.out
    return Page(html).text.rpartition("</style>")[2]


@pytest.mark.parametrize("form", FORMATS)
def test_every_report_opens_with_the_same_sentences_in_order(sample, form):
    text = read(sample.cli("report", "--format", form), form)
    said = [
        "NO-SHIP",
        "total: 16 of 20 right (80%), needs 90%.",
        "Money is lost. total is wrong in 4 of 20 items.",
        "4 of 20 items have an error.",
        "The overall score rose by",
        "10 cells fixed and 4 newly broken.",
        "Worse: total (1.000 to 0.800).",
        "Better: name (0.500 to 1.000).",
        "Newly broken, for example: total in item i00; total in item i01; total in item i02.",
        "20 items, checked against the gold.",
        "worst first" if form != "table" else "recall",
    ]
    assert [sentence for sentence in said if sentence not in text] == []
    places = [text.index(sentence) for sentence in said]
    assert places == sorted(places)


def test_a_ship_that_needs_verdicts_says_so(sample):
    for id in ("i00", "i01"):
        sample.cli("verdict", id, "total", "accept")
    text = sample.cli("report").out
    assert text.startswith("✓ SHIP")
    assert "accepted 2 cells and rejected 0. Without their verdicts it would not ship." in text
    assert "verdicts are left out" in sample.cli("report", "--verdicts", "machine").out


def test_the_baseline_is_a_clauses_or_the_one_asked_for(tmp_path):
    gold = {"a": {"x": 1}}
    sample = with_baseline(tmp_path, gold, gold, {"a": {"x": 2}}, toml="", name="old")
    assert "Against" not in sample.cli("report").out
    assert "1 cell fixed" in sample.cli("report", "--baseline", "old").out
    assert sample.cli("report", "--baseline", "odl").code == 2
    clause = '[[gate.require]]\nbaseline = "old"\nmax_drop = 0'
    sample = with_baseline(tmp_path, gold, gold, {"a": {"x": 2}}, toml=clause, name="old")
    assert "Against old" in sample.cli("report").out


def test_a_broken_baseline_that_no_clause_names_costs_only_the_comparison(tmp_path):
    gold = {"a": {"total": 1}}
    sample = with_baseline(tmp_path, gold, gold, gold)
    (tmp_path / "old.jsonl").write_text("{cut off")
    assert sample.cli("gate", "--markdown", tmp_path / "r.md").code == 0
    text = (tmp_path / "r.md").read_text()
    assert "It cannot be compared: old.jsonl" in text
    assert str(tmp_path) not in text


def test_a_judges_report_says_how_many_bad_pages_it_passed(tmp_path, monkeypatch):
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path))
    demo = "--config", ROOT / "data" / "judge"
    audit = cli("audit", "--json", *demo).json
    passed, bad = audit["false_pass"], audit["false_pass"] + audit["true_fail"]
    assert f"passed {passed} of {bad} bad pages ({passed / bad:.0%})" in cli("report", *demo).out


def test_a_sample_is_named_and_its_labelled_cells_give_no_score(tmp_path):
    gold = {f"i{n}": {} for n in range(100)}
    new, old = ({id: {"x": value} for id in gold} for value in (1, 2))
    write_lines(tmp_path / "old.jsonl", [{"id": id, "output": each} for id, each in old.items()])
    toml = """
        [gate]
        pipeline = "p"
        risk = 0.05
        [[gate.require]]
        field = "x"
        baseline = "old"
        metric = "net_broken"
        max = 0.01
        [pipelines.old]
        outputs = "old.jsonl"
        [fields.x]
        type = "number"
    """
    sample = Sample(tmp_path, gold, new, toml, dataset='absent = "unlabelled"')
    cells = sample.cli("label", "--next", "20", "--json").json["cells"]
    labels = [{"id": cell["id"], "field": "x", "value": 1} for cell in cells]
    write_lines(tmp_path / "labels.jsonl", labels)
    assert sample.cli("label", "--file", tmp_path / "labels.jsonl").code == 0
    opening = sample.cli("report").out.partition("\n\n")[0]
    assert f"{len(labels)} labelled cells fixed and 0 newly broken." in opening
    assert opening.count("labels for 100 items, at a risk of 5%.") == 1
    assert "overall score" not in opening


@pytest.mark.parametrize("form", FORMATS)
def test_compare_says_the_same_in_every_format(sample, form):
    text = read(sample.cli("compare", "baseline", "--format", form), form)
    for said in ("p against baseline", "Worse: total (1.000 to 0.800).", "−0.200", "i03", "xyz"):
        assert said in text
    assert "baseline may ship." in read(sample.cli("compare", "--format", form), form)


@pytest.mark.parametrize("more", ["baseline --json", "baseline --item i00", "--by kind"])
def test_compare_refuses_a_format_that_it_would_ignore(sample, more):
    ran = sample.cli("compare", *more.split(), "--format", "html")
    assert (ran.code, ran.out) == (2, "")
    assert "--format html is for a pair" in ran.err


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_users_text_stays_text_in_what_changed(tmp_path, form):
    def pages(text):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        gold = {text: {text: "right"}}
        sample = with_baseline(folder, gold, {text: {text: text}}, gold, toml="")
        for command in (["report"], ["compare", "baseline"], ["compare"]):
            out = sample.cli(*command, "--format", form).out
            yield Page(MarkdownIt().enable("table").render(out) if form == "markdown" else out)

    text = f"12. {' '.join(HOSTILE[:2])}"
    for page, plain in zip(pages(text), pages("q z"), strict=True):
        assert page.tags == plain.tags
        assert page.text.count(text) == plain.text.count("q z") > 0


@pytest.mark.parametrize(
    ("fields", "padding"), [(2000, ""), (60, "@界" * 200)], ids=["wide", "long"]
)
def test_markdown_fits_a_pull_requests_comment(tmp_path, fields, padding):
    names = [f"f{n}{padding}" for n in range(fields)]
    gold = {id + padding: dict.fromkeys(names, "right" + padding) for id in "ab"}
    wrong = {id: dict.fromkeys(names, padding + "lost") for id in gold}
    feared, gated = json.dumps(f"Loss {padding}"), "f*" if padding else "f1000"
    toml = f'[fields."{gated}"]\ntier = "gate"\nfeared = {feared}'
    sample = with_baseline(tmp_path, gold, wrong, gold, toml)
    for command in (["report"], ["compare", "baseline", "--cells", "120"], ["compare"]):
        ran = sample.cli(*command, "--format", "markdown")
        assert ran.code == 0, ran.err
        assert len(ran.out.encode()) <= 65_536
        assert " more." in ran.out or "of 2,000)" in ran.out
        assert ran.out.count("<details>") == ran.out.count("</details>")
