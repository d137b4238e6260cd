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
    r"insufficient[_ ](quota|credit|balance)|per[ _-]?day|daily|credit balance|spend(ing)? limit|"
    r"usage limit|(key|budget) limit exceeded|budget has been exceeded|prepayment|billing.hard",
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
# These name an option and a rule for it. A limit that counts the input is about one page.
_BAD_VALUE = re.compile(
    r"max_?(completion_|output_?)?tokens\W.{0,40}(too large|>|must be|supported range)|"
    r"\b(temperature|top_[pk])\W.{0,60}(thinking|must be|cannot both)",
    re.IGNORECASE,
)
_COUNTS_INPUT = re.compile(r"context|input|prompt", re.IGNORECASE)
_CROWDED = "in_flight_budget_exhausted"
_SIGN_IN = "Sign in again, as with `gcloud auth application-default login` or `aws sso login`."
_SET_UP: tuple[tuple[str, Kind, str], ...] = (
    (
        r"Google Cloud SDK not found|No module named 'google",
        "settings",
        "Run `pip install google-auth` where parseval-tui is installed.",
    ),
    (
        r"Reauthentication is needed|invalid_grant|default credentials were not found|"
        r"Unable to (locate|load) (vertex )?credentials|ExpiredToken|ACCESS_TOKEN_EXPIRED|"
        r"(token|session|credentials)\b[\w ]{0,60} (is|has|have|are still) expired",
        "key",
        _SIGN_IN,
    ),
    (
        r"FAILED_PRECONDITION|(location|country|territory) (is )?not supported",
        "settings",
        "Check the account's billing, and the regions that the provider serves.",
    ),
)
"""Faults of the machine or the account, which come with any status. Each has its remedy."""
_FLAGGED = re.compile(r"moderation|flagged|content[ _]policy", re.IGNORECASE)
_NO_CONNECTION = re.compile(
    r"connection (error|refused|reset)|cannot connect|disconnected", re.IGNORECASE
)
_DELAY = re.compile(r'retryDelay\\?"\s*:\s*\\?"([\d.]+)s')


class ProviderFault(Exception):
    def __init__(
        self,
        kind: Kind,
        message: str,
        retry_after_s: float | None = None,
        *,
        remedy: str = "",
        is_crowded: bool = False,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.retry_after_s = retry_after_s
        self.remedy = remedy
        self.is_crowded = is_crowded
        """It was refused only because other calls are in flight."""


def classify(
    status: int | None, message: str, headers: Mapping[str, str], now: float, body: str = ""
) -> ProviderFault:
    """`body` is the error as it was sent, where litellm's message keeps only a part."""
    wait = _retry_after({name.lower(): value for name, value in headers.items()}, message, now)
    words = _words(message)
    if _CROWDED in message + body:
        return ProviderFault("rate limit", words, wait, is_crowded=True)
    for pattern, kind, remedy in _SET_UP:
        if re.search(pattern, message, re.IGNORECASE):
            return ProviderFault(kind, words, remedy=remedy)
    kind = _kind(status, message, wait)
    if kind == "rejected" and _BAD_VALUE.search(words) and not _COUNTS_INPUT.search(words):
        kind = "settings"
    return ProviderFault(kind, words, wait)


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
