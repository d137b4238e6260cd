"""The screens that compare, and that plot the trend, the heat map and the workload."""

from pathlib import Path

from parseval_tui.analysis.trend import Point, Trend
from parseval_tui.project import Project
from parseval_tui.store.evaluations import Versions
from parseval_tui.tui.backend import board
from parseval_tui.tui.drawing.trend import series_lines
from tests.projects import write_lines
from tests.tui.driving import console, invoices

OLD = '[pipelines.old]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"\n'


def with_old(folder):
    """`old` has only d's total wrong, which is the only one that `p` has right."""
    sample = invoices(folder, OLD)
    outputs = {id: {"total": "12" if id == "d" else "10", "name": "Acme"} for id in "abcd"}
    sample.set_outputs(outputs, "old")
    return sample


async def test_a_regression_is_followed_from_all_pipelines_to_its_cell(tmp_path):
    async with console(with_old(tmp_path).config) as user:
        user.press("C")
        await user.shows("A old", "B p", "total gate")
        assert user.line("total gate").split()[2::2] == ["0.250", "0.750"]

        user.press("enter")
        await user.shows("4 broken, 1 fixed")
        user.press("j")
        await user.shows("total by stratum")
        assert user.line("▌").split()[:4] == ["▌total", "0.750", "0.250", "−0.500"]

        user.press("s", "tab", "j", "enter")
        await user.shows("Worse in B", "vendor = y", "1/1", "A old  ✓ 10", "B p    ✗ 11")
        assert user.line("▌").split()[:3] == ["▌✗", "broken", "c"]
        user.press("v")
        await user.shows("Better in B", "A old  ✗ 12", "B p    ✓ 10")
        user.press("enter")
        await user.sees("d")
        assert user.screen.queue.pipeline == user.app.live.pipeline == "old"
        user.press("escape")
        await user.until(lambda: user.app.live.pipeline == "p")


async def test_the_console_keeps_evaluations_and_pairs_two_of_them(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        await user.settles()
        sample.set_outputs({id: {"total": "10", "name": "Acme"} for id in "abcd"})
        await user.shows("✓ SHIP")
        user.press("T")
        await user.shows("2 points")
        assert "✓ SHIP" in user.line("▌") and "0.500    ✗ NO-SHIP" in user.line("@e1")
        user.press("enter")
        await user.shows("A p@e1", "B p@e2", "0 broken, 4 fixed")


def test_reading_the_documents_makes_no_new_point(tmp_path, monkeypatch):
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path))
    with Project.load(Path(__file__).parents[2] / "gates.toml") as project:
        evaluation = project.evaluate()
        assert project.analysis.keep(evaluation)
        evaluation.ground(1)
        assert evaluation.ledger.whole.totals()["total"].sought
        assert not project.analysis.keep(evaluation)


def test_a_point_with_a_note_stays_off_the_line_and_a_change_of_rules_is_marked():
    def point(score, changed=(), note=""):
        return Point("p@1", 0, "", Versions(), None, changed, 1, score, {}, "ship", note)

    points = point(0.5), point(0.1, note="Only a part."), point(0.9, ("clauses",))
    lines = series_lines(Trend("p", "", "composed", (), points, 0), None, points[2], 40, 5)
    _, top, *_, bottom = (line.plain for line in lines)
    assert top.startswith(" 0.900") and top.index("┊") < top.index("◆")
    assert bottom.startswith(" 0.500") and "".join(x.plain for x in lines).count("●") == 1


async def test_intervals_heat_map_and_workload(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        # Wilson's interval for 0 of 2 ends at 1.96² / (2 + 1.96²).
        await user.shows("0.000~", "0.00–0.66")
        user.press("m")
        await user.shows("Fields by vendor", "2~ thin", "[0.00~█")
        user.press("l", "enter")
        await user.sees("c")
        assert [line.id for line in user.screen.lines.rows] == ["c", "d"]

        user.press("escape", "escape", "W")
        await user.shows("have no confidence")
        assert user.line("▌all").split()[1:5] == ["4~", "100%", "–", "75%"]

        right = {"total": "10", "name": "Acme"}
        lines = [{"id": id, "output": {}, "confidence": 0.35} for id in "abc"]
        write_lines(tmp_path / "p.jsonl", [*lines, {"id": "d", "output": right, "confidence": 0.9}])
        await user.shows("confidence 0.9 sends 75% to review", "flatters", "sent to review")
        user.press("v")
        await user.shows("Items with no error")
        assert user.line(" items  ").split() == ["items", "3", "1"]


async def test_every_screen_draws_in_a_tiny_window(tmp_path):
    async with console(with_old(tmp_path).config, (40, 10)) as user:
        steps = {"C": "decision", "enter": "▌overall", "v enter": "Better in B"}
        steps |= {"escape escape escape T": "@e1", "escape m": "total", "escape W": "no confidence"}
        for keys, sign in (steps | {"escape w": "nothing changed"}).items():
            user.press(*keys.split())
            await user.shows(sign)
        assert user.screen.fields.current.after.name == "total"


def test_a_page_feature_is_a_stratum_key_that_the_board_gains_when_asked(tmp_path):
    sample = invoices(tmp_path)
    meta = {
        id: {"has_table": id == "d", "split": "dev" if id in "ab" else "held-out"} for id in "abcd"
    }
    write_lines(
        tmp_path / "gold.jsonl",
        [{"id": id, "gold": {"total": "10"}, "meta": meta[id]} for id in meta],
    )
    sample.config.write_text(
        sample.config.read_text().replace('strata = ["vendor", "scan"]', "")
        + '[gate]\nsplit = "dev"\n'
    )
    with Project.load(sample.config) as project:
        view = board.look(project, "p", board.Seen(), files=True, anew=True, by=["has_table"]).view
    assert view.keys == ("split", "has_table")
    scores = {s.value: s.metrics["score"] for s in view.board.strata if s.by == "has_table"}
    assert scores == {"false": 0, "true": 1}
