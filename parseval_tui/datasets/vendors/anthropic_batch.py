"""A line of the results of Anthropic's Message Batches API."""

from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.datasets.vendors.extracted import FailedReplyError, VendorFormat
from parseval_tui.jsonio import Json, dumps

_RESULTS = ("succeeded", "errored", "canceled", "expired")
_WHOLE = (None, "end_turn", "stop_sequence", "tool_use")


def _blocks(line: Json, kind: str) -> list[Json]:
    result = line["result"]
    if result["type"] != "succeeded":
        raise FailedReplyError(result.get("error") or f"the request {result['type']}")
    message = result["message"]
    if message.get("stop_reason") not in _WHOLE:
        raise FailedReplyError(f"cut off: stop_reason is {message['stop_reason']}")
    return [block for block in message["content"] if block["type"] == kind]


def _text(line: Json) -> str:
    return "".join(block["text"] for block in _blocks(line, "text"))


def _record(line: Json) -> Json:
    calls = [dumps(block["input"]) for block in _blocks(line, "tool_use")]
    return unwrap_record("\n".join(calls) or _text(line))


ANTHROPIC_BATCH = VendorFormat(
    fits=lambda line: (
        "custom_id" in line
        and isinstance(line.get("result"), dict)
        and line["result"].get("type") in _RESULTS
    ),
    record=_record,
    text=_text,
    id_key="custom_id",
)
