"""Reducto: the reply of an extract call, with or without citations, or of a parse call."""

from decimal import Decimal

from parseval_tui.datasets.vendors.extracted import (
    Extracted,
    FailedReplyError,
    Tree,
    VendorFormat,
    box_at,
    confidence_of,
    merged,
)
from parseval_tui.jsonio import Json

_LEVELS = {"high": Decimal(1), "low": Decimal(0)}


def _response(reply: Json) -> Json:
    """A job's status holds the response once more under `result`."""
    if error := reply.get("error") or reply.get("detail"):
        raise FailedReplyError(error)
    if str(reply.get("status", "completed")).lower() != "completed":
        raise FailedReplyError(reply.get("reason") or f"status: {reply['status']}")
    result = reply["result"]
    if isinstance(result, dict) and result.get("type") == "url" and "url" in result:
        raise FailedReplyError("the result is behind a URL: download it into `result`")
    return result if isinstance(result, dict) and {"result", "usage"} <= result.keys() else reply


def _record(reply: Json) -> Tree:
    response = _response(reply)
    result, citations = _response(response)["result"], response.get("citations")
    records = _tree(result if isinstance(result, list) else [result], citations)
    return merged(records)


def _tree(value: Json, beside: Json) -> Tree:
    """`beside` are the citations of the older API, which mirror the result."""
    if isinstance(value, dict):
        if {"value", "citations"} <= value.keys():
            return _cited(_tree(value["value"], None), value["citations"] or [])
        mirror = beside if isinstance(beside, dict) else {}
        return {key: _tree(inner, mirror.get(key)) for key, inner in value.items()}
    entries = beside if isinstance(beside, list) else []
    if isinstance(value, list):
        return [_tree(v, entries[at] if at < len(entries) else None) for at, v in enumerate(value)]
    return _cited(value, entries) if entries else value


def _cited(value: Tree, citations: Json) -> Extracted:
    known = [each for each in map(_confidence, citations) if each is not None]
    at = (citations[0].get("bbox") if citations else None) or {}
    box = None
    # In a spreadsheet these are a cell's row and column, which count from 1.
    sides = (at.get(side) for side in ("left", "top", "width", "height"))
    if all(isinstance(side, int | Decimal) for side in sides) and at["left"] < 1:
        box = box_at(at["left"], at["top"], at["width"], at["height"])
    page = at.get("original_page") or at.get("page")
    return Extracted(value, min(known, default=None), page, box)


def _confidence(citation: Json) -> Decimal | None:
    number = confidence_of((citation.get("granular_confidence") or {}).get("extract_confidence"))
    return _LEVELS.get(citation.get("confidence")) if number is None else number


def _text(reply: Json) -> str:
    chunks = _response(_response(reply))["result"]["chunks"]
    return "\n\n".join(chunk["content"] for chunk in chunks)


def _fits(reply: Json) -> bool:
    def is_response(each: Json) -> bool:
        usage = each.get("usage") if isinstance(each, dict) else None
        return isinstance(usage, dict) and "num_pages" in usage and "result" in each

    return is_response(reply) or is_response(reply.get("result"))


REDUCTO = VendorFormat(fits=_fits, record=_record, text=_text)
