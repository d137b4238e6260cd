"""The wrong cells of one field that share a cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from parseval_tui.analysis.causes.kinds import CellCause, ItemCauses, look_at
from parseval_tui.analysis.causes.sentences import sentence
from parseval_tui.analysis.causes.strata import Concentration, StratumFinder
from parseval_tui.evaluation import splits
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.scoreboard.ledger import Scored

_SHOWN_CONFUSIONS = 5


@dataclass(frozen=True, slots=True)
class CauseGroup:
    field: str
    cause: str
    ids: tuple[str, ...]
    text: str
    look_at: str
    stratum: Concentration | None
    rule: Mapping[str, str | bool] | None
    """The keys of `[fields.NAME]` that would accept these cells."""
    confusions: tuple[tuple[str, str, int], ...]
    """A character, what it was read as, and how often: those that happen more than once."""
    gain: float = 0.0
    """In the field's score, if these cells were right."""
    blocks: bool = False
    """Some of them count against a clause that does not hold."""
    would_ship: bool = False
    """With this cause mended and no other, every clause would hold."""

    @property
    def key(self) -> tuple[str, str]:
        return self.field, self.cause


def grouped(
    evaluation: Evaluation,
    cells: Iterable[tuple[str, Sequence[CellCause]]],
    among: Mapping[str, Scored],
) -> Iterator[CauseGroup]:
    """`cells` are ids, each with a cell's causes, the one to group by first. They were looked for
    `among` these items."""
    groups: defaultdict[tuple[str, str], dict[str, Sequence[CellCause]]] = defaultdict(dict)
    for id, causes in cells:
        groups[causes[0][:2]].setdefault(id, causes)
    workspace, rubric = evaluation.workspace, evaluation.rubric
    each = (clause.each for clause in workspace.config.gate.require if clause.each)
    keys = [key for key in dict.fromkeys((*workspace.strata, *each)) if key != splits.KEY]
    finder = StratumFinder(among, keys, sum(len(group) > 1 for group in groups.values()))
    for (field, cause), group in groups.items():
        spec, stratum = rubric.fields[field], finder.of(field, cause, group)
        alike = [c for c in chain(*group.values()) if c.cause == cause and c.field == field]
        details = Counter(causes[0].detail for causes in group.values())
        confused = Counter(pair for each in alike for pair in each.confusions)
        yield CauseGroup(
            field=field,
            cause=cause,
            ids=tuple(group),
            text=sentence(spec, cause, details, _from(stratum, len(group))),
            look_at=look_at(cause, on_pages=not rubric.task.has_records),
            stratum=stratum,
            rule=_rule(alike),
            confusions=tuple((*p, n) for p, n in confused.most_common(_SHOWN_CONFUSIONS) if n > 1),
        )


def own_cells(causes: Mapping[str, ItemCauses]) -> Iterator[tuple[str, Sequence[CellCause]]]:
    """Not a table that is wrong only through its columns, nor a column only through its rows."""
    for id, by_field in causes.items():
        yield from ((id, each) for name, each in by_field.items() if each[0].field == name)


def confusions_text(group: CauseGroup) -> str:
    return ", ".join(f"{gold} as {output} ({n:,})" for gold, output, n in group.confusions)


def rule_text(rule: Mapping[str, str | bool]) -> str:
    """As gates.toml spells it."""
    return ", ".join(f"{k} = true" if v is True else f'{k} = "{v}"' for k, v in rule.items())


def _from(stratum: Concentration | None, cells: int) -> str:
    if stratum is None:
        return ""
    share = "all" if stratum.cells == cells else f"{stratum.cells:,}"
    return f"{share} from {stratum.by} {stratum.value}"


def _rule(causes: Sequence[CellCause]) -> dict[str, str | bool] | None:
    """None unless one set of keys accepts them all."""
    rules = {cause.rule for cause in causes}
    keys = set(chain(*rules))
    if () in rules or len(dict(keys)) < len(keys):
        return None
    rule = dict(sorted(keys))
    # A type reads all of its spellings, so the switches would add nothing.
    return {key: rule[key] for key in ("type", "entries") if key in rule} or rule
