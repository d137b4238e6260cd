"""Prices and limits of models, without importing litellm: the console asks for these."""

import json
import math
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from parseval_tui.config.pipelines import ModelSettings

CHARACTERS_A_TOKEN = 4


@dataclass(frozen=True, slots=True)
class Price:
    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return input_tokens * self.input + output_tokens * self.output


@dataclass(frozen=True, slots=True)
class RequestLimits:
    images: int
    bytes: int
    """Of all the images as base64, with room left for the text."""


_LIMITS = {
    "claude": RequestLimits(100, 31_000_000),
    "gemini": RequestLimits(3000, 19_000_000),
    "other": RequestLimits(500, 49_000_000),
}


def price(settings: ModelSettings) -> Price | None:
    """The user's, or else from the table that litellm ships."""
    entry = _entry(settings.model)
    given = settings.input_cost_per_token, settings.output_cost_per_token
    listed = entry.get("input_cost_per_token"), entry.get("output_cost_per_token")
    input, output = (b if a is None else a for a, b in zip(given, listed, strict=True))
    return None if input is None or output is None else Price(input, output)


def retirement(model: str) -> date | None:
    """The day from which the provider may no longer serve it."""
    try:
        return date.fromisoformat(_entry(model).get("deprecation_date") or "")
    except ValueError:
        return None


def request_limits(model: str) -> RequestLimits:
    return _LIMITS[_family(model)]


def page_tokens(settings: ModelSettings) -> int:
    """Roughly what the image of a letter-sized page counts as."""
    width, height = 8.5 * settings.dpi, 11 * settings.dpi
    family = _family(settings.model)
    if family == "gemini":
        return 258 * math.ceil(width / 768) * math.ceil(height / 768)
    return round(min(width * height / 750, 1600 if family == "claude" else 1100))


def _family(model: str) -> str:
    name = model.lower().replace("anthropic", "claude")
    return next((family for family in ("claude", "gemini") if family in name), "other")


def _entry(model: str) -> dict[str, Any]:
    table = _table()
    provider, _, bare = model.partition("/")
    if model in table:
        return table[model]
    entry = table.get(bare, {})
    return entry if str(entry.get("litellm_provider")).startswith(provider) else {}


@cache
def _table() -> dict[str, dict[str, Any]]:
    spec = find_spec("litellm")
    if spec is None or spec.origin is None:
        return {}
    try:
        path = Path(spec.origin).with_name("model_prices_and_context_window_backup.json")
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}
