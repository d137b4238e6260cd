import os
import random
import re
import sys
from base64 import b64decode

import pexpect
import pytest

from parseval_tui.errors import InputError
from parseval_tui.pages.raster import Raster
from parseval_tui.tui.preview import graphics, protocols
from parseval_tui.tui.preview.graphics import detect_graphics
from tests.pages.samples import INVOICE, pixels, write_pdf

NOISE = Raster(60, 40, random.Random(1).randbytes(60 * 40 * 3))


@pytest.mark.parametrize(
    ("environment", "protocol"),
    [
        ({"TERM": "xterm-kitty"}, "kitty"),
        ({"TERM": "xterm-256color", "LC_TERMINAL": "iTerm2"}, "iterm2"),
        ({"TERM": "xterm-256color"}, "unknown"),
        ({"TERM": "tmux-256color", "LC_TERMINAL": "iTerm2"}, "none"),
        ({"TERM": "xterm-kitty", "PARSEVAL_GRAPHICS": "Sixel"}, "sixel"),
        ({"TERM": "xterm-kitty", "PARSEVAL_GRAPHICS": "none"}, "none"),
    ],
)
def test_detection_from_the_environment(environment, protocol):
    assert detect_graphics(environment).protocol == protocol


@pytest.mark.parametrize(
    ("answer", "protocol"),
    [
        ("xterm-kitty kitty(0.35)|RGB,title|on", "kitty"),
        ("xterm-kitty kitty(0.35)|RGB,title|off", "none"),
        ("xterm XTerm(379)|sixel,title|off", "unknown"),
        ("xterm XTerm(379)|title|on", "none"),
        ("", "none"),
    ],
)
def test_in_tmux_only_the_attached_terminal_counts(monkeypatch, answer, protocol):
    monkeypatch.setattr(graphics, "ask_tmux", lambda *_: answer)
    assert detect_graphics({"TMUX": "x", "LC_TERMINAL": "iTerm2"}).protocol == protocol


def test_misspelt_override_is_refused():
    with pytest.raises(InputError, match='Did you mean "iterm2"'):
        detect_graphics({"PARSEVAL_GRAPHICS": "iterm"})


def test_kitty_chunks_ask_for_no_reply_and_rebuild_the_picture():
    chunks = re.findall(rb"\x1b_G[^;]*q=2,m=(\d);([^\x1b]{1,4096})\x1b\\", protocols.kitty(NOISE))
    assert [more for more, _ in chunks] == [b"1", b"1", b"0"]
    assert pixels(b64decode(b"".join(data for _, data in chunks))).samples == NOISE.samples


def test_iterm2_carries_the_picture_and_its_size():
    sequence = protocols.iterm2(NOISE)
    size, data = re.match(rb"\x1b]1337;File=inline=1;size=(\d+);.*:(.*)\x07", sequence).groups()
    assert len(b64decode(data)) == int(size)
    assert pixels(b64decode(data)).samples == NOISE.samples


def test_sixel_of_a_black_line_over_a_red_one():
    # Row 0 is bit 1, so "?" + 1; row 1 is bit 2.
    assert protocols.sixel(Raster(5, 2, bytes(15) + b"\xff\0\0" * 5)) == (
        b'\x1bP0;1q"1;1;5;2#0;2;0;0;0#1;2;100;0;0#0!5@$#1!5A\x1b\\\n'
    )


CONSOLE = """
import pathlib, sys
from textual.app import App
from parseval_tui.pages.target import Target
from tests.tui.preview.panes import OwnPreview

class Console(App):
    keys = ""
    def compose(self):
        yield OwnPreview()
    def on_mount(self):
        self.query_one(OwnPreview).show(Target(pathlib.Path(sys.argv[1]), gold="Hinge"))
    def on_key(self, event):
        self.keys += event.key
        if event.key == "S":
            self.query_one(OwnPreview).action_sharp()
        if event.key == "Q":
            self.exit(self.keys)

print(f"keys=<{Console().run()}>")
"""
ASKED, SIXEL_TERMINAL = "\x1b[c", "\x1b[?62;4;22c"


@pytest.fixture
def console(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", INVOICE)
    environment = {"TERM": "xterm-256color", "PYTHONPATH": os.pathsep.join(sys.path)}
    arguments = ["-c", CONSOLE, str(path)]
    with pexpect.spawn(sys.executable, arguments, env=environment, timeout=60) as child:
        child.expect("Hinge")
        child.send("S")
        child.expect_exact(ASKED)
        yield child


def keys_seen(console):
    console.expect("Hinge")
    console.send("Q")
    console.expect("keys=<(.*)>")
    return console.match[1]


def test_sharp_view_follows_keys_and_no_reply_becomes_one(console):
    console.send(SIXEL_TERMINAL)
    console.expect_exact(ASKED)
    console.send("\x1b[6;20;10t\x1b[?2;0;700;1000S" + SIXEL_TERMINAL)
    console.expect_exact('\x1bP0;1q"1;1;700;456')
    console.send("\x1b]11;rgb:ffff/0000/0000\x07+")
    console.expect_exact("\x1bP0;1q")
    console.send("x")
    assert keys_seen(console) == b"SQ"


def test_late_reply_does_not_become_keys(console):
    console.expect("does not answer")
    console.send("\x1b_Gi=31;OK\x1b\\" + SIXEL_TERMINAL + "\r")
    assert keys_seen(console) == b"SQ"
