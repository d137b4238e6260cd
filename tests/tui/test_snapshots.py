"""Whole screens as text. To change them, run with UPDATE_SNAPSHOTS=1 and read the diff."""

import os
from pathlib import Path

import pytest
from textual.color import Color

from tests.tui.driving import console

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path))


def styled(user):
    """Each line with a map of what stands out in it without colour: reversed, or underlined."""
    lines = []
    for strip in user.strips:
        marks = "".join(
            ("#" if s.style.reverse else "_" if s.style.underline else " ") * s.cell_length
            for s in strip
        )
        lines += [strip.text.rstrip(), *([marks.rstrip()] if marks.strip() else [])]
    return "\n".join(lines) + "\n"


async def matches(user, name):
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    await user.settles()
    if os.getenv("UPDATE_SNAPSHOTS"):
        await user.pilot.pause(2)
        path.write_text(styled(user), encoding="utf-8")
    expected = path.read_text(encoding="utf-8")
    try:
        await user.until(lambda: styled(user) == expected, patience_s=10)
    except AssertionError:
        assert styled(user) == expected


async def opens(user, id):
    user.press("enter")
    await user.sees(id)
    await user.until(lambda: user.screen.preview.frame and user.screen.preview.is_current)


def words(user):
    return [s for strip in user.strips for s in strip if any(map(str.isalnum, s.text))]


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_the_demo(size):
    async with console(ROOT / "gates.toml", size, process=True) as user:
        await matches(user, "scoreboard-{}x{}".format(*size))
        await opens(user, "falkenried-02")
        await matches(user, "review-{}x{}".format(*size))


async def test_the_light_theme_is_dark_on_light():
    async with console(ROOT / "data" / "pages" / "gates.toml") as user:
        user.app.theme = "textual-light"
        user.press("/", *"text", "enter")
        await opens(user, "manual-1")
        await matches(user, "page-light")
        for word in words(user):
            ink, paper = map(Color.from_rich_color, (word.style.color, word.style.bgcolor))
            assert paper.brightness - ink.brightness > 0.25, word


async def test_without_colour_every_signal_remains(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with console(ROOT / "gates.toml") as user:
        user.press("/", *"steps", "enter")
        await opens(user, "brumelle-06")
        await matches(user, "list-no-colour")
        colours = {c for word in words(user) for c in (word.style.color, word.style.bgcolor) if c}
        assert all(c.is_default or len(set(c.get_truecolor())) == 1 for c in colours)
