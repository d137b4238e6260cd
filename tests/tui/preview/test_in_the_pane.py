"""Sharp pages in the real console, by the bytes that it sends."""

import re

import pytest

from parseval_tui.store.store import Store, store_folder
from tests.projects import write_lines
from tests.tui.pdfs import write_pdf
from tests.tui.terminal import Terminal

SIXEL = re.compile(rb'\x1b\[(\d+);(\d+)H\x1bP0;1q"1;1;(\d+);(\d+)')


@pytest.fixture
def arguments(tmp_path):
    for id in "ab":
        write_pdf(tmp_path / "pdfs" / f"{id}.pdf", f"Total 10 {id}", scanned=True)
    write_lines(tmp_path / "gold.jsonl", [{"id": id, "gold": {"total": "10"}} for id in "ab"])
    write_lines(tmp_path / "out.jsonl", [{"id": id, "output": {"total": "11"}} for id in "ab"])
    (tmp_path / "gates.toml").write_text(
        '[dataset]\npath = "gold.jsonl"\nfiles = "pdfs"\n[fields.total]\ntier = "gate"\n'
        '[pipelines.p]\noutputs = "out.jsonl"\n'
    )
    return "-m", "parseval_tui", "--config", tmp_path / "gates.toml"


def test_a_late_reply_sharpens_the_page_and_is_no_key(arguments, tmp_path):
    with Terminal(*arguments, answers=False, PATH="") as terminal:
        terminal.shows("NO-SHIP")
        terminal.send("\r")
        terminal.shows("a.pdf · page 1 of 1 · image")
        assert not SIXEL.search(terminal.received)
        for piece in ("\x1b[6;20;", "10t\x1b]11;rgb:af", "af/afaf/afaf\x07\x1b", "[?62;", "4c"):
            terminal.send(piece)
            while terminal.read(0.25):
                continue
        terminal.until(lambda: SIXEL.search(terminal.received))
        row, column, width, height = map(int, SIXEL.search(terminal.received).groups())
        assert column - 1 + width / 10 <= 80 and 1 < row - 1 + height / 20 <= 22
        assert "a.pdf" in terminal.line(22)
        assert terminal.quit() == 0
    with Store.read(store_folder(tmp_path)) as store:
        assert store.verdicts() == []


def test_kittys_picture_is_there_only_while_its_page_is(arguments):
    with Terminal(*arguments, TERM="xterm-kitty", PATH="") as terminal:

        def until(commands):
            terminal.until(lambda: b"".join(re.findall(rb"_Ga=(.)", terminal.received)) == commands)

        terminal.shows("NO-SHIP")
        steps = {"\r": b"T", "j": b"dT", "?": b"d", "\x1b": b"T", "i": b"d", "i ": b"T"}
        expected = b""
        for key, commands in steps.items():
            terminal.send(key[0])
            until(expected := expected + commands)
        assert terminal.quit() == 0
        assert b"_Ga=d" in terminal.process.before
