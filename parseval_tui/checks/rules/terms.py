"""Turns a rule's tree into functions of a record, refusing all but a closed list of nodes."""

import ast
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import repeat
from typing import Any

from parseval_tui.checks.rules import operations
from parseval_tui.checks.rules.operations import applied, first_lacking
from parseval_tui.checks.rules.record import Lacking, Record
from parseval_tui.checks.rules.syntax import RuleError, parse_rule, searcher
from parseval_tui.errors import suggest
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.values import declared_type

FUNCTIONS = ("abs", "round", "sum", "min", "max", "len", "all", "any", "unique", "matches", "field")
_WORDS = {"null": None, "true": True, "false": False}
_LITERAL = "[]"


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    kind: str
    """`number`, `text`, `date`, `bool`, `null` or `row`."""
    value: Callable[[Record], Any]
    rows: str | None = None
    """Of a list: the table or list field that it has an entry for each row of."""
    field: Field | None = None
    """The one that it names."""
    literal: str | None = None
    parts: tuple["Term", ...] = ()


def compile_rule(text: str, form: Form) -> Term:
    """Raises `RuleError`."""
    tree, source = parse_rule(text)
    term = _Compiler(form, source).term(tree)
    if term.kind != "bool":
        raise RuleError(f"`{term.text}` is not true or false", "Compare it with something.")
    if term.rows:
        raise RuleError("it has an answer for each row", "Put it inside all(…) or any(…).")
    if not fields_of(term):
        raise RuleError("it names no field", "Names are written without quotes.")
    return term


def fields_of(term: Term) -> list[Field]:
    return [term.field] if term.field else [f for part in term.parts for f in fields_of(part)]


class _Compiler:
    def __init__(self, form: Form, source: str) -> None:
        self._form = form
        self._source = source

    def term(self, node: ast.expr) -> Term:
        text = " ".join((ast.get_source_segment(self._source, node) or "").split())
        match node:
            case ast.Constant(value=str() | bool() | None as value):
                return _constant(text, value)
            case ast.Constant(value=int() | float()):
                return _constant(text, _decimal(text))
            case ast.Name(id=name) if name in _WORDS:
                return _constant(text, _WORDS[name])
            case ast.Name() | ast.Attribute() if name := _dotted(node):
                return self._named(name)
            case ast.List(elts=[_, *_] as entries) | ast.Tuple(elts=[_, *_] as entries):
                return _listed(text, list(map(self.term, entries)))
            case ast.UnaryOp(op=ast.Not()):
                return _each(text, "bool", operator.not_, _as("bool", self.term(node.operand)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                sign = Decimal.copy_negate if isinstance(node.op, ast.USub) else Decimal
                return _each(text, "number", sign, _as("number", self.term(node.operand)))
            case ast.BinOp() if type(node.op) in operations.ARITHMETIC:
                return _arithmetic(text, node.op, self.term(node.left), self.term(node.right))
            case ast.BoolOp():
                logic = operations.all_of if isinstance(node.op, ast.And) else operations.any_of
                return _by_row(
                    text, "bool", logic, [_as("bool", self.term(v)) for v in node.values]
                )
            case ast.Compare():
                return self._compared(text, node)
            case ast.Call(func=ast.Name(id="field"), args=[ast.Constant(str(name))], keywords=[]):
                return self._named(name)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                if name not in FUNCTIONS:
                    raise RuleError(f'there is no function "{name}"', suggest(name, FUNCTIONS))
                return _call(text, name, list(map(self.term, node.args)))
        remedy = f"A rule has + - * / %, comparisons, and, or, not, in, and {', '.join(FUNCTIONS)}."
        raise RuleError(f"`{text}` is not allowed", remedy)

    def _compared(self, text: str, node: ast.Compare) -> Term:
        sides = [self.term(side) for side in (node.left, *node.comparators)]
        links = list(map(partial(_comparison, text), node.ops, sides, sides[1:]))
        if len(links) > 2:
            raise RuleError(f"`{text}` chains too many comparisons", "Join them with and.")
        if len(links) == 2 and _chains(sides[1]):
            raise RuleError(f"`{text}` nests chained comparisons", "Join them with and.")
        return _by_row(text, "bool", operations.all_of, links) if links[1:] else links[0]

    def _named(self, name: str) -> Term:
        if name not in self._form.fields:
            raise RuleError(f'there is no field "{name}"', suggest(name, self._form.fields))
        field = self._form.fields[name]
        return _field(field, field.type)


def _chains(term: Term) -> bool:
    """A chain reads its middle twice, so chains inside chains would double the work each time."""
    return (term.kind == "bool" and bool(term.parts)) or any(map(_chains, term.parts))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{outer}.{node.attr}" if (outer := _dotted(node.value)) else ""
    return node.id if isinstance(node, ast.Name) else ""


def _decimal(text: str) -> Decimal:
    try:
        return Decimal(text)
    except ArithmeticError:
        raise RuleError(f"`{text}` is not a plain number", "Write it like 12.5.") from None


def _constant(text: str, value: str | bool | Decimal | None) -> Term:
    kind = {str: "text", bool: "bool", Decimal: "number"}.get(type(value), "null")
    return Term(text, kind, lambda _: value, literal=value if isinstance(value, str) else None)


def _field(field: Field, type: str) -> Term:
    """`type` is a field type's name."""
    rows = field.parent if field.shape == "value" else field.name

    def value(record: Record) -> Any:
        found = record.raw(field) if field.shape == "value" else record.entries(field)
        if rows is None:
            return record.parsed(field, found, type)
        if field.table or isinstance(found, Lacking):
            return found
        return [record.parsed(field, entry, type) for entry in found]

    kind = "number" if TYPES[type].is_numeric else type if TYPES[type].read else "text"
    return Term(field.name, "row" if field.table else kind, value, rows, field)


def _listed(text: str, entries: Sequence[Term]) -> Term:
    if any(entry.rows for entry in entries):
        raise RuleError(f"`{text}` has a list inside a list", "List single values.")
    kind = _common_kind([entry for entry in entries if entry.kind != "null"] or entries)
    parts = tuple(entry if entry.kind == "null" else _as(kind, entry) for entry in entries)
    given = [part for part in parts if part.kind != "null"]
    return Term(text, kind, lambda r: [part.value(r) for part in given], _LITERAL, parts=parts)


def _as(kind: str, term: Term) -> Term:
    """A field with no declared type, and a date in quotes, are read as the rule uses them."""
    if term.kind == kind:
        return term
    if term.rows == _LITERAL and term.parts and term.text[0] in "[(":
        return _listed(term.text, [p if p.kind == "null" else _as(kind, p) for p in term.parts])
    if term.field and not term.field.table and not declared_type(term.field.rule) and kind in TYPES:
        return _field(term.field, "money" if kind == "number" else kind)
    read = TYPES["date"].read
    if kind == "date" and term.literal is not None and read:
        if (day := read(term.literal, None)) and day.first == day.second:
            return Term(term.text, kind, lambda _: day.first)
        raise RuleError(f"`{term.text}` is not one date", 'Write it like "2024-03-31".')
    nouns = {"null": "null", "row": "a table", "text": "text"}
    given, wanted = (nouns.get(each) or TYPES[each].noun for each in (term.kind, kind))
    remedy = "Check the field's `type`." if term.field else "Mend the rule."
    raise RuleError(f"`{term.text}` is {given}, where {wanted} is needed", remedy)


def _common_kind(terms: Sequence[Term], otherwise: str = "text") -> str:
    """Fields with no declared type follow the others."""
    loose = [t.kind for t in terms if t.field and not declared_type(t.field.rule)]
    fixed = [t.kind for t in terms if not t.field or declared_type(t.field.rule)]
    typed = [kind for kind in fixed or loose if kind != "text"]
    return typed[0] if typed else "text" if fixed and otherwise == "text" else otherwise


def _by_row(text: str, kind: str, function: Callable[..., Any], parts: Sequence[Term]) -> Term:
    """Lists go row by row, and a single value stands in every row."""
    tables = list(dict.fromkeys(part.rows for part in parts if part.rows))
    if len(tables) > 1 or tables == [_LITERAL]:
        remedy = "Only columns of one table go row by row. Use sum, min, max or len on each."
        raise RuleError(f"`{text}` mixes lists that do not share their rows", remedy)

    def value(record: Record) -> Any:
        values = [part.value(record) for part in parts]
        if not tables:
            return function(*values)
        if lacking := first_lacking(v for v, p in zip(values, parts, strict=True) if p.rows):
            return Lacking(lacking.why)
        columns = (v if p.rows else repeat(v) for v, p in zip(values, parts, strict=True))
        return list(map(function, *columns))

    return Term(text, kind, value, tables[0] if tables else None, parts=tuple(parts))


def _each(text: str, kind: str, function: Callable[..., Any], *parts: Term) -> Term:
    return _by_row(text, kind, partial(applied, function), parts)


def _whole(text: str, kind: str, function: Callable[[Any], Any], part: Term) -> Term:
    """One value of a list, which needs all of its entries."""
    if not part.rows:
        raise RuleError(f"`{part.text}` is a single value", f"`{text}` needs a list or a column.")

    def value(record: Record) -> Any:
        entries = part.value(record)
        if lacking := first_lacking(entries if isinstance(entries, list) else [entries]):
            return Lacking(lacking.why)
        # Otherwise an output would pass every rule on its rows by giving none.
        if not entries and function not in (any, operations.total):
            return Lacking(f"{part.rows} is empty")
        return applied(function, entries)

    return Term(text, kind, value, parts=(part,))


def _arithmetic(text: str, op: ast.operator, left: Term, right: Term) -> Term:
    if isinstance(op, ast.Sub) and right.kind == "date":
        return _each(text, "number", operations.days_between, _as("date", left), right)
    if isinstance(op, ast.Add | ast.Sub) and left.kind == "date":
        days = _as("number", right)
        if isinstance(op, ast.Sub):
            days = _each(text, "number", Decimal.copy_negate, days)
        return _each(text, "date", operations.days_after, left, days)
    function = operations.ARITHMETIC[type(op)]
    return _each(text, "number", function, _as("number", left), _as("number", right))


def _comparison(text: str, op: ast.cmpop, left: Term, right: Term) -> Term:
    if isinstance(op, ast.In | ast.NotIn):
        found = _within(text, left, right)
        return found if isinstance(op, ast.In) else _each(text, "bool", operator.not_, found)
    is_equality = isinstance(op, ast.Eq | ast.NotEq | ast.Is | ast.IsNot)
    if is_equality and "null" in (left.kind, right.kind):
        null = _is_null(text, right if left.kind == "null" else left)
        return null if isinstance(op, ast.Eq | ast.Is) else _each(text, "bool", operator.not_, null)
    if type(op) not in operations.COMPARISONS:
        raise RuleError(f"`{text}` is not allowed", "Compare with == or !=.")
    sides = _alike([left, right], "text" if is_equality else "number")
    return _each(text, "bool", operations.COMPARISONS[type(op)], *sides)


def _alike(terms: Sequence[Term], otherwise: str = "text") -> list[Term]:
    """In one kind. Texts are as their field compares them, with its `ignore_case` and aliases."""
    kind = _common_kind(terms, otherwise)
    if kind in ("null", "row"):
        kind = "number"  # which neither is, as `_as` will say
    terms = [_as(kind, term) for term in terms]
    field = next((term.field for term in terms if term.field), None)
    if kind != "text" or field is None:
        return terms
    normal = partial(applied, partial(field.comparer(None).text, kind=field.type))

    def value(term: Term, record: Record) -> Any:
        found = term.value(record)
        return list(map(normal, found)) if isinstance(found, list) else normal(found)

    return [replace(term, value=partial(value, term)) for term in terms]


def _is_null(text: str, term: Term) -> Term:
    if term.field is None:
        raise RuleError(f"`{term.text}` is never null", "Compare a field with null.")
    field = term.field

    def is_null(value: Any) -> Any:
        if isinstance(value, Lacking):
            return value.is_null or value
        return field.absence.absent(value)

    given = replace(term, value=lambda record: record.raw(field), rows=field.parent)
    return _by_row(text, "bool", is_null, [given])


def _within(text: str, sought: Term, among: Term) -> Term:
    if not among.rows:
        part, whole = _alike([_as("text", sought), _as("text", among)])
        return _each(text, "bool", operator.contains, whole, part)
    entry, entries = _alike([sought, among])
    members = _whole(text, entry.kind, frozenset, entries)
    found = _each(text, "bool", operator.contains, members, entry)
    if any(part.kind == "null" for part in among.parts):
        return _by_row(text, "bool", operations.any_of, [_is_null(text, sought), found])
    return found


def _call(text: str, name: str, arguments: Sequence[Term]) -> Term:
    match name, arguments:
        case "abs", [number]:
            return _each(text, "number", Decimal.copy_abs, _as("number", number))
        case "round", [_] | [_, _]:
            return _each(text, "number", operations.rounded, *(_as("number", a) for a in arguments))
        case "sum", [numbers]:
            return _whole(text, "number", operations.total, _as("number", numbers))
        case "min" | "max", [_, *others]:
            extreme, alike = min if name == "min" else max, _alike(arguments, "number")
            return (_each if others else _whole)(text, alike[0].kind, extreme, *alike)
        case "len", [sized]:
            sized = sized if sized.rows else _as("text", sized)
            length = partial(applied, lambda value: Decimal(len(value)))
            return Term(text, "number", lambda r: length(sized.value(r)), parts=(sized,))
        case "all" | "any", [answers]:
            return _whole(text, "bool", all if name == "all" else any, _as("bool", answers))
        case "unique", [values]:
            return _whole(text, "bool", lambda v: len(set(v)) == len(v), *_alike([values]))
        case "matches", [subject, Term(literal=str(pattern))]:
            spelled = _field(subject.field, "text") if subject.field else subject
            return _each(text, "bool", searcher(pattern), _as("text", spelled))
    examples = {"matches": 'matches(iban, "^DE")', "field": 'field("any name")'}
    example = examples.get(name, f"{name}(line_items.amount)")
    raise RuleError(f"`{text}` has the wrong arguments", f"Write it like {example}.")
