"""What a field type says about its values."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from parseval_tui.config.schema import FieldRule
from parseval_tui.tasks.fields.types.locales import Conventions


class Reading(NamedTuple):
    """A value as its type. Where no locale settles it, `first` and `second` may differ."""

    first: Hashable
    second: Hashable
    currencies: tuple[str, ...] = ()
    side: str = ""
    """`CR` or `DR` on a statement. Which is negative depends on whose books they are."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DataType:
    noun: str
    """As in "the output is not an amount"."""
    difference: str
    """The reason for two values that are simply not the same."""
    read: Callable[[str, Conventions | None], Reading | None] | None = None
    """Gives None for a text that is no such value. Left out, values are compared as texts."""
    normalise: Callable[[str, FieldRule], str] | None = None
    """The form in which texts are compared, where it is not that of `text`."""
    is_prose: bool = False
    """Unequal values that share words are similar."""
    is_numeric: bool = False
    """It reads as a Decimal, and a JSON number needs no reading."""
    is_printed: bool = True
    """Its values stand in the document, and are no conclusions drawn from it."""
    scan: Callable[[str], Set[Hashable]] | None = None
    """All that a document's text holds of it, for grounding. Left out, it is sought as spelled."""
    most_words: int = 0
    """How many of a page's words can spell one value. With 0, it is located as spelled."""
    looks_like: Callable[[str, Sequence[str]], bool] | None = None
    """Whether `init` should take a text for one, given the words of the field's name."""


def settled(
    readings: tuple[Hashable, Hashable], second: bool | None, currencies: tuple[str, ...] = ()
) -> Reading:
    """`second` is the locale's choice between the two, if there is a locale."""
    if second is None:
        return Reading(*readings, currencies)
    return Reading(readings[second], readings[second], currencies)
