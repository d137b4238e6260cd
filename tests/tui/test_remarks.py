import shlex
import sys

import pexpect

from parseval_tui.jsonio import loads
from parseval_tui.tui.backend.cells import CellQueue
from tests.projects import Sample
from tests.tui.driving import console, given, invoices, stored
from tests.tui.terminal import PATIENCE_S, Terminal


async def test_remarks_are_kept_shown_queued_counted_and_exported(tmp_path):
    sample = invoices(tmp_path)
    async with console(sample.config) as user:
        user.press("enter")
        await user.sees("a")
        user.press("n", *"ax[b]", "enter", "e", "1", "C", "ctrl+u", *"12", "enter")
        await user.shows("OCR error · “ax[b]”", "corrected to 12")
        user.press("p")
        await user.shows("pinned as a regression example")
        user.press("j")
        await user.sees("b")
        user.press("U")
        await user.shows("unresolved")
        user.press("u")
        await user.until(lambda: "unresolved" not in user.text)
        await user.sees("b")
        user.press("w")
        await user.shows("gold is wrong", "E export 7")
        actions = ["note", "note", "correct", "pin", "unresolved", "withdraw", "gold-wrong"]
        assert [action for _, _, action in given(sample)] == actions

        user.press("E", "ctrl+u", *"gates.toml", "enter")
        await user.until(lambda: "gates.toml" in user.notices)
        assert sample.gate().code == 1
        user.press("E", "enter")
        await user.until(
            lambda: "The verdicts are in" in user.notices and "export" not in user.text
        )
        assert len((tmp_path / "verdicts.jsonl").read_text().splitlines()) == 7

        user.press("escape", "f")
        await user.shows("Error categories")
        assert user.line("▌all").split()[1:4] == ["2", "1", "0.50"]
        assert user.line("OCR error").split()[2] == "1"
        user.press("escape", "Q")
        await user.shows("Pinned cells")
        assert user.line("Wrong cells").split()[-1] == "4"
        user.press("G", "k", "k", "enter")
        await user.sees("b")
        assert len(user.screen.lines.rows) == 1


async def test_a_correction_that_is_refused_is_opened_again_in_the_editor(tmp_path, monkeypatch):
    script = tmp_path / "editor.py"
    script.write_text(
        "import pathlib, sys\n"
        "draft = pathlib.Path(sys.argv[1])\n"
        "text = draft.read_text()\n"
        "draft.write_text(text + ']' if text.startswith('[\"z') else '[\"z\"')\n"
    )
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, str(script)]))
    sample = Sample(tmp_path, {"a": {"tags": ["x"]}}, {"a": {"tags": ["y"]}})
    async with console(sample.config) as user:
        await user.screen.review(CellQueue("tags", "p"))
        await user.sees("a")
        user.press("C")
        await user.shows("NOT SAVED", "must be JSON")
        user.press("C")
        await user.shows("corrected to")
    assert [loads(verdict.value) for verdict in stored(sample)] == [["z"]]


async def test_two_consoles_see_each_others_verdicts_and_notes(tmp_path, monkeypatch):
    sample = invoices(tmp_path)
    monkeypatch.setenv("PARSEVAL_AUTHOR", "ann")
    async with console(sample.config, process=True) as ann:
        ann.press("enter")
        await ann.sees("a")
        monkeypatch.setenv("PARSEVAL_AUTHOR", "bob")
        async with console(sample.config, process=True) as bob:
            bob.press("enter")
            await bob.sees("a")
            bob.press("n", *"blot", "enter", "x")
            await ann.shows("bob     rejected", "bob     “blot”")
            ann.press("a")
            await bob.sees("b")
            bob.press("k")
            await bob.shows("ann     accepted", "bob     rejected", "▌✗ a")


def test_a_note_and_the_quit_that_arrive_together_keep_the_note(tmp_path):
    sample = invoices(tmp_path)
    with Terminal("-m", "parseval_tui", "--config", sample.config) as terminal:
        terminal.shows("NO-SHIP")
        terminal.send("\r")
        terminal.shows("different amount")
        terminal.send("y")
        terminal.shows("Copied")  # By now the cell counts as seen.
        terminal.send("nbye\rq")
        terminal.process.expect(pexpect.EOF, PATIENCE_S)
    assert [verdict.note for verdict in stored(sample)] == ["bye"]
