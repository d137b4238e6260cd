"""What a run is asked to do, and which items that selects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import digest
from parseval_tui.model import Item

FILE_ORDER = -1


class Referee(Protocol):
    """The gate, as a run that goes until it is decided asks it. Both are called in a worker."""

    def order(self) -> tuple[Sequence[str], Collection[str]]:
        """The items in the order to try them, and those of them that must be tried anyhow."""

    def is_decided(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class RunRequest:
    pipelines: tuple[str, ...] = ()
    """Empty: all of them."""
    limit: int | None = None
    seed: int = 0
    items: tuple[str, ...] = ()
    fresh: bool = False
    repeats: int = 1
    scheduler: str | None = None
    referee: Referee | None = None
    """Set by `Project.until_decided`."""

    def __post_init__(self) -> None:
        for option, value in (("--limit", self.limit), ("--repeats", self.repeats)):
            if value is not None and value < 1:
                raise InputError(f"{option} is {value}", "Give a number from 1 up.")

    def select(self, items: Sequence[Item]) -> tuple[Item, ...]:
        """In file order. With one seed, a larger limit keeps the items of a smaller one."""
        if self.items:
            ids, wanted = {item.id for item in items}, set(self.items)
            for id in self.items:
                if id not in ids:
                    nearest = suggest(id, (item.id for item in items[:2000]))
                    raise InputError(f'there is no item "{id}"', nearest)
            items = [item for item in items if item.id in wanted]
        if self.limit is None or self.seed == FILE_ORDER:
            return tuple(items[: self.limit])
        drawn = sorted((item.id for item in items), key=lambda id: digest(self.seed, id))
        wanted = set(drawn[: self.limit])
        return tuple(item for item in items if item.id in wanted)
