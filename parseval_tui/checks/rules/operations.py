"""What a rule's operators and functions do to values."""

import ast
import decimal
import operator
from collections.abc import Callable, Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import reduce
from typing import Any

from parseval_tui.checks.rules.record import Lacking

_EXACT = decimal.Context(prec=400, Emax=9_999, Emin=-9_999, rounding=decimal.ROUND_HALF_UP)

ARITHMETIC: Mapping[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: _EXACT.add,
    ast.Sub: _EXACT.subtract,
    ast.Mult: _EXACT.multiply,
    ast.Div: _EXACT.divide,
    ast.FloorDiv: _EXACT.divide_int,
    ast.Mod: _EXACT.remainder,
}
COMPARISONS: Mapping[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def first_lacking(values: Iterable[Any]) -> Lacking | None:
    return next((value for value in values if type(value) is Lacking), None)


def applied(function: Callable[..., Any], *values: Any) -> Any:
    """Lacking if one of the values is, or if the result is no number."""
    if lacking := first_lacking(values):
        return Lacking(lacking.why)
    try:
        return function(*values)
    except ZeroDivisionError:
        return Lacking("it divides by zero")
    except (ArithmeticError, ValueError):
        return Lacking("a result is undefined or out of range")


def all_of(*values: Any) -> Any:
    """From left to right, so that `tax != null and tax > 0` needs no tax."""
    return next((value for value in values if value is not True), True)


def any_of(*values: Any) -> Any:
    return next((value for value in values if value is not False), False)


def total(values: Iterable[Decimal]) -> Decimal:
    return reduce(_EXACT.add, values, Decimal(0))


def rounded(value: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    """Halves go away from zero, as on an invoice."""
    return _EXACT.quantize(value, _EXACT.scaleb(Decimal(1), places.copy_negate()))


def days_between(later: date, earlier: date) -> Decimal:
    return Decimal((later - earlier).days)


def days_after(start: date, days: Decimal) -> date:
    return start + timedelta(days=float(days))
