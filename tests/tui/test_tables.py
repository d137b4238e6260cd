"""Tables as a reviewer needs them."""

import re
from dataclasses import replace

import pytest

from parseval_tui.project import Project
from parseval_tui.tasks.markdown.tables import TableCell, as_grid
from parseval_tui.tui.backend.cells import CellQueue, list_cells
from parseval_tui.tui.drawing.cell import cell_blocks, opening_target
from parseval_tui.tui.drawing.grid import grid_lines
from parseval_tui.tui.drawing.markdown import output_blocks
from tests.projects import Sample
from tests.tui.driving import console, invoices

SAME = {f"constant_{n}": "always the same" for n in range(6)}
ROWS = [
    {**SAME, "name": name, "price": n} for n, name in enumerate(["Hinge", "Bolt", "Nut"], start=11)
]
WRONG = [ROWS[0], {**ROWS[1], "price": 99}, ROWS[2]]


@pytest.fixture
def sample(tmp_path):
    return Sample(tmp_path, {"a": {"rows": ROWS}}, {"a": {"rows": WRONG}})


@pytest.fixture
def project(sample):
    with Project.load(sample.config) as project:
        yield project


@pytest.fixture
def judged(project):
    cell = project.evaluate().cell("a", "rows")
    return replace(cell, type="judge", field="is_accurate", parts=(), reason="")


def text_of(blocks):
    return "\n".join(line.plain for block in blocks for line in block.lines)


def test_rows_are_named_by_their_content(project):
    text = text_of(cell_blocks(project.evaluate().cell("a", "rows.price"), 78))
    assert re.search(r"✗ Bolt +12 +│ 99", text) and not re.search("[0-9a-f]{8}", text)


def test_a_narrow_window_keeps_the_wrong_column_and_drops_constant_ones(project):
    lines = text_of(cell_blocks(project.evaluate().cell("a", "rows"), 50)).splitlines()
    assert [line.split() for line in lines[1:4]] == [
        ["name", "price", "+6", "more"],
        ["✗", "G", "Bolt", "12"],
        ["O", "Bolt", "99"],
    ]


def test_one_wrong_value_is_queued_once(project):
    for lines in (
        project.review.queue("wrong", "p"),
        list_cells(project, CellQueue("", "p", show="wrong")).lines,
    ):
        assert [line.field for line in lines] == ["rows"]
    assert len(list_cells(project, CellQueue("", "p", ("rows.price",))).lines) == 1


@pytest.mark.parametrize(
    "table",
    [
        "|" + "|".join(f"head{n}" for n in range(12)) + "|\n" + "|-" * 12 + "|\n|{}|",
        "<table><tr>" + "".join(f"<th>head{n}" for n in range(12)) + "<tr><td>{}</td></tr></table>",
    ],
)
def test_an_outputs_table_is_a_grid_with_no_figure_cut(judged, table):
    figures = [f"{n}1,234.56" for n in range(12)]
    row = ("|" if table[0] == "|" else "<td>").join(figures)
    text = text_of(output_blocks(replace(judged, output=f"Above\n{table.format(row)}\nBelow"), 40))
    assert max(map(len, text.splitlines())) <= 40 and not {"|", "<"} & set(text)
    assert all(f"│{figure}│" in text for figure in figures)
    assert text.startswith("Above\n┌") and text.endswith("Below")


def test_right_rows_are_folded_so_that_the_wrong_one_is_in_view():
    grid = as_grid("", [[TableCell(f"r{n}")] for n in range(40)])
    rows = tuple((replace(row[0], wrong=n == 30),) for n, row in enumerate(grid.rows))
    lines = [line.plain.strip("│ ") for line in grid_lines(replace(grid, rows=rows), 40, "lost")]
    assert lines[1:6] == ["r0", "┊ 28 rows are the same", "r29", "r30", "r31"]


@pytest.mark.parametrize(
    "said",
    [
        {"reason": 'The table has "1,077" for "1,070".'},
        {"machine": "unjudged", "numbers_reason": "missing 55, 1,070; invented 1,077"},
    ],
)
async def test_a_judged_page_opens_at_the_error_under_its_headings(sample, judged, said):
    rows = "".join(f"|r{n}|1,0{n + 7 * (n == 70)}{'0' * (n == 77)}|\n" for n in range(10, 99))
    cell = replace(judged, output=f"|Name|Sum|\n|-|-|\n{rows}", **said)
    assert opening_target(cell, ()).gold == "1,070"
    async with console(sample.config) as driver:
        await driver.app.review(CellQueue("", "p"))
        await driver.until(lambda: driver.screen.cell)
        driver.screen.show_cell(replace(cell, content="other"))
        await driver.shows("│r70 │1,077", "│Name│Sum", "judge")


async def test_the_list_gives_gold_output_and_cause_where_there_is_room(tmp_path):
    async with console(invoices(tmp_path).config, size=(160, 48)) as driver:
        await driver.app.review(CellQueue("name", "p", ("name",)))
        await driver.until(lambda: re.search(r"✗ a +Acme +→ Acne +misread", driver.text))
