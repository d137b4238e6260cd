"""How far a judge agrees with people on the pages that both have labelled."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Confusion:
    """People are taken to be right. A rate with nothing to count is None."""

    true_pass: int = 0
    false_pass: int = 0
    false_fail: int = 0
    true_fail: int = 0

    @property
    def n(self) -> int:
        return self.true_pass + self.false_pass + self.false_fail + self.true_fail

    @property
    def agreement(self) -> float | None:
        return _share(self.true_pass + self.true_fail, self.n)

    @property
    def false_pass_rate(self) -> float | None:
        """Of the pages that people rejected, the share that the judge passed."""
        return _share(self.false_pass, self.false_pass + self.true_fail)

    @property
    def false_fail_rate(self) -> float | None:
        """Of the pages that people accepted, the share that the judge failed."""
        return _share(self.false_fail, self.false_fail + self.true_pass)

    @property
    def kappa(self) -> float | None:
        """Cohen's. None where both sides gave one and the same answer throughout."""
        passed, accepted = self.true_pass + self.false_pass, self.true_pass + self.false_fail
        by_chance = passed * accepted + (self.n - passed) * (self.n - accepted)
        return _share(self.n * (self.true_pass + self.true_fail) - by_chance, self.n**2 - by_chance)


def confusion(pairs: Iterable[tuple[bool, bool]]) -> Confusion:
    """Each pair says whether the judge passed a page, and whether a person did."""
    count = Counter(pairs)
    return Confusion(count[True, True], count[True, False], count[False, True], count[False, False])


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
