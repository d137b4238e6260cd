"""A task of Label Studio's JSON export: people's annotations, and a model's predictions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import parse_qs, unquote, urlsplit

from parseval_tui.datasets.folders import DOCUMENT_SUFFIXES, stem
from parseval_tui.datasets.vendors.extracted import (
    Extracted,
    FailedReplyError,
    Tree,
    VendorFormat,
    box_at,
    confidence_of,
    gathered,
    plain,
)
from parseval_tui.jsonio import Json
from parseval_tui.model import UNRESOLVED

_UPLOAD_PREFIX = re.compile(r"(/upload/(?:\d+/)?)[0-9a-f]{4,8}-")


def _id(task: Json) -> Json:
    """Its own number means nothing outside Label Studio, so that comes last."""
    data = task["data"]
    if "id" in data:
        return data["id"]
    for value in data.values():
        if isinstance(value, str) and "\n" not in value:
            address = urlsplit(value)
            path = parse_qs(address.query).get("d", [unquote(address.path)])[0]
            if path.lower().endswith(DOCUMENT_SUFFIXES):
                return stem(_UPLOAD_PREFIX.sub(r"\1", path))
    return task["id"]


def _labels(task: Json) -> Tree:
    """Where annotators differ and none is marked as ground truth, the field is left open."""
    done = [each for each in task.get("annotations") or () if not each.get("was_cancelled")]
    done = [each for each in done if each.get("ground_truth")] or done
    if not done:
        raise FailedReplyError("the task has no annotation")
    records = [gathered(_values(each["result"], None)) for each in done]
    agreed = {}
    for name in dict.fromkeys(name for record in records for name in record):
        first, *others = (record.get(name) for record in records)
        is_agreed = all(plain(other) == plain(first) for other in others)
        agreed[name] = first if is_agreed else {UNRESOLVED: "the annotators differ"}
    return agreed


def _predicted(task: Json) -> Tree:
    predictions = task.get("predictions")
    if not predictions:
        raise FailedReplyError("the task has no prediction")
    if not all(isinstance(each, dict) for each in predictions):
        raise FailedReplyError("the export has only the ids of its predictions")
    if len(predictions) > 1:
        raise FailedReplyError("the task has several predictions: export one model's")
    return gathered(_values(predictions[0]["result"], predictions[0].get("score")))


def _values(results: Json, score: Json) -> Iterator[tuple[str, Tree]]:
    """A region's label names its text. Any other value is named by its control."""
    labels: defaultdict[Json, list[str]] = defaultdict(list)
    for result in results:
        if result["type"].endswith("labels") and "id" in result:
            labels[result["id"]] += result["value"].get(result["type"], [])
    for result in results:
        kind, value = result["type"], result.get("value", {})
        if kind.endswith("labels"):
            names, given = value.get(kind, []), value.get("text")
        elif kind == "textarea":
            names, given = labels.get(result.get("id")) or [result["from_name"]], value["text"]
        else:
            names, given = [result.get("from_name")], value.get(kind)
        if given is None:
            continue
        box = None
        if {"x", "y", "width", "height"} <= value.keys() and not value.get("rotation"):
            box = box_at(value["x"], value["y"], value["width"], value["height"], page_size=100)
        given = given[0] if isinstance(given, list) and len(given) == 1 else given
        page = result["item_index"] + 1 if "item_index" in result else None
        confidence = confidence_of(result.get("score", score))
        yield from ((name, Extracted(given, confidence, page, box)) for name in names)


LABEL_STUDIO = VendorFormat(
    fits=lambda task: (
        isinstance(task.get("data"), dict)
        and any(
            isinstance(each, dict) and isinstance(each.get("result"), list)
            for key in ("annotations", "predictions")
            if isinstance(task.get(key), list)
            for each in task[key]
        )
    ),
    record=_predicted,
    id_key="id",
    id_of=_id,
    labels=_labels,
    has_output=lambda task: bool(task.get("predictions")),
)
