import os
import signal

import pytest

from parseval_tui.analysis import last_board
from parseval_tui.analysis.first_board import LARGE_BYTES, first_board
from parseval_tui.config.load import load_config
from parseval_tui.project import Project
from parseval_tui.tui.backend import board
from tests.projects import Sample
from tests.tui.driving import console, invoices

LENIENT = '[[gate.require]]\nfield = "total"\nmetric = "exact"\nmin = 0.25\n'


async def test_answer_worst_field_strata_and_feared_sentence_are_on_the_first_screen(tmp_path):
    async with console(invoices(tmp_path).config) as user:
        await user.shows("✗ NO-SHIP", "At risk: Paid wrongly.", "total by vendor and scan")
        assert user.line("▌").split()[:4] == ["▌total", "✗", "fails", "0.250"]
        assert "✗ total: 1 of 4 right (25%), needs 100%" in user.text
        assert "Press enter to review the 3 wrong cells of total." in user.text
        assert "0.000" in user.line("vendor x") and "0.500" in user.line("vendor y")

        user.press("s")
        await user.until(lambda: "scan true" not in user.text)
        assert "total by vendor ─" in user.text

        await user.shows("3 totals are wrong")
        user.press("tab", "tab", "j", "enter")
        await user.sees("c")
        assert [line.id for line in user.screen.lines.rows] == ["c", "d"]


async def test_lens_ranks_by_another_metric_and_the_cursor_stays_on_its_field(tmp_path):
    gold = {id: {"missed": "v", "invented": "v" if id == "a" else None} for id in "abcd"}
    outputs = {id: {"missed": "v" if id in "ab" else None, "invented": "v"} for id in "abcd"}
    async with console(Sample(tmp_path, gold, outputs).config) as user:
        user.press("j")
        await user.shows("▌missed")
        user.press("l", "l")
        await user.until(lambda: user.screen.fields.rows[0].name == "missed")
        await user.until(lambda: user.line("▌").split()[:2] == ["▌missed", "0.500"])


async def test_edits_rescore_and_a_broken_one_keeps_the_scores_but_never_ship(tmp_path):
    sample = invoices(tmp_path, LENIENT)
    good = sample.config.read_text()
    async with console(sample.config) as user:
        await user.shows("✓ SHIP")
        sample.config.write_text(good.replace("min =", "mni ="))
        await user.shows("CANNOT DECIDE", "mni", "last good", "0.250")
        assert "SHIP" not in user.text

        sample.config.write_text(good)
        await user.shows("✓ SHIP")
        (tmp_path / "p.jsonl").write_text("{broken\n")
        await user.shows("CANNOT DECIDE", "p.jsonl")

        sample.set_outputs({id: {"total": "11", "name": "Acme"} for id in "abc"})
        await user.shows("✗ NO-SHIP", "1 failed d: no output")
        user.press("F")
        await user.sees("d")
        assert len(user.screen.lines.rows) == 1


def test_a_change_to_a_file_that_a_command_names_by_its_item_withdraws_ship(tmp_path):
    sample = invoices(tmp_path, '[pipelines.c]\ncommand = ["cat", "{id}.json"]')
    for id in "abcd":
        (tmp_path / f"{id}.json").write_text('{"total": "10", "name": "Acme"}')
    sample.cli("run", "c")
    with Project.load(sample.config) as project:
        before = board.look(project, "c", board.Seen(), files=True, anew=True)
        (tmp_path / "b.json").write_text("{}")
        after = board.look(project, "c", before.seen, files=True, anew=False)
    assert (before.view.decision.answer, after.view.decision.answer) == ("ship", "undecided")


async def test_a_stalled_scoring_process_withdraws_ship_and_a_dead_one_is_replaced(tmp_path):
    async with console(invoices(tmp_path, LENIENT).config, process=True) as user:
        await user.settles()
        await user.shows("✓ SHIP")
        os.kill(pid := user.channel.worker.pid, signal.SIGSTOP)
        await user.shows("CHECKING")
        assert "SHIP" not in user.text
        user.press("j")
        await user.shows("▌name")

        os.kill(pid, signal.SIGKILL)
        await user.shows("✓ SHIP")
        assert "scoring process ended" in user.notices


async def test_last_scores_are_painted_at_once_but_without_a_decision(tmp_path):
    sample = invoices(tmp_path, LENIENT)
    async with console(sample.config, process=True) as user:
        await user.until(lambda: last_board.recall(sample.config, "p"))
        os.kill(user.channel.worker.pid, signal.SIGSTOP)
        user.app.live.choose("p")
        await user.shows("from last time", "0.250")
        assert "SHIP" not in user.text


def test_large_files_never_scored_give_the_scores_of_the_items_that_both_start_with(tmp_path):
    gold = {f"i{n:03}": {"total": n, "note": "x" * (LARGE_BYTES // 200)} for n in range(200)}
    outputs = {id: {**record, "total": -1} for id, record in gold.items() if id != "i000"}
    sample = Sample(tmp_path, gold, outputs)
    first = first_board(load_config(sample.config), "p")
    # Nine lines of each fit, of which eight are of the same items.
    assert (first.items, first.failed, first.provisional) == (8, 0, True)
    assert {field.name: field.score for field in first.fields} == {"total": 0, "note": 1}

    sample.set_outputs(dict(reversed(outputs.items())))
    assert first_board(load_config(sample.config), "p") is None


def test_a_gate_leaves_its_scores_to_paint_unless_it_decided_on_something_else(tmp_path):
    sample = invoices(tmp_path, LENIENT)
    sample.gate("--verdicts", "machine")
    sample.gate("--outputs", tmp_path / "p.jsonl")
    assert last_board.recall(sample.config, "p") is None
    sample.set_outputs({})
    sample.gate()
    assert last_board.recall(sample.config, "p").failed == 4


async def test_hundreds_of_fields_fold_into_a_tree_with_the_worst_first(tmp_path):
    def record(wrong):
        return {
            f"g{g}": {f"f{f}": "no" if (g, f) == wrong else "v" for f in range(20)}
            for g in range(15)
        }

    sample = Sample(tmp_path, {"a": record(None)}, {"a": record((7, 13))})
    async with console(sample.config) as user:
        await user.shows("▌▸ g7 (20)", "1 of 20")
        assert "0.950" in user.line("▌")
        assert len(user.screen.fields.rows) == 15
        user.press("space", "j")
        await user.shows("▾ g7", "▌    f13")
        user.press("left")
        await user.shows("▌▸ g7")
        user.press("/", *"g3.f19", "enter")
        await user.shows("▌g3.f19")
        assert len(user.screen.fields.rows) == 1


async def test_rare_fields_share_one_line_unless_a_clause_names_them(tmp_path):
    gold = {f"i{n}": {"common": "v", **{f"f{n}x{k}": "v" for k in range(8)}} for n in range(10)}
    outputs = {**gold, "i0": {"common": "no", **{f"f0x{k}": "no" for k in range(8)}}}
    toml = '[[gate.require]]\nfield = "f0x0"\nmin = 0\n'
    async with console(Sample(tmp_path, gold, outputs, toml).config) as user:
        await user.shows("79 rare fields", "7 of 79")
        assert [row.title for row in user.screen.fields.rows] == ["f0x0", "common", "rare fields"]
        user.press("G", "space", "j")
        await user.shows("▌    f0x1")


async def test_a_table_shows_its_own_score_and_not_its_worst_columns(tmp_path):
    rows = [{"k": n, "note": None if n else "v"} for n in range(4)]
    gold, outputs = {"a": {"t": rows}}, {"a": {"t": [{**rows[0], "note": "no"}, *rows[1:]]}}
    async with console(Sample(tmp_path, gold, outputs, '[fields.t]\nkey = ["k"]').config) as user:
        user.press("t")
        await user.shows("▌▸ t (3)")
        assert user.line("▌").split()[3] == "0.750"


async def test_the_next_step_leads_to_a_failing_clause_that_is_not_on_the_worst_field(tmp_path):
    toml = LENIENT + '[[gate.require]]\nfield = "name"\nmin = 1\n'
    async with console(invoices(tmp_path, toml).config) as user:
        await user.shows("▌total", "Press d to see what stops it from shipping: name.")


async def test_help_explains_the_terms_in_view_and_no_others(tmp_path):
    async with console(invoices(tmp_path).config, (160, 48)) as user:
        await user.shows("precision")
        user.press("?")
        await user.shows("Try other rules", "The share of given values")
        assert "kappa" not in user.text


async def test_comparisons_put_the_largest_regression_first(tmp_path):
    """`low` is the worst field, `one` drops furthest, and `many` loses the most cells."""
    gold = {str(n): {"low": "v", "many": "v", "one": None if n else "v"} for n in range(6)}
    old = {id: {**record, "low": "no"} for id, record in gold.items()}
    new = {**old, "0": {"low": "no", "many": "no", "one": "no"}, "1": {"low": "no", "many": "no"}}
    sample = Sample(tmp_path, gold, new, '[pipelines.old]\noutputs = "old.jsonl"')
    sample.set_outputs(old, "old")
    async with console(sample.config) as user:
        user.press("C")
        await user.shows("▌many")
        assert [row.name for row in user.screen.fields.rows] == ["many", "one", "low"]
        user.press("enter")
        await user.shows("▌overall")
        assert [row.field for row in user.screen.fields.rows] == ["", "many", "one", "low"]
        user.press("escape", "x")
        await user.shows("▌low")


async def test_distribution_and_cross_tab_open_their_cells(tmp_path):
    async with console(invoices(tmp_path).config) as user:
        user.press("S")
        await user.shows("Items by stratum")
        assert user.line("vendor y").split()[2:4] == ["2", "50%"]
        user.press("x")
        await user.shows("vendor × scan")
        user.press("j", "enter")
        await user.sees("d")
        assert {line.id for line in user.screen.lines.rows} == {"d"}


async def test_a_clause_opens_the_cells_of_its_worst_stratum(tmp_path):
    async with console(invoices(tmp_path, LENIENT + 'each = "vendor"').config) as user:
        user.press("d")
        await user.shows("Veto test", "At risk: Paid wrongly.")
        user.press("enter")
        await user.sees("a")
        assert [(line.id, line.field) for line in user.screen.lines.rows] == [
            ("a", "total"),
            ("b", "total"),
        ]


async def test_palette_runs_an_action_by_its_title(tmp_path):
    async with console(invoices(tmp_path).config) as user:
        user.press(":")
        await user.shows("Filter fields by name")
        user.press(*"cross-tabs")
        await user.until(lambda: "Filter fields" not in user.text and "Show distrib" in user.text)
        user.press("enter")
        await user.shows("Items by stratum")


async def test_a_pane_that_has_no_room_takes_no_keys(tmp_path):
    async with console(invoices(tmp_path).config) as user:
        user.press("tab")
        await user.shows("▏total")
        await user.pilot.resize_terminal(40, 10)
        await user.shows("▌total")
        user.press("tab", "enter")
        await user.shows("1/4 a total")


async def test_frozen_outputs_with_no_failure_have_nothing_to_run_and_none_to_review(tmp_path):
    async with console(invoices(tmp_path).config) as user:
        user.press("F", "r")
        await user.shows("nothing to run")
        assert "start" not in user.text and user.notices == "No item has failed."


@pytest.mark.parametrize("size", [(40, 10), (12, 4)])
async def test_every_screen_survives_a_tiny_window(tmp_path, size):
    async with console(invoices(tmp_path).config, size) as user:
        for key in ("d", "S", "r", "?", "enter"):
            user.press(key)
            await user.until(lambda: len(user.app.screen_stack) == 2 and user.text.strip())
            user.press("j", "G", "tab", "pagedown", "tab", "tab", "escape", "escape")
            await user.until(lambda: len(user.app.screen_stack) == 1)
        await user.shows("NO-SHIP")
