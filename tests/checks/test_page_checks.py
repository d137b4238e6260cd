"""An output against the PDF's own text."""

import re

import pymupdf
import pytest

from parseval_tui import Project
from tests.checks.statements import (
    FOOTNOTE,
    HEADER,
    PROSE,
    ROWS,
    SENTENCE,
    Statements,
    html_table,
    markdown,
    pipe_table,
    write_statement,
)
from tests.projects import cli
from tests.tui.pdfs import write_pdf

RIGHT = markdown()
GATE = '[[gate.require]]\nmetric = "fidelity"\nmin = 0.9'
SWAPPED = [ROWS[0], *((label, b, a) for label, a, b in ROWS[1:])]
SHIFTED = [(ROWS[at - 1][0], *row[1:]) for at, row in enumerate(ROWS)]


def project(folder, output, toml=GATE, **pdf):
    write_statement(folder / "a.pdf", **pdf)
    return Statements(folder, {"a": output}, toml)


def scores(sample):
    report = sample.report()
    return {**{field["name"]: field["score"] for field in report["fields"]}, **report["metrics"]}


DAMAGES = {
    "columns swapped": (markdown(SWAPPED), "figure_rows", "order"),
    "years swapped": (RIGHT.replace("2024 | 2023", "2023 | 2024"), "figure_rows", "order"),
    "labels shifted": (markdown(SHIFTED), "figure_rows", "structure"),
    "table as text": (RIGHT.replace("|", "\n"), "figure_rows", "flattened"),
    "sentence dropped": (RIGHT.replace(SENTENCE, ""), "words", "missing"),
    "footnote dropped": (RIGHT.replace(FOOTNOTE, ""), "words", "missing"),
    "sentence added": (f"{RIGHT}\n\nWe expect further growth soon.", "words", "invented"),
    "sentence repeated": (f"{RIGHT}\n\n{f'{SENTENCE} ' * 200}", "repetition", "repeated"),
    "page repeated": (f"{RIGHT}\n\n{RIGHT}", "repetition", "repeated"),
    "letter repeated": (RIGHT + "a" * 2000, "repetition", "repeated"),
    "billions": (RIGHT.replace("millions", "billions"), "words", "misread"),
    "run together": (RIGHT.replace(SENTENCE, SENTENCE.replace(" ", "")), "words", "misread"),
    "only numbers": (re.sub("[A-Za-z]", "", RIGHT), "words", "missing"),
    "digit misread": (RIGHT.replace("1,250", "1,260"), "numbers", "misread"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_lowers_fidelity_and_is_named(tmp_path, damage):
    output, field, cause = DAMAGES[damage]
    sample = project(tmp_path, output)
    assert scores(sample)["fidelity"] < 1
    named = {
        each["field"]: each["cause"] for each in sample.cli("explain", "--json").json["causes"]
    }
    assert named[field] == cause


@pytest.mark.parametrize(
    "output",
    [
        RIGHT,
        markdown(table=html_table),
        RIGHT.replace(HEADER, "").removesuffix("7"),
        RIGHT.replace("region", "re-\ngion").replace("Net income", "**Net<br>income**"),
    ],
)
@pytest.mark.parametrize("turn", [0, 90])
def test_another_way_to_write_it_lowers_nothing(tmp_path, output, turn):
    assert scores(project(tmp_path, output, turn=turn))["fidelity"] == 1


def test_fidelity_is_the_mean_of_a_pages_checks(tmp_path):
    found = scores(project(tmp_path, markdown(SWAPPED).replace(SENTENCE, "")))
    # The page has 24 words of prose, 8 in labels and 7 in its footnote. 10 are dropped.
    assert found["words"] == pytest.approx(2 * 29 / (39 + 29))
    assert (found["figure_rows"], found["numbers"], found["repetition"]) == (1 / 5, 1, 1)
    assert found["fidelity"] == pytest.approx((58 / 68 + 1 / 5 + 2) / 4)


def test_neighbouring_cells_are_not_one_number(tmp_path):
    rows = [("", "2024", "2023", "% Change"), ("Impairment", "-", "1,193", "12")]
    assert scores(project(tmp_path, markdown(rows), rows=rows))["fidelity"] == 1
    joined = markdown(rows).replace("- | 1,193", "| -1,193").replace("2023 | %", "2023% |")
    # Of the page's seven numbers, two are lost and two are made up.
    assert scores(project(tmp_path, joined, rows=rows))["numbers"] == pytest.approx(5 / 7)


def test_a_raised_mark_and_a_formulas_minus_are_no_other_numbers(tmp_path):
    write_pdf(tmp_path / "a.pdf", "It rose in 2008.18 Solve x2 -3x = 0.")
    output = "It rose in 2008.<sup>18</sup> Solve $x^2 - 3x = 0$."
    assert scores(Statements(tmp_path, {"a": output}))["fidelity"] == 1


def test_a_line_is_optional_where_the_next_page_has_it_too(tmp_path):
    def dropped(title):
        with pymupdf.open() as document:
            for top in ("Harbour Mills", title):
                page = document.new_page()
                page.insert_text((72, 100), top)
                page.insert_text((72, 200), SENTENCE)
            document.save(tmp_path / "a.pdf")
        return scores(Statements(tmp_path, {"a": SENTENCE}))["words"]

    assert dropped("Harbour Mills") == 1
    assert dropped("Outlook") == pytest.approx(2 * 10 / (12 + 10))


def test_tables_side_by_side_may_come_one_after_the_other(tmp_path):
    rows = [("Spain", "268", "Malta", "15"), ("Italy", "233", "Wales", "11")]
    tables = [pipe_table([row[at : at + 2] for row in rows]) for at in (0, 2)]
    sample = project(tmp_path, "\n\n".join(tables), rows=rows)
    assert scores(sample)["figure_rows"] == 1


def test_a_wrong_cell_has_the_pages_line_beside_the_outputs(tmp_path):
    output = RIGHT.replace("millions", "billions").replace("| 270 |", "| 720 |")
    with Project.load(project(tmp_path, output).config) as loaded:
        cells = {
            name: loaded.evaluate().cell("a", name) for name in ("words", "numbers", "figure_rows")
        }
    (line,) = cells["words"].detail.text
    assert "in millions of" in line.gold.raw and "in billions of" in line.output.raw
    assert line.box[1] < 150 / 842 < line.box[3]
    for name in ("numbers", "figure_rows"):
        (row,) = cells[name].detail.text
        assert (row.gold.raw, row.output.raw) == (
            "Net income | 270 | 190",
            "Net income | 720 | 190",
        )
        assert row.box[1] < 314 / 842 < row.box[3]


def test_a_failed_page_scores_0_and_a_scan_is_counted_apart(tmp_path):
    write_statement(tmp_path / "a.pdf")
    write_statement(tmp_path / "failed.pdf")
    write_pdf(tmp_path / "scan.pdf", SENTENCE, scanned=True)
    with pymupdf.open(tmp_path / "scan.pdf") as document:
        document[0].insert_text((400, 800), "Exhibit B")
        document.save(tmp_path / "stamped.pdf")
        document[0].insert_text((72, 72), PROSE * 2, render_mode=3)
        document.save(tmp_path / "ocr.pdf")
    outputs = {"a": RIGHT, "failed": None, "scan": "any", "stamped": "Exhibit B", "ocr": PROSE}
    sample = Statements(tmp_path, outputs, GATE)
    report = sample.report()
    assert (report["metrics"]["fidelity"], report["no_text_layer"]) == (0.5, 3)
    assert "3 with no text layer" in sample.cli("gate").out


def test_a_clause_on_every_field_leaves_out_the_judge_that_there_is_not(tmp_path):
    gate = project(tmp_path, RIGHT, '[[gate.require]]\nfield = "*"\nmin = 0.9').gate()
    assert gate.code == 0
    assert "words" in {clause["field"] for clause in gate.json["clauses"]}


def test_a_scan_is_a_doubt_that_init_waives_only_among_pages_with_text(tmp_path):
    def decision(*pages):
        folder = tmp_path / str(len(pages))
        folder.mkdir()
        write_pdf(folder / "pdfs" / "scan.pdf", SENTENCE, scanned=True)
        for number, is_scan in enumerate(pages):
            write_pdf(folder / "pdfs" / f"{number}.pdf", SENTENCE, scanned=is_scan)
        config = ("--config", folder / "gates.toml")
        cli("init", folder / "pdfs", *config)
        cli("run", "pymupdf", *config)
        gate = cli("gate", "--pipeline", "pymupdf", "--json", *config).json
        return gate["decision"], [doubt["code"] for doubt in gate["doubts"]]

    assert decision(False) == ("ship", ["no-text-layer"])
    assert decision(False, True) == ("undecided", ["no-text-layer"])


def test_with_no_judge_fidelity_leads_on_screen_and_json_keeps_its_keys(tmp_path):
    sample = project(tmp_path, RIGHT)
    for form in ("table", "markdown", "html", "junit"):
        text = sample.cli("report", "--format", form).out
        assert "fidelity" in text and "is_accurate" not in text and "unjudged" not in text
    found = scores(sample)
    assert (found["score"], found["accuracy"], found["is_accurate"]) == (0, 0, 0)
    assert sample.gate().code == 0


def test_an_empty_output_does_not_bring_the_judges_field_back_but_a_label_does(tmp_path):
    sample = project(tmp_path, "")
    assert "is_accurate" not in sample.cli("report").out
    sample.cli("verdict", "a", "is_accurate", "accept")
    assert "is_accurate" in sample.cli("report").out


def test_a_clause_on_the_score_still_waits_for_verdicts(tmp_path):
    sample = project(tmp_path, RIGHT, "[[gate.require]]\nmin = 0.9")
    assert sample.gate().json["decision"] == "undecided"
    assert "is_accurate" in sample.cli("report").out


def test_an_accepted_cell_counts_in_fidelity(tmp_path):
    sample = project(tmp_path, markdown(SWAPPED))
    assert sample.gate().code == 1
    assert sample.cli("verdict", "a", "figure_rows", "accept").code == 0
    assert sample.gate().code == 0


def test_init_gates_bare_pdfs_on_fidelity_which_plain_text_misses(tmp_path):
    (tmp_path / "pdfs").mkdir()
    write_statement(tmp_path / "pdfs" / "a.pdf")
    config = ("--config", tmp_path / "gates.toml")
    assert cli("init", tmp_path / "pdfs", *config).code == 0
    assert cli("run", "pymupdf", *config).code == 0
    gate = cli("gate", "--pipeline", "pymupdf", "--json", *config).json
    (clause,) = (each for each in gate["clauses"] if each["metric"] == "fidelity")
    assert (gate["decision"], clause["value"], clause["n"]) == ("no-ship", 3 / 4, 1)
