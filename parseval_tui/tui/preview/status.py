"""The line under the page."""

from rich.cells import cell_len, set_cell_size

from parseval_tui.textio import visible
from parseval_tui.tui.preview.frames import Frame, Run

_OCR = {"": "", "done": "OCR", "wanted": "OCR…", "unavailable": "no Tesseract"}
_SHORTEST_NAME = 8


def status_line(name: str, frame: Frame, width: int, ocr_failed: bool = False) -> list[Run]:
    """File, page and view on the left; on the right, a legend that says where each value is."""
    view = "text" if frame.view.mode == "text" else f"image {frame.zoom:.1f}×"
    ocr = "OCR failed" if ocr_failed and frame.ocr == "wanted" else _OCR[frame.ocr]
    for brief in (False, True):
        page = f"{frame.view.page}/{frame.pages}"
        page = page if brief else f"page {frame.view.page} of {frame.pages}"
        facts = "".join(f" · {fact}" for fact in (page, view, ocr) if fact)
        legend: list[Run] = []
        for finding in frame.findings:
            side = finding.side[0].upper() if brief else finding.side
            legend += [(" ", ""), (side, finding.side), (f" {finding.note} ".rstrip() + " ", "")]
        room = width - 1 - cell_len(facts) - sum(cell_len(text) for text, _ in legend)
        if room >= min(cell_len(name), _SHORTEST_NAME):
            break
    name = visible(name)
    if cell_len(name) > room:
        name = set_cell_size(name, max(room - 1, 0)) + "…"
    return [(f" {name}{facts}" + " " * (room - cell_len(name)), ""), *legend]
