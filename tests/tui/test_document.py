from tests.tui.driving import console, given, invoices


async def test_items_come_worst_first_and_open_with_all_their_fields(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("i")
        await user.shows("Items, worst first", "4 items")
        assert [row.id for row in user.screen.table.rows] == list("abcd")
        assert user.line("▌a").endswith("total, name")

        user.press("j", "enter")
        await user.sees("b")
        await user.shows("2/4 b", "✓ name  Acme", "▌✗ total 11")
        user.press("a")
        await user.shows("accepted")
        user.press("]")
        await user.sees("c")
        user.press("x")
        await user.shows("rejected")
        assert given(sample) == [("b", "total", "accept"), ("c", "total", "reject")]

        user.press("escape", "/", "d", "enter", "enter")
        await user.shows("1/1 d")
