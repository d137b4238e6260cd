from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.style import Style

from parseval_tui.model import Evidence
from parseval_tui.pages.raster import Raster
from parseval_tui.pages.target import Target
from parseval_tui.tui.preview.frames import Draw, Move
from parseval_tui.tui.preview.painting import as_blocks, as_dots, own_blocks
from parseval_tui.tui.preview.viewer import draw
from parseval_tui.tui.preview.widget import status_line
from tests.pages.samples import INVOICE, write_pdf, write_scan

LONG = [(50, 20 + 12 * n, f"line{n}") for n in range(60)]


def drawn(target, *moves, size=(80, 11), medium="blocks"):
    return draw(Draw(target, size, medium, target.file.parent / "ocr", moves=moves))


def text(frame):
    return ["".join(text for text, _ in line).rstrip() for line in frame.lines]


def marked(frame):
    runs = (run for line in frame.lines for run in line)
    return {look: text for text, look in runs if look in ("gold", "output", "both")}


def notes(frame):
    return {sighting.side: sighting.note for sighting in frame.sightings}


def test_opens_as_text_on_the_page_of_both_values(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", LONG, INVOICE)
    frame = drawn(Target(path, None, "1234.5", "1124.5", "money"))
    assert (frame.view.page, frame.pages, frame.view.mode) == (2, 2, "text")
    assert marked(frame) == {"gold": "$1,234.50", "output": "1,124.50"}
    assert [line.split()[:2] for line in text(frame) if line[:1].strip()] == [
        ["O", "Cabinet"],
        ["G", "Total"],
    ]


def test_recentre_goes_from_one_value_to_the_other(tmp_path):
    target = Target(write_pdf(tmp_path / "a.pdf", LONG), None, "line50", "line3")
    first, second, third = (drawn(target, *[Move("recentre")] * n) for n in range(3))
    assert (marked(first), notes(first)) == ({"gold": "line50"}, {"gold": "", "output": "↑"})
    assert (marked(second), notes(second)) == ({"output": "line3"}, {"gold": "↓", "output": ""})
    assert third == first


def test_says_what_is_on_another_page_or_nowhere(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", LONG, INVOICE)
    assert notes(drawn(Target(path, None, "line1", "Hinge")))["output"] == "p.2"
    assert notes(drawn(Target(path, None, None, "Zebra"))) == {"output": "not found"}


def test_panning_and_turning_stop_at_the_ends(tmp_path):
    target = Target(write_pdf(tmp_path / "a.pdf", INVOICE, LONG))
    frame = drawn(target, *[Move("turn", 1)] * 3, *[Move("pan", 1)] * 50, Move("pan", -1))
    assert (frame.view.page, text(frame)[-1].strip()) == (2, "line56")


def test_figure_cut_by_the_edge_ends_in_an_ellipsis(tmp_path):
    target = Target(write_pdf(tmp_path / "a.pdf", [(50, 50, "1234567890")]))
    assert text(drawn(target, size=(9, 3))) == ["   12345…"]
    assert text(drawn(target, Move("pan", across=9), size=(9, 3))) == ["   …67890"]


def test_zooming_out_ends_at_the_whole_page(tmp_path):
    target = Target(write_pdf(tmp_path / "a.pdf", INVOICE, size=(14400, 14400)), None, "Hinge")
    frame = drawn(target, *[Move("zoom", -1)] * 40)
    assert (frame.view.mode, frame.zoom, len(frame.lines)) == ("image", 1, 11)


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_rotated_page_is_drawn_as_the_upright_one_is(tmp_path, rotation):
    def dots(name, rotation):
        # An odd number of letters would centre on half a dot, which rounds either way.
        page = [(50, 220, "Hinges"), (300, 220, "55.00")]
        target = Target(write_pdf(tmp_path / name, page, rotation=rotation), None, "Hinges")
        lines = text(drawn(target, Move("toggle"), medium="dots"))[1:]
        return {(x, y) for y, line in enumerate(lines) for x, c in enumerate(line) if c != " "}

    upright, turned = dots("a.pdf", 0), dots("b.pdf", rotation)
    assert len(upright & turned) > 0.85 * len(upright | turned)


def test_scan_opens_on_its_evidence_without_ocr(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    evidence = Evidence(box=(1125, 1728, 1240, 1755))
    frame = drawn(Target(write_scan(tmp_path / "a.png"), gold="1234.5", gold_evidence=evidence))
    assert (frame.view.mode, frame.ocr, notes(frame)) == ("image", "unavailable", {"gold": "cited"})
    looks = " ".join(look for line in frame.lines for _, look in line)
    assert "#e69100" in looks and "#000000" in looks


def test_fallback_draws_what_term_image_draws():
    pytest.importorskip("term_image", reason="term-image does not install on this Python")

    def pixels(lines):
        runs = [(text, Style.parse(look)) for line in lines for text, look in line]
        return [
            ((style.color if char == "▀" else style.bgcolor).triplet, style.bgcolor.triplet)
            for text, style in runs
            for char in text
        ]

    raster = Raster(3, 4, bytes(9) + bytes(range(0, 243, 9)))
    assert pixels(own_blocks(raster)) == pixels(as_blocks(raster))
    assert pixels(own_blocks(raster))[1] == ((0, 0, 0), (27, 36, 45))


def test_dots_stand_for_ink():
    assert as_dots(Raster(2, 4, (bytes(3) + b"\xff" * 3) * 4)) == [[("⡇", "")]]


@pytest.mark.parametrize("width", [44, 60, 80, 160])
def test_status_gives_up_the_name_before_the_findings(tmp_path, width):
    frame = drawn(Target(write_pdf(tmp_path / "a.pdf", INVOICE), None, "Hinge", "Zebra"))
    runs = status_line("\x1b請求書" * 12, replace(frame, ocr="done"), width)
    line = "".join(text for text, _ in runs)
    assert cell_len(line) == width
    assert line.startswith(" ␛請") and "· OCR" in line and line.endswith("not found ")
