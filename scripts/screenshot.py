"""Writes docs/console.svg: the demo's scoreboard above the review of its first wrong total.

python scripts/screenshot.py
"""

import asyncio
import io
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from rich.console import Console as Recorder
from rich.segment import Segment, Segments

from parseval_tui.tui.app import Console
from parseval_tui.tui.backend.channel import Channel
from parseval_tui.tui.screens.review import ReviewScreen

ROOT = Path(__file__).resolve().parents[1]
WIDTH, HEIGHT = 100, 24


async def until(holds: Callable[[], object]) -> None:
    async with asyncio.timeout(120):
        while not holds():
            await asyncio.sleep(0.05)


def painted(app: Console) -> list[Segment]:
    strips = app.screen._compositor.render_strips()
    return [segment for strip in strips for segment in (*strip, Segment.line())]


async def screens() -> list[Segment]:
    with closing(Channel(ROOT / "gates.toml")) as channel:
        app = Console(channel, "candidate")
        async with app.run_test(size=(WIDTH, HEIGHT)) as pilot:
            await until(lambda: app.live.decision and app.live.is_settled)
            await pilot.pause()
            scoreboard = painted(app)
            await pilot.press("enter")
            await until(lambda: isinstance(app.screen, ReviewScreen) and app.screen.preview.frame)
            await pilot.pause()
            return [*scoreboard, Segment.line(), *painted(app)]


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as store:
        os.environ["PARSEVAL_STORE"] = store
        segments = asyncio.run(screens())
    recorder = Recorder(width=WIDTH, record=True, file=io.StringIO(), color_system="truecolor")
    recorder.print(Segments(segments))
    svg = recorder.export_svg(title="parseval-tui", unique_id="console")
    # The picture should load nothing from elsewhere.
    svg = re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    svg = svg.replace("Fira Code,", '"DejaVu Sans Mono", Menlo, Consolas,')
    (ROOT / "docs" / "console.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
