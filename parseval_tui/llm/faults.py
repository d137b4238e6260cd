"""What a provider's error means for the run."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from email.utils import parsedate_to_datetime
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal[
    "timeout", "connection", "server error", "rate limit", "quota", "rejected", "key", "settings"
]
"""`rejected` is about one request; `key` and `settings` would be the same for every request."""

TRANSIENT: frozenset[Kind] = frozenset({"timeout", "connection", "server error"})

_LONGEST_WAIT_S = 300
"""A provider that asks for more patience than this has run out of quota."""

_SPENT = re.compile(
    r"insufficient[_ ](quota|credit|balance)|per[ _-]?day|daily|credit balance|spend(ing)? limit",
    re.IGNORECASE,
)
# Gemini words its limit for the minute just as OpenAI words an empty account.
_OVER_QUOTA = re.compile(r"exceeded your current quota", re.IGNORECASE)
_BY_THE_MINUTE = re.compile(r"per[ _-]?min", re.IGNORECASE)
_BAD_KEY = re.compile(
    r"API_KEY_INVALID|api[ _-]key (not valid|expired|is required)|(invalid|incorrect|missing)"
    r"( \w+)? (x-)?api[ _-]key|api_key client option|missing credentials|"
    r"control character detected in headers|'ascii' codec can't encode",
    re.IGNORECASE,
)
_BAD_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|unsupported) model|LLM Provider NOT provided|"
    r"model\b.{0,80}\b(does not exist|not found)",
    re.IGNORECASE,
)
_BAD_OPTION = re.compile(
    r"unsupported|not support|unknown|unrecogni[sz]ed|not permitted|deprecated", re.IGNORECASE
)
_FLAGGED = re.compile(r"moderation|flagged|content[ _]policy", re.IGNORECASE)
_NO_CONNECTION = re.compile(
    r"connection (error|refused|reset)|cannot connect|disconnected", re.IGNORECASE
)
_DELAY = re.compile(r'retryDelay\\?"\s*:\s*\\?"([\d.]+)s')


class ProviderFault(Exception):
    def __init__(self, kind: Kind, message: str, retry_after_s: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.retry_after_s = retry_after_s


def classify(
    status: int | None, message: str, headers: Mapping[str, str], now: float
) -> ProviderFault:
    wait = _retry_after({name.lower(): value for name, value in headers.items()}, message, now)
    return ProviderFault(_kind(status, message, wait), _words(message), wait)


def refuses_option(fault: ProviderFault, options: Iterable[str]) -> bool:
    """Whether a rejection is about one of the user's options, and so would meet every request."""
    words = set(re.findall(r"\w+", fault.message))
    unwanted = fault.kind == "rejected" and _BAD_OPTION.search(fault.message)
    return bool(unwanted) and not words.isdisjoint(options)


def _words(message: str) -> str:
    """The provider's own sentence, where the message is its JSON body."""
    try:
        words = json.loads(message)["error"]["message"]
    except (ValueError, KeyError, TypeError):
        return message
    return words if words and isinstance(words, str) else message


def _kind(status: int | None, message: str, wait: float | None) -> Kind:
    if status == 402 or (status in (400, 403, 429) and _SPENT.search(message)):
        return "quota"
    if wait is not None and wait > _LONGEST_WAIT_S:
        return "quota"
    if status == 429:
        spent = wait is None and _OVER_QUOTA.search(message) and not _BY_THE_MINUTE.search(message)
        return "quota" if spent else "rate limit"
    if status == 403 and _FLAGGED.search(message):  # OpenRouter's word on one page
        return "rejected"
    if status in (401, 403) or _BAD_KEY.search(message):
        return "key"
    if status == 404 or (status == 400 and _BAD_MODEL.search(message)):
        return "settings"
    if status == 408:
        return "timeout"
    if status is not None and 400 <= status < 499 and status != 409:
        return "rejected"
    return "connection" if _NO_CONNECTION.search(message) else "server error"


def _retry_after(headers: Mapping[str, str], message: str, now: float) -> float | None:
    delay = _DELAY.search(message)
    asked = (headers.get("retry-after-ms"), headers.get("retry-after"), delay and delay[1])
    for text, unit in zip(asked, (0.001, 1, 1), strict=True):
        if not text:
            continue
        try:
            seconds = float(text) * unit
        except ValueError:
            try:
                seconds = parsedate_to_datetime(text).timestamp() - now
            except ValueError:
                continue
        if math.isfinite(seconds):
            return max(seconds, 0)
    return None
