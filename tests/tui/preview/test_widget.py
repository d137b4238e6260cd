import asyncio
import getpass
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from textual.app import App

from parseval_tui.pages.marks import MARK_COLOURS
from parseval_tui.pages.target import Target
from tests.pages.samples import INVOICE, needs_tesseract, pixels, write_pdf, write_scan
from tests.tui.preview.panes import OwnPreview


class Host(App):
    def compose(self):
        self.preview = OwnPreview()
        yield self.preview

    def lines(self):
        return [self.preview.render_line(y) for y in range(self.preview.size.height)]

    def text(self):
        return "\n".join(line.text for line in self.lines())

    async def until(self, condition=lambda: True):
        async with asyncio.timeout(90):
            while not (self.preview.is_current and condition()):
                await asyncio.sleep(0.005)


@pytest.fixture
def invoice(tmp_path):
    return Target(write_pdf(tmp_path / "[b]a.pdf", INVOICE, []), None, "Hinge", "Cabinet")


async def test_values_differ_without_colour_and_keys_add_up(invoice):
    async with (app := Host()).run_test(size=(80, 12)):
        app.preview.show(invoice)
        await app.until()
        styles = {segment.text: segment.style for line in app.lines() for segment in line}
        assert styles["Hinge"].reverse and not styles["Hinge"].underline
        assert styles["Cabinet"].underline and not styles["Cabinet"].reverse
        assert "[b]a.pdf · page 1 of 2 · text" in app.text()

        app.preview.action_toggle_view()
        await app.until()
        before = app.preview.frame.zoom
        for _ in range(3):
            app.preview.action_zoom_in()
            await asyncio.sleep(0)
        app.preview.show(invoice)
        await app.until()
        assert app.preview.frame.zoom == pytest.approx(before * 1.4**3)
        assert "▀" in app.text()


async def test_page_is_never_left_beside_another_items_values(invoice, tmp_path):
    other = Target(write_pdf(tmp_path / "b.pdf", [(50, 50, "Contoso")]))
    async with (app := Host()).run_test(size=(80, 12)):
        app.preview.show(invoice)
        await app.until()
        app.preview.action_pan(0, 1)
        await asyncio.sleep(0)
        app.preview.show(other)
        while not app.preview.is_current:
            assert "Hinge" not in app.text()
            await asyncio.sleep(0)
        assert "Contoso" in app.text()

        app.preview.prefetch(invoice)
        await app.until(lambda: app.preview._session._ready)
        app.preview.show(invoice)
        assert "Hinge" in app.text()


async def test_errors_are_said_in_the_pane_and_review_goes_on(invoice, tmp_path):
    async with (app := Host()).run_test(size=(80, 12)):
        for file, said in [(tmp_path / "gone.pdf", "file is missing"), (None, "no document")]:
            app.preview.show(Target(file))
            app.preview.action_zoom_in()
            await app.until()
            assert said in app.text()
        process = app.preview._session.drawer._process
        process.kill()
        process.wait()
        app.preview.show(invoice)
        await app.until()
        assert "Hinge" in app.text()
        process = app.preview._session.drawer._process
    assert process.returncode is not None


@needs_tesseract
async def test_scan_shows_before_ocr_and_then_moves_to_the_value(tmp_path):
    async with (app := Host()).run_test(size=(80, 12)):
        app.preview.show(Target(write_scan(tmp_path / "a.png"), None, "1234.5", type="money"))
        await app.until()
        assert (app.preview.frame.view.mode, app.preview.frame.ocr) == ("image", "wanted")
        await app.until(lambda: app.preview.frame.ocr == "done")
        assert app.lines()[0].text.split() == ["OCR:", "Total", "$1,234.50"]
        app.preview.action_toggle_view()
        await app.until()
        assert "Cabinet" in app.text() and "text · OCR" in app.text()


async def test_open_over_ssh_copies_the_command_for_the_marked_page(invoice, tmp_path, monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "127.0.0.1 50000 127.0.0.1 2222")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    async with (app := Host()).run_test(size=(80, 12)):
        app.preview.show(invoice)
        await app.until()
        app.preview.action_open()
        await app.until(lambda: app.clipboard)
    *command, remote, here = shlex.split(app.clipboard)
    login, path = remote.split(":")
    assert (command, login, here) == (["scp", "-P", "2222"], f"{getpass.getuser()}@127.0.0.1", ".")
    assert bytes(MARK_COLOURS["gold"]) in pixels(Path(path).read_bytes()).samples


def test_console_process_loads_neither_pymupdf_nor_term_image():
    script = "import sys, parseval_tui.tui.preview.widget; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "textual" in loaded and not {"pymupdf", "term_image"} & set(loaded)
