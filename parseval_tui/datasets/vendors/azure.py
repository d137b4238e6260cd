"""Azure Document Intelligence: the reply of an analyze call, or its `analyzeResult` alone."""

from parseval_tui.datasets.vendors.extracted import (
    Extracted,
    FailedReplyError,
    Tree,
    VendorFormat,
    box_around,
    confidence_of,
    merged,
)
from parseval_tui.jsonio import Json

_PRINTED = ("valueAddress",)
"""Its typed value is a record of parts, where gold has the address."""


def _result(reply: Json) -> Json:
    if reply.get("error"):
        raise FailedReplyError(reply["error"])
    if reply.get("status", "succeeded") != "succeeded":
        raise FailedReplyError(f"status: {reply['status']}")
    return reply.get("analyzeResult", reply)


def _record(reply: Json) -> Tree:
    result = _result(reply)
    pages = {page.get("pageNumber"): page for page in result.get("pages") or ()}
    if "documents" not in result and "keyValuePairs" in result:
        return merged(_pair(pair, pages) for pair in result["keyValuePairs"])
    return merged(_fields(each.get("fields") or {}, pages) for each in result["documents"])


def _pair(pair: Json, pages: Json) -> dict[str, Tree]:
    field = {**(pair.get("value") or {}), "confidence": pair.get("confidence")}
    return {pair["key"]["content"].strip(" :.").replace(".", " "): _field(field, pages)}


def _fields(fields: Json, pages: Json) -> dict[str, Tree]:
    record = {}
    for name, field in fields.items():
        record[name] = _field(field or {}, pages)
        if code := ((field or {}).get("valueCurrency") or {}).get("currencyCode"):
            record[f"{name}_currency"] = Extracted(code, confidence_of(field.get("confidence")))
    return record


def _field(field: Json, pages: Json) -> Tree:
    if "value_type" in field:
        raise ValueError("it was saved by an SDK before version 4: save the HTTP reply")
    if field.get("type") == "array" or "valueArray" in field:
        return [_field(entry, pages) for entry in field.get("valueArray") or ()]
    if field.get("type") == "object" or "valueObject" in field:
        return _fields(field.get("valueObject") or {}, pages)
    typed = (v for key, v in field.items() if key.startswith("value") and key not in _PRINTED)
    value = next((v for v in typed if v is not None), field.get("content"))
    if isinstance(value, dict):
        value = value.get("amount", field.get("content"))
    region: Json = next(iter(field.get("boundingRegions") or ()), {})
    # Inches for a PDF and pixels for an image, as the page's own size is.
    polygon, page = region.get("polygon") or [], pages.get(region.get("pageNumber"), {})
    box = box_around(polygon[::2], polygon[1::2], page.get("width"), page.get("height"))
    return Extracted(value, confidence_of(field.get("confidence")), region.get("pageNumber"), box)


AZURE = VendorFormat(
    fits=lambda reply: "analyzeResult" in reply or {"modelId", "apiVersion"} <= reply.keys(),
    record=_record,
    text=lambda reply: _result(reply)["content"],
)
