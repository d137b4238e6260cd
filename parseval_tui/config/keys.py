"""How a dataclass attribute declares itself as a key of gates.toml."""

from collections.abc import Mapping
from dataclasses import MISSING, field
from typing import Any


def key(
    doc: str,
    default: Any = MISSING,
    *,
    low: float | None = None,
    above: float | None = None,
    high: float | None = None,
) -> Any:
    """A key, with its line in the reference and the range of a number. No default: required."""
    metadata = {"doc": doc, "low": low, "above": above, "high": high}
    if isinstance(default, Mapping):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)
