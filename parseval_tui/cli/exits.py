"""The exit codes. Release scripts trust them, so no other module names one."""

from collections.abc import Mapping
from typing import Literal

OK = 0
NO_SHIP = 1
ERROR = 2
"""Also CANNOT DECIDE. A crash or an interruption must not pass for either real answer."""

OF_ANSWER: Mapping[Literal["ship", "no-ship", "undecided"], int] = {
    "ship": OK,
    "no-ship": NO_SHIP,
    "undecided": ERROR,
}
