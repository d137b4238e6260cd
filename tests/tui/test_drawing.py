from parseval_tui.project import Project
from parseval_tui.runner.status import Progress, RunStatus
from parseval_tui.tui.drawing.cell import cell_blocks
from parseval_tui.tui.drawing.diff import differences
from parseval_tui.tui.drawing.run import progress_lines
from tests.projects import Sample


def marked(texts, look):
    return [t.plain[span.start : span.end] for t in texts for span in t.spans if span.style == look]


def drawn(folder, gold, output, field, toml=""):
    with Project.load(Sample(folder, {"a": gold}, {"a": output}, toml).config) as project:
        cell = project.evaluate().cell("a", field)
    return [line for block in cell_blocks(cell, 78) for line in block.lines]


def test_only_the_differing_characters_are_marked():
    texts = differences("JALAN DEDAP 13", "JALAN DEOAP 13")
    assert (marked(texts, "lost"), marked(texts, "added")) == (["D"], ["O"])


def test_a_lost_minus_sign_stresses_the_whole_figure():
    texts = differences("fell by -1.5% in 2024", "fell by 1.5% in 2024", prose=True)
    assert marked(texts, "figure") == ["-1.5%", "1.5%"]


def test_what_normalising_removes_is_not_marked(tmp_path):
    lines = drawn(tmp_path, {"t": "€125"}, {"t": "126 EUR"}, "t", '[fields.t]\ntype = "money"')
    assert "€125" in lines[0].plain and "125 EUR" in lines[0].plain
    assert (marked(lines, "lost"), set(marked(lines, "added"))) == (["5"], {"6"})


def test_list_entries_stand_side_by_side_with_what_became_of_them(tmp_path):
    lines = drawn(tmp_path, {"l": ["one", "two", "six"]}, {"l": ["two", "one"]}, "l")
    words = [line.plain.split() for line in lines[-3:]]
    assert words[0][:6] == ["✗", "1", "one", "│", "two", "moved:"]
    assert words[2] == ["✗", "3", "six", "│", "(nothing)", "missed"]


def test_tables_are_grids_with_the_wrong_cell_marked(tmp_path):
    table = "| Year | Cost |\n|---|---|\n| 2024 | {} |"
    lines = drawn(tmp_path, table.format("-15"), table.format("15"), "table")
    assert any(line.plain.count("│2024│") == 2 for line in lines)
    assert (marked(lines, "lost"), marked(lines, "added")) == (["-15"], ["15"])


def test_reading_order_is_two_sequences(tmp_path):
    first, second, third = "The ferry leaves at dawn.", "Tickets are sold aboard.", "Dogs go free."
    gold, output = "\n\n".join([first, second, third]), "\n\n".join([third, first, second])
    lines = drawn(tmp_path, gold, output, "reading_order")
    assert [line.plain for line in lines[:2]] == ["gold   1 2 3", "output 3 1 2"]


def test_progress_gives_spend_and_failures_by_cause_and_unknown_cost_is_not_zero():
    progress = Progress(
        total=200, done=50, rate=2.5, eta_s=60, spend_usd=1.5, unpriced=3,
        failures={"timeout": 1, "empty reply": 4}, retried={"rate limit": 9},
    )  # fmt: skip
    first, second = progress_lines(RunStatus(1, "p", "running", "", 0, 0, progress), 78)
    assert "50 of 200  2.5/s  ETA 60 s  $1.50 + 3 unpriced" in first.plain
    assert second.plain.strip() == "failed: 4 empty reply, 1 timeout  retried: 9 rate limit"
