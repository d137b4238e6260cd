"""One request to a model, and its reply."""

from dataclasses import dataclass

from parseval_tui.jsonio import Json


@dataclass(frozen=True, slots=True)
class Request:
    instructions: str
    images: tuple[str, ...]
    """Data URLs."""
    data: str = ""
    """Text that the instructions are about. It never shares a message with them."""
    schema: Json = None


@dataclass(frozen=True, slots=True)
class Reply:
    """None is unknown, not 0."""

    text: str
    finish_reason: str
    model: str
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    cached: bool
    raw: str
