"""A line of the output or error file of OpenAI's Batch API, for chat completions or responses."""

from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.datasets.vendors.extracted import FailedReplyError, VendorFormat, message_of
from parseval_tui.jsonio import Json

_WHOLE = (None, "stop", "tool_calls", "function_call")


def _parts(line: Json) -> tuple[str, list[str]]:
    """The text, and the arguments of each call of a tool."""
    if line.get("error"):
        raise FailedReplyError(line["error"])
    status, body = line["response"].get("status_code", 200), line["response"].get("body") or {}
    if str(status) != "200" or body.get("error"):
        raise FailedReplyError(f"HTTP {status}: {message_of(body)}")
    return _chat(body["choices"]) if "choices" in body else _response(body)


def _chat(choices: Json) -> tuple[str, list[str]]:
    choice = min(choices, key=lambda choice: choice.get("index", 0))
    if choice.get("finish_reason") not in _WHOLE:
        raise FailedReplyError(f"cut off: finish_reason is {choice['finish_reason']}")
    message = choice.get("message") or {"content": choice["text"]}
    if message.get("refusal"):
        raise FailedReplyError(f"refused: {message['refusal']}")
    calls = [call["function"]["arguments"] for call in message.get("tool_calls") or ()]
    return message.get("content") or "", calls


def _response(body: Json) -> tuple[str, list[str]]:
    if body.get("status", "completed") != "completed":
        reason = (body.get("incomplete_details") or {}).get("reason", body["status"])
        raise FailedReplyError(f"cut off: {reason}")
    output = body["output"]
    parts = [part for each in output if each["type"] == "message" for part in each["content"]]
    for part in parts:
        if part["type"] == "refusal":
            raise FailedReplyError(f"refused: {part['refusal']}")
    calls = [each["arguments"] for each in output if each["type"] == "function_call"]
    return "".join(part["text"] for part in parts), calls


def _record(line: Json) -> Json:
    text, calls = _parts(line)
    return unwrap_record("\n".join(calls) or text)


OPENAI_BATCH = VendorFormat(
    fits=lambda line: (
        "custom_id" in line
        and (
            str(line.get("id")).startswith("batch_req")
            or (isinstance(line.get("response"), dict) and "body" in line["response"])
        )
    ),
    record=_record,
    text=lambda line: _parts(line)[0],
    id_key="custom_id",
)
