"""Gives examples their crops, and loads pymupdf only if one is needed."""

from collections.abc import Sequence

from parseval_tui.analysis.examples import Example
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.pages.target import Target


def with_crops(
    evaluation: Evaluation, found: Sequence[tuple[Example, Target]], wanted: bool
) -> tuple[Example, ...]:
    if not wanted or not any(target.file for _, target in found):
        return tuple(example for example, _ in found)
    from parseval_tui.analysis.crops import with_crop

    ocr_cache = evaluation.workspace.store.folder / "ocr"
    return tuple(with_crop(example, target, ocr_cache) for example, target in found)
