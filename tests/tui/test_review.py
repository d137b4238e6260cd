import os
import signal

from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.screens.saving import IDLE_AFTER_S, Attention
from tests.projects import Sample
from tests.tui.driving import console, given, invoices, stored


async def test_verdicts_are_on_disk_before_the_next_cell_and_change_the_gate(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("enter")
        for done, (id, key) in enumerate(zip("abc", "afa", strict=True)):
            await user.sees(id)
            assert len(given(sample)) == done
            user.press(key)
        await user.shows("✓ SHIP")
        assert given(sample) == [(id, "total", "accept") for id in "abc"]
        assert all(verdict.seconds is not None for verdict in stored(sample))
        assert sample.gate().code == 0

        user.press("u")
        await user.sees("c")
        await user.shows("✗ NO-SHIP", "▌✗ c")
        assert sample.gate().code == 1


async def test_keys_typed_ahead_never_judge_an_unseen_cell_and_say_so(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("enter")
        await user.sees("a")
        user.press("a", "a", "j", "a", "q")
        await user.shows("NOT SAVED", "2 verdict keys came before")
        assert given(sample) == [("a", "total", "accept")]

        await user.sees("c")
        user.press("x")
        await user.sees("d")
        assert given(sample)[1:] == [("c", "total", "reject")]
        await user.until(lambda: "NOT SAVED" not in user.text)


async def test_remarks_typed_ahead_go_to_no_unseen_cell_and_act_as_no_keys(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("enter")
        await user.sees("a")
        await user.until(lambda: user.screen.known.current(("b", "total")))
        user.press("x", "C", "ctrl+u", *"12 fax", "enter")
        await user.shows("NOT SAVED", "no cell on the screen", "▌✗ b")
        assert given(sample) == [("a", "total", "reject")]


async def test_the_palette_judges_only_a_cell_that_was_seen_before_it_opened(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("enter")
        await user.sees("a")
        user.press(*[":", *"accept", "enter"] * 2)
        await user.shows("NOT SAVED", "▌✗ b")
        assert given(sample) == [("a", "total", "accept")]


async def test_a_slow_write_holds_the_cell_and_outlasts_the_console(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config, process=True) as user:
        user.press("enter")
        await user.sees("a")
        os.kill(user.channel.worker.pid, signal.SIGSTOP)
        user.press("a")
        await user.shows("Saving the verdict")
        assert user.screen.cell.id == "a"
        user.press("ctrl+c")
        os.kill(user.channel.worker.pid, signal.SIGCONT)
    assert given(sample) == [("a", "total", "accept")]


async def test_an_unwritable_store_is_a_notice_and_a_verdict_fails_loudly(tmp_path):
    sample = invoices(tmp_path)
    # A file in the folder's place reads as no store, and cannot be made into one, even by root.
    (tmp_path / ".parseval").touch()
    async with console(sample.config) as user:
        await user.until(lambda: "not copied into the store" in user.notices)
        user.press("enter")
        await user.sees("a")
        user.press("a", "j", "q")
        await user.shows("NOT SAVED", "▌✗ a")

        (tmp_path / ".parseval").unlink()
        user.press("a")
        await user.sees("b")
        assert given(sample) == [("a", "total", "accept")]


async def test_the_list_keeps_its_order_when_others_judge_and_outputs_change(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("enter", "v")
        await user.shows("wrong total", "1/3")
        assert sample.cli("verdict", "a", "total", "accept").code == 0
        await user.shows("▌✓ a")
        sample.set_outputs({id: {"total": "12", "name": "Acme"} for id in "abcd"})
        await user.shows("1/4", "output  12")
        assert [line.id for line in user.screen.lines.rows] == list("abcd")


async def test_search_takes_verdict_letters_as_text(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("j", "enter")
        await user.sees("a")
        user.press("/", *"acne", "enter")
        await user.shows("“acne”", "1/1")
        assert given(sample) == []
        user.press("/", "x", "enter")
        await user.shows("No cell matches", "v filter  esc back")


async def test_one_wrong_cell_of_a_row_is_flipped_on_its_own(tmp_path):
    def rows(*entries):
        return {"a": {"items": [{"sku": sku, "qty": qty, "price": p} for sku, qty, p in entries]}}

    gold = rows(("A", 1, 5), ("B", 2, 6), ("C", 3, 7))
    output = rows(("A", 9, 8), ("B", 2, 6), ("B", 2, 6), ("D", 4, 4))
    sample = Sample(tmp_path, gold, output, '[fields.items]\ntype = "rows"\nkey = ["sku"]')
    async with console(sample.config) as user:
        await user.screen.review(CellQueue("rows", "p", ("items",)))
        await user.shows("missed", "invented", "duplicate")
        user.press("enter")
        await user.shows("▌    ✗ qty")
        user.screen.add_class("-only-page")
        await user.sees("a")
        user.press("f")  # The next part must come into view, or a verdict on it would be blind.
        await user.shows("✓ qty", "▌    ✗ price")
        assert [(v.field, v.part, v.action) for v in stored(sample)] == [
            ("items.qty", "A", "accept")
        ]


async def test_verdicts_in_a_long_table_show_on_their_rows_and_leave_the_others(tmp_path):
    gold = [{"sku": f"s/{n}", "qty": n} for n in range(250)]
    output = [{**row, "qty": -1} if row["qty"] < 3 else row for row in gold]
    rules = '[fields.items]\ntype = "rows"\nkey = ["sku"]'
    sample = Sample(tmp_path, {"a": {"items": gold}}, {"a": {"items": output}}, rules)
    async with console(sample.config) as user:
        await user.screen.review(CellQueue("rows", "p", ("items",)))
        await user.sees("a")
        user.press("enter")
        for done in (1, 2):
            await user.shows("▌    ✗ qty")
            await user.sees("a")
            user.press("a")
            await user.until(lambda n=done: user.screen.cell.parts[n - 1].verdict == "right")
        verdicts = [row.verdict for row in user.screen.cell.parts]
        assert verdicts == ["right", "right", "wrong"] + ["right"] * 247
        assert [verdict.part for verdict in stored(sample)] == ["s/0", "s/1"]


async def test_a_queue_of_given_cells_keeps_their_order(tmp_path):
    cells = (("d", "name"), ("a", "total"), ("b", "name"))
    async with console(invoices(tmp_path).config) as user:
        await user.screen.review(CellQueue("picked", "p", cells=cells))
        await user.sees("d")
        assert tuple((line.id, line.field) for line in user.screen.lines.rows) == cells


async def test_markup_and_escape_sequences_are_shown_as_text(tmp_path):
    id, name = "[b]i[/]\x1b[2J", "[red]f[/x]"
    gold, output = {id: {name: "[bold]g[/bold]"}}, {id: {name: "\x1b]0;t\x07[/]"}}
    sample = Sample(tmp_path, gold, output, meta={id: {"k": "[/s]"}}, dataset='strata = ["k"]')
    async with console(sample.config, (160, 48)) as user:
        await user.shows(name, "k [/s]")
        user.press("enter")
        await user.shows("[b]i[/]␛[2J", "[bold]g[/bold]", "␛]0;t␇[/]")
        assert "\x1b" not in user.text
        user.press("R")
        await user.shows("Output", "p: [b]i[/]␛[2J")


async def test_remapped_keys_act_and_show_in_the_help(tmp_path):
    sample = invoices(tmp_path, '[keys]\naccept = "x"\nreject = "a f2"')
    async with console(sample.config) as user:
        user.press("enter")
        await user.sees("a")
        user.press("x")
        await user.sees("b")
        assert given(sample) == [("a", "total", "accept")]
        user.press("?")
        await user.shows("Keys of the review screen")
        assert user.line("Reject").split()[:2] == ["a", "f2"]


def test_a_long_pause_counts_only_up_to_the_idle_limit():
    attention = Attention()
    attention.start_clock(100)
    attention.seconds(105)
    attention.seconds(4000)
    assert attention.seconds(4002) == 5 + IDLE_AFTER_S + 2
