"""OmniDocBench's JSON, whose pages are items as they stand."""

from collections.abc import Sequence
from pathlib import Path

from parseval_tui.datasets.document_files import DocumentFinder
from parseval_tui.datasets.entries import Entry
from parseval_tui.datasets.folders import stem
from parseval_tui.model import Item


def is_annotated(entries: Sequence[Entry]) -> bool:
    first = entries[0].data if entries else None
    return isinstance(first, dict) and "layout_dets" in first and "page_info" in first


def annotated_items(entries: Sequence[Entry], folder: Path, files: Path | None) -> list[Item]:
    finder = DocumentFinder(folder, files or folder / "images")
    return [_item(entry, finder) for entry in entries]


def _item(entry: Entry, finder: DocumentFinder) -> Item:
    info = entry.data.get("page_info")
    image = info.get("image_path") if isinstance(info, dict) else None
    if not (isinstance(image, str) and image and isinstance(entry.data.get("layout_dets"), list)):
        raise entry.error(
            "this is not a page of OmniDocBench",
            'Each needs a list "layout_dets" and a "page_info" with an "image_path".',
        )
    id = stem(image.replace("\\", "/"))
    attributes = info.get("page_attribute")
    meta = attributes if isinstance(attributes, dict) else {}
    # `page_no` is the page of a PDF that the image was taken from, not a page of the image.
    return Item(id, entry.data, finder.by_id(id)[0], None, meta, {}, entry.source, entry.line)
