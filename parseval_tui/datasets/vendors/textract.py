"""Amazon Textract: expenses, identity documents, and the forms and queries of a document."""

from collections.abc import Iterator

from parseval_tui.datasets.vendors.extracted import (
    Extracted,
    FailedReplyError,
    Tree,
    VendorFormat,
    box_at,
    confidence_of,
    gathered,
    merged,
)
from parseval_tui.jsonio import Json

_RESULTS = ("ExpenseDocuments", "IdentityDocuments", "Blocks")


def _whole(reply: Json) -> Json:
    if reply.get("Error"):
        raise FailedReplyError(reply["Error"].get("Message", reply["Error"]))
    if reply.get("JobStatus", "SUCCEEDED") != "SUCCEEDED":
        raise FailedReplyError(reply.get("StatusMessage") or f"JobStatus: {reply['JobStatus']}")
    if reply.get("NextToken"):
        raise FailedReplyError("only part of the result: fetch the rest with its NextToken")
    return reply


def _record(reply: Json) -> Tree:
    if "ExpenseDocuments" in _whole(reply):
        return merged(map(_expense, reply["ExpenseDocuments"]))
    if "IdentityDocuments" in reply:
        documents = reply["IdentityDocuments"]
        return merged(_fields(each["IdentityDocumentFields"]) for each in documents)
    return gathered(_answers(reply["Blocks"]))


def _expense(document: Json) -> dict[str, Tree]:
    rows = [
        _fields(row["LineItemExpenseFields"])
        for group in document.get("LineItemGroups") or ()
        for row in group.get("LineItems") or ()
    ]
    return {**_fields(document.get("SummaryFields") or ()), "LineItems": rows}


def _fields(fields: Json) -> dict[str, Tree]:
    pairs: list[tuple[str, Tree]] = []
    for field in fields:
        name, found = _name(field), field.get("ValueDetection") or {}
        pairs.append((name, _extracted(found.get("Text"), found, field.get("PageNumber"))))
        if code := (field.get("Currency") or {}).get("Code"):
            confidence = confidence_of(field["Currency"].get("Confidence"), 100)
            pairs.append((f"{name}_currency", Extracted(code, confidence)))
    return gathered(pairs)


def _name(field: Json) -> str:
    """`CITY` comes once for each party, and `OTHER` once for each label that has no type."""
    name: str = (field.get("Type") or {}).get("Text") or "OTHER"
    if name == "OTHER":
        return f"OTHER_{_label((field.get('LabelDetection') or {}).get('Text', ''))}".rstrip("_")
    parties = [kind for group in field.get("GroupProperties") or () for kind in group["Types"]]
    if parties and not name.startswith(("VENDOR_", "RECEIVER_")):
        return f"{parties[0]}.{name}"
    return name


def _label(text: str) -> str:
    return " ".join(text.replace(".", " ").split()).strip(" :")


def _extracted(text: Json, found: Json, page: Json) -> Extracted:
    at = (found.get("Geometry") or {}).get("BoundingBox")
    box = box_at(at["Left"], at["Top"], at["Width"], at["Height"]) if at else None
    return Extracted(text, confidence_of(found.get("Confidence"), 100), page, box)


def _answers(blocks: Json) -> Iterator[tuple[str, Tree]]:
    by_id = {block.get("Id"): block for block in blocks}

    def related(block: Json, kind: str) -> list[Json]:
        links = block.get("Relationships") or ()
        return [by_id[id] for link in links if link["Type"] == kind for id in link["Ids"]]

    def text(block: Json) -> str:
        children = related(block, "CHILD")
        return " ".join(child.get("Text") or child["SelectionStatus"] for child in children)

    for block in blocks:
        if block["BlockType"] == "QUERY":
            name = block["Query"].get("Alias") or _label(block["Query"]["Text"])
            yield name, Extracted(None)
            for answer in related(block, "ANSWER"):
                yield name, _extracted(answer.get("Text"), answer, answer.get("Page"))
        elif block["BlockType"] == "KEY_VALUE_SET" and "KEY" in block["EntityTypes"]:
            for value in related(block, "VALUE"):
                yield _label(text(block)), _extracted(text(value), value, value.get("Page"))


def _text(reply: Json) -> str:
    """With a form feed between pages."""
    lines = [block for block in _whole(reply)["Blocks"] if block["BlockType"] == "LINE"]
    pages: dict[int, list[str]] = {b.get("Page", 1): [] for b in reply["Blocks"]}
    for line in lines:
        pages[line.get("Page", 1)].append(line["Text"])
    return "\f".join("\n".join(pages[number]) for number in sorted(pages))


TEXTRACT = VendorFormat(
    fits=lambda reply: (
        "ExpenseDocuments" in reply
        or ("DocumentMetadata" in reply and any(key in reply for key in _RESULTS))
    ),
    record=_record,
    text=_text,
)
