"""Google Document AI: the reply of a process call, or a `Document` from a batch."""

import re
from collections.abc import Iterator
from decimal import Decimal

from parseval_tui.datasets.vendors.extracted import (
    Extracted,
    FailedReplyError,
    Tree,
    VendorFormat,
    box_around,
    confidence_of,
    gathered,
)
from parseval_tui.jsonio import Json

_CAPITAL = re.compile("[A-Z]")


def _get(message: Json, name: str, default: Json = None) -> Json:
    """The REST API writes `mentionText`, and the Python client `mention_text` and `type_`."""
    if name in message:
        return default if message[name] is None else message[name]
    snake = _CAPITAL.sub(lambda capital: f"_{capital[0].lower()}", name)
    return message.get(snake, message.get(f"{snake}_", default))


def _document(reply: Json) -> Json:
    document = reply.get("document", reply)
    if error := reply.get("error") or document.get("error"):
        raise FailedReplyError(error)
    if int(_get(_get(document, "shardInfo", {}), "shardCount", 1)) > 1:
        raise FailedReplyError("only one shard of the document: join its shards first")
    if document.keys().isdisjoint(("text", "entities", "pages")):
        raise KeyError("document")
    return document


def _record(reply: Json) -> Tree:
    document = _document(reply)
    return gathered(_entities(document.get("entities") or (), document, ""))


def _entities(entities: Json, document: Json, parent: str) -> Iterator[tuple[str, Tree]]:
    for entity in entities:
        kind = _get(entity, "type")
        name = kind.removeprefix(f"{parent}/")
        if properties := entity.get("properties"):
            yield name, [gathered(_entities(properties, document, kind))]
            continue
        normal = _get(entity, "normalizedValue", {})
        value = _typed(normal)
        if value is None:
            value = _get(entity, "mentionText") or _anchored(entity, document) or normal.get("text")
        confidence = confidence_of(entity.get("confidence"))
        yield name, Extracted(value, confidence, *_place(entity, document))
        if code := _get(_get(normal, "moneyValue", {}), "currencyCode"):
            yield f"{name}_currency", Extracted(code, confidence)


def _typed(normal: Json) -> Json:
    """Not its `text`, which for a name may come from a database and not from the page."""
    if money := _get(normal, "moneyValue"):
        return Decimal(money.get("units", 0)) + Decimal(money.get("nanos", 0)) / 10**9
    day = _get(normal, "dateValue", {})
    if all(day.get(part) for part in ("year", "month", "day")):
        return f"{day['year']:04}-{day['month']:02}-{day['day']:02}"
    values = (_get(normal, f"{kind}Value") for kind in ("boolean", "integer", "float", "signature"))
    return next((value for value in values if value is not None), None)


def _anchored(entity: Json, document: Json) -> Json:
    anchor, text = _get(entity, "textAnchor", {}), document.get("text", "")
    return anchor.get("content") or "".join(
        text[int(_get(segment, "startIndex", 0)) : int(_get(segment, "endIndex", 0))]
        for segment in _get(anchor, "textSegments", ())
    )


def _place(entity: Json, document: Json) -> tuple[int | None, Json]:
    """Pages count from 0, and a number that is 0 is left out."""
    references = _get(_get(entity, "pageAnchor", {}), "pageRefs")
    if not references:
        return None, None
    index, polygon = int(references[0].get("page", 0)), _get(references[0], "boundingPoly", {})
    page: Json = next(iter(document.get("pages", [])[index:]), {})
    corners, size = _get(polygon, "normalizedVertices"), {"width": 1, "height": 1}
    if not corners:
        corners, size = polygon.get("vertices", ()), page.get("dimension", {})
    xs, ys = ([corner.get(axis, 0) for corner in corners] for axis in "xy")
    number = _get(page, "pageNumber") or index + 1
    return number, box_around(xs, ys, size.get("width"), size.get("height"))


def _fits(reply: Json) -> bool:
    document = reply.get("document", reply)
    entities = document.get("entities") if isinstance(document, dict) else None
    if isinstance(entities, list) and entities:
        return any(isinstance(each, dict) and _get(each, "mentionText") for each in entities)
    return isinstance(document, dict) and "text" in document and bool(_get(document, "mimeType"))


DOCUMENTAI = VendorFormat(
    fits=_fits, record=_record, text=lambda reply: _document(reply).get("text", "")
)
