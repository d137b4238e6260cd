import random
import re
from base64 import b64decode

import pytest

from parseval_tui.errors import InputError
from parseval_tui.pages.marks import MARK_COLOURS, Mark, draw_marks
from parseval_tui.pages.raster import Raster
from parseval_tui.tui.preview import graphics, protocols
from parseval_tui.tui.preview.graphics import Graphics, answered, detect_graphics
from parseval_tui.tui.preview.shades import shaded
from tests.pages.samples import pixels

KEPT = [bytes(3), b"\xff" * 3, b"\xff\0\0", *map(bytes, MARK_COLOURS.values())]
NOISE = Raster(151, 100, b"".join(random.Random(1).choices(KEPT, k=151 * 100)))


def drawn(raster, protocol, in_tmux=False):
    return protocols.drawn(protocols.encoded(shaded(raster), protocol), protocol, (3, 2), in_tmux)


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
        ("xterm-kitty kitty(0.26.5)|RGB,title|on", "none"),
        ("xterm iTerm2 3.5|sixel,title|on", "unknown"),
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


def test_replies_settle_the_protocol_and_the_sizes():
    said = answered(Graphics("unknown"), "\x1b[6;20;10t\x1b[?2;0;700;1000S\x1b[?62;4;22c")
    assert (said.protocol, said.cell, said.most) == ("sixel", (10, 20), (700, 1000))
    assert answered(Graphics("unknown"), "\x1b[6;0;0t\x1b[?64;1;14;42c") == Graphics("unknown")


def test_kitty_chunks_ask_for_no_reply_and_rebuild_the_picture():
    chunks = re.findall(r"\x1b_G[^;]*m=(\d),q=2;([^\x1b]{1,4096})\x1b\\", drawn(NOISE, "kitty"))
    assert [more for more, _ in chunks] == ["1", "0"]
    assert pixels(b64decode("".join(data for _, data in chunks))).samples == NOISE.samples


def test_through_tmux_kitty_gets_a_placeholder_for_each_cell():
    passed, _, text = drawn(NOISE, "kitty", in_tmux=True).rpartition("\x1b\\")
    assert passed.startswith("\x1bPtmux;\x1b\x1b_Ga=T") and ",c=3,r=2,U=1," in passed
    assert f"[38;5;{re.search(r',i=([0-9]+)', passed)[1]}m" in text
    rows = re.findall("\U0010eeee([^\x1b]*)", text)
    assert rows == [f"{mark}\u0305" + "\U0010eeee" * 2 for mark in "\u0305\u030d"]


def test_iterm2_carries_the_picture_and_its_size():
    pattern = r"\x1b]1337;File=inline=1;size=(\d+);width=3;height=2:(.*)\x07"
    size, data = re.fullmatch(pattern, drawn(NOISE, "iterm2")).groups()
    assert len(b64decode(data)) == int(size)
    assert pixels(b64decode(data)).samples == NOISE.samples


def test_sixel_of_a_black_line_over_a_red_one():
    sixel = drawn(Raster(5, 2, bytes(15) + b"\xff\0\0" * 5), "sixel")
    assert sixel.startswith('\x1bP0;1q"1;1;5;2#0;2;0;0;0#')
    # Black is laid over both rows, "?" + 3, and red over the second, "?" + 2.
    assert sixel.endswith("#10;2;100;0;0#0!5B$#10!5A\x1b\\")


def test_a_photograph_takes_no_more_than_sixteen_colours():
    photograph = shaded(Raster(60, 40, random.Random(1).randbytes(60 * 40 * 3)))
    assert photograph.shades.max() < len(photograph.colours) <= 16


def test_candidates_are_told_apart_by_their_numbers():
    paper, box = Raster(80, 80, b"\xff" * 80 * 80 * 3), (0.4, 0.4, 0.6, 0.6)
    sides = "gold", "1", "3"
    assert len({draw_marks(paper, (0, 0, 1, 1), [Mark(box, side)], 2) for side in sides}) == 3
