"""What the reports say, read back by a parser of each format."""

import base64
import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from parseval_tui.analysis.heat_map import Spot
from parseval_tui.project import Project
from tests.projects import Sample, cli, write_lines

ROOT = Path(__file__).resolve().parents[2]
HOSTILE = [
    '"><script>alert(1)</script>',
    "a\\|b|c `d` *e* _f_ ~~g~~",
    "![x](//example.com/x) &lt; ]]>",
    "{{ 7*7 }} </details> <!--",
]
OUR_TAGS = {"h2", "h3", "p", "strong", "ul", "li", "details", "summary"}
OUR_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def everywhere(folder, text):
    """A project with this text as an id, field, value, stratum, fear, error and note."""
    quoted = json.dumps(text)
    toml = f"""
        [fields.{quoted}]
        tier = "gate"
        feared = {quoted}
        [[gate.require]]
        each = "kind"
        min = 1
    """
    gold = {id: {text: "right"} for id in (text, "lost", "seen")}
    meta = {id: {"kind": text} for id in gold}
    sample = Sample(folder, gold, {}, toml, meta=meta, dataset='strata = ["kind"]')
    lines = [{"id": id, "output": {text: text}, "confidence": 0.5} for id in (text, "seen")]
    write_lines(folder / "p.jsonl", [*lines, {"id": "lost", "error": text}])
    assert sample.cli("verdict", "seen", text, "accept", "--note", text).code == 0
    return sample


def report(sample, form, *arguments):
    ran = sample.cli("report", "--format", form, *arguments)
    assert ran.code == 0, ran.err
    return ran.out


@pytest.mark.parametrize("text", HOSTILE)
def test_users_text_stays_text(tmp_path, text):
    def rendered(text):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        sample = everywhere(folder, text)
        markdown = (
            MarkdownIt().enable(["table", "strikethrough"]).render(report(sample, "markdown"))
        )
        return Page(report(sample, "html")), Page(markdown), report(sample, "junit")

    (html, markdown, junit), (plain_html, plain_markdown, _) = rendered(text), rendered("q z")
    for page, plain in ((html, plain_html), (markdown, plain_markdown)):
        assert [tag for tag in page.tags if tag != "wbr"] == plain.tags
        assert page.text.count(text) == plain.text.count("q z") > 5
    assert set(markdown.tags) <= OUR_TAGS
    assert f"At risk: {text}" in "".join(ElementTree.fromstring(junit).itertext())


@pytest.mark.parametrize("form", ["html", "markdown", "junit"])
def test_control_characters_are_shown_as_symbols(tmp_path, form):
    text = report(everywhere(tmp_path, "a\x1b[2J\x07\u202e\uffffb"), form)
    assert "␛" in text
    assert not set(text) & set("\x1b\x07\u202e")
    if form == "junit":
        assert ElementTree.fromstring(text).get("failures") == "3"


def test_markdown_mentions_and_links_nobody(tmp_path):
    text = report(everywhere(tmp_path, "@team #12 https://example.com\nx"), "markdown")
    assert not any(live in text for live in ("@team", "#12", "://", "\nx"))


def test_only_the_verdicts_that_stand_on_these_outputs_are_listed(tmp_path):
    gold = {"a": {"x": 1, "y": 1}}
    sample = Sample(tmp_path, gold, {"a": {"x": 2, "y": 2}})
    sample.cli("verdict", "a", "x", "accept", "--note", "lapses")
    sample.cli("verdict", "a", "y", "accept", "--note", "stands")
    sample.set_outputs({"a": {"x": 3, "y": 2}})
    text = Page(report(sample, "html")).text
    assert ("stands" in text, "lapses" in text) == (True, False)
    assert "stands" not in report(sample, "html", "--verdicts", "machine")


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_verdict_on_a_row_with_no_key_is_listed_by_the_rows_content(tmp_path, form):
    rows = [{"name": "bolt", "n": 1}, {"name": "washer", "n": 2}]
    sample = Sample(tmp_path, {"a": {"parts": rows}}, {"a": {"parts": rows[:1]}})
    with Project.load(tmp_path) as project:
        cell = project.evaluate().cell("a", "parts")
        missed = next(part for part in cell.parts if part.status == "missed")
        project.judge(cell, "accept", missed)
    listed = report(sample, form).partition("Human verdicts applied")[2]
    assert "parts washer" in listed
    assert missed.address not in listed


def test_the_demos_html_is_one_file_with_the_failing_cells_on_their_pages(tmp_path, monkeypatch):
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path))
    monkeypatch.setattr("parseval_tui.analysis.crops.ocr_available", lambda: False)
    html = cli("report", "--format", "html", "--config", ROOT).out
    page = Page(html)
    sources = [value for name, value in page.attributes if name in ("src", "href")]
    assert all(source.startswith("data:") for source in sources)
    assert "script" not in page.tags
    assert not any(word in html for word in ("url(", "@import", str(ROOT)))
    assert base64.b64decode(sources[1].partition(",")[2]).startswith(b"\x89PNG")
    first = page.text.partition("has these right")[2].split("Item ")[1]
    assert first.startswith("falkenried-")
    assert "Review workload" in page.text
    assert "<img" not in cli("report", "--format", "html", "--no-crops", "--config", ROOT).out


def test_a_page_report_shows_the_number_that_lost_its_sign(tmp_path, monkeypatch):
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path))
    with Project.load(ROOT / "data" / "pages") as project:
        first = project.analysis.dossier(project.current()).examples[0]
    assert (first.field, first.gold.replace("-", "")) == ("numbers", first.output)


def test_a_cell_that_only_a_person_found_wrong_says_so(tmp_path):
    sample = Sample(tmp_path, {"a": {"x": 1}}, {"a": {"x": 1}})
    sample.cli("verdict", "a", "x", "reject")
    assert "rejected by a reviewer" in report(sample, "markdown")


def test_a_damaged_document_costs_only_its_picture(tmp_path):
    (tmp_path / "pdfs").mkdir()
    (tmp_path / "pdfs" / "a.pdf").write_bytes(b"%PDF-1.4 cut off")
    sample = Sample(tmp_path, {"a": {"x": 1}}, {"a": {"x": 2}}, dataset='files = "pdfs"')
    assert "a.pdf cannot be shown" in Page(report(sample, "html")).text


def test_a_long_value_is_cut_around_its_difference(tmp_path):
    start = "word " * 400
    sample = Sample(tmp_path, {"a": {"x": start + "north"}}, {"a": {"x": start + "south"}})
    assert "north" in report(sample, "markdown")
    assert "south" in Page(report(sample, "html")).text


def test_the_heat_map_puts_the_worst_spot_first_and_leaves_absent_cells_blank(tmp_path):
    gold = {"a": {"x": 1, "y": 1}, "b": {"x": 1, "y": None}, "c": {"x": 1, "y": None}}
    meta = {"a": {"k": "u"}, "b": {"k": "v"}, "c": {"k": "v"}}
    sample = Sample(tmp_path, gold, gold | {"c": {"x": 2}}, meta=meta)
    with Project.load(sample.config) as project:
        heat = project.analysis.heat_map(["k"])
    assert [(c.value, c.items, c.thin) for c in heat.columns] == [("v", 2, True), ("u", 1, True)]
    assert [(row.field, *(spot.score for spot in row.spots)) for row in heat.rows] == [
        ("x", 0.5, 1),
        ("y", None, 1),
    ]


def test_heat_rises_as_the_score_falls():
    scores = (None, 1, 0.999, 0.95, 0.9, 0.7, 0.5, 0.49)
    assert [Spot(score, 1, 0).heat for score in scores] == [None, 0, 1, 1, 2, 3, 4, 5]
