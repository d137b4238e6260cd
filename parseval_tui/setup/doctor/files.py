"""Whether the items' documents are there and can be read, scans too."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

from parseval_tui.config.pipelines import BuiltinPipeline, CodePipeline, ModelPipeline, Pipeline
from parseval_tui.config.schema import Config
from parseval_tui.datasets.folders import DOCUMENT_SUFFIXES
from parseval_tui.documents import Documents
from parseval_tui.errors import ParsevalError
from parseval_tui.model import Dataset, Item
from parseval_tui.pages.ocr import missing_languages, ocr_available
from parseval_tui.pipelines.recipes import listed
from parseval_tui.setup.doctor.diagnosis import Diagnosis, Health
from parseval_tui.tasks.table import task_of
from parseval_tui.wording import plural

_MOST_OPENED = 500
_TOPIC = "files"
_OCR = "ocr"


def check_documents(config: Config, dataset: Dataset, documents: Documents) -> Iterator[Diagnosis]:
    """Scores need no document, so their absence is a fault only where something reads them."""
    readers = _readers(config, dataset)
    state: Health = "fault" if readers else "warning"
    cost = (
        f"They are needed by {listed(readers)}."
        if readers
        else "Scores do not need them, but no page is shown, and accepts made beside one lapse."
    )
    folder = config.dataset.files
    present = [item for item in dataset.items if item.file and item.file.is_file()]
    if folder is not None and not folder.is_dir():
        remedy = f"Put the documents there, or mend `files` under [dataset]. {cost}"
        error = config.error(f"the folder {folder} does not exist", remedy, "dataset", "files")
        yield Diagnosis.of_error(_TOPIC, error, "warning" if present else state)
    elif len(present) < len(dataset.items):
        found = {item.id for item in present}
        ids = [item.id for item in dataset.items if item.id not in found]
        verb = "has" if len(ids) == 1 else "have"
        text = f"{len(ids):,} of {plural(len(dataset.items), 'item')} {verb} no document"
        remedy = (
            f"Put each in {folder} as <id>.pdf or an image."
            if folder
            else 'Set `files` under [dataset], or give each item a "file" that exists.'
        )
        # Where only some are missing, a run goes on and counts those as failed.
        state = "warning" if present else state
        yield Diagnosis(_TOPIC, state, f"{text}: {listed(ids)}.", f"{remedy} {cost}")
    if present:
        yield _check_readable(present, documents)


def _readers(config: Config, dataset: Dataset) -> list[str]:
    names = [f'"{name}"' for name, pipeline in config.pipelines.items() if _reads(pipeline)]
    if config.judge and task_of(dataset).is_judged:
        names.append("[judge]")
    if config.features:
        names.append("[features]")
    return names


def _reads(pipeline: Pipeline) -> bool:
    if isinstance(pipeline, CodePipeline):
        return any("{file}" in argument for argument in pipeline.command)
    return isinstance(pipeline, BuiltinPipeline | ModelPipeline)


def _check_readable(items: list[Item], documents: Documents) -> Diagnosis:
    last_page: dict[Path, int] = {}
    for item in items:
        if item.file:
            last_page[item.file] = max(last_page.get(item.file, 1), item.page or 1)
    shown = [file for file in last_page if file.suffix.lower() in DOCUMENT_SUFFIXES]
    opened = shown[:: ceil(len(shown) / _MOST_OPENED) or 1]
    troubles = [text for file in opened if (text := _trouble(file, last_page[file], documents))]
    of_all = plural(len(last_page), "document")
    if troubles:
        text = f"{len(troubles):,} of {of_all} cannot be read. {' '.join(troubles[:3])}"
        return Diagnosis(_TOPIC, "warning", text, "Replace each, or mend its item's file and page.")
    sampled = f", of which {len(opened):,} were opened" if len(opened) < len(last_page) else ""
    return Diagnosis(_TOPIC, "ok", of_all + sampled)


def _trouble(file: Path, page: int, documents: Documents) -> str | None:
    try:
        pages = documents.page_count(file)
    except ParsevalError as error:
        return Diagnosis.of_error(_TOPIC, error).text
    return f"{file}: has {plural(pages, 'page')}, so no page {page}." if page > pages else None


def check_ocr() -> Diagnosis:
    if not ocr_available():
        text = "Tesseract is not installed, so values cannot be found on scans."
        remedy = "Install it: `apt install tesseract-ocr` or `brew install tesseract`."
        return Diagnosis(_OCR, "warning", text, remedy)
    try:
        missing = missing_languages()
    except ParsevalError as error:
        return Diagnosis.of_error(_OCR, error, "warning")
    if missing:
        remedy = "Install its language data, or change PARSEVAL_OCR_LANGUAGE."
        return Diagnosis(_OCR, "warning", f"Tesseract lacks {' and '.join(missing)}.", remedy)
    return Diagnosis(_OCR, "ok", "Tesseract can read scans")
