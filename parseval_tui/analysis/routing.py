"""Which pipeline wins in each stratum, and what a route between them would gain."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from parseval_tui.analysis.comparison import ledger_of
from parseval_tui.arguments import check_choice
from parseval_tui.config.pipelines import Branch, RoutePipeline
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.evaluation import splits
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.jsonio import digest
from parseval_tui.model import Item
from parseval_tui.scoreboard.costs import costs
from parseval_tui.scoreboard.intervals import Interval, paired_intervals
from parseval_tui.scoreboard.ledger import Ledger, Slice, document_of, is_within, where_of
from parseval_tui.scoreboard.metrics import measure
from parseval_tui.tasks.task import Rubric

_FEWEST_DOCUMENTS = 3
"""With fewer to choose on, a stratum gets no branch of its own."""


@dataclass(frozen=True, slots=True)
class Showing:
    """How one pipeline does on some items."""

    pipeline: str
    score: float | None
    cost_per_1000_usd: float | None
    """None unless every item that did not fail has a cost."""


@dataclass(frozen=True, slots=True)
class Contest:
    values: tuple[str, ...]
    """The stratum, under each key. Empty for all items."""
    items: int
    showings: tuple[Showing, ...]
    winner: Showing | None
    """Of equal scores, the cheapest."""


@dataclass(frozen=True, slots=True)
class ProposedRoute:
    branches: tuple[Branch, ...]
    chosen_on: int
    measured_on: int
    """Items of other documents. All that follows is about those."""
    routed: Showing
    single: Showing
    """The pipeline that is best on its own."""
    gain: float
    interval: Interval | None

    @property
    def pays(self) -> bool:
        """It scores more, or the same for less."""
        cost, before = self.routed.cost_per_1000_usd, self.single.cost_per_1000_usd
        is_cheaper = cost is not None and before is not None and cost < before
        return self.gain > 0 or (self.gain == 0 and is_cheaper)


@dataclass(frozen=True, slots=True)
class Routing:
    by: tuple[str, ...]
    metric: str
    whole: Contest
    strata: tuple[Contest, ...]
    route: ProposedRoute | None
    """None where no stratum speaks for a second pipeline."""
    notes: tuple[str, ...]


def routing(evaluator: Evaluator, by: Sequence[str], field: str | None, machine: bool) -> Routing:
    """Over the items that every pipeline has."""
    workspace, pipelines = evaluator.workspace, evaluator.config.pipelines
    rubric = workspace.scorer.rubric
    known = sorted(workspace.meta_keys)
    for key in by:
        check_choice("meta key", key, known)
    if field is not None:
        check_choice("field", field, rubric.fields)
    found, notes = _scored(evaluator, machine)
    ids = set(workspace.items).intersection(*(each.cases for each in found.values()))
    if not found or not ids:
        raise InputError("no item has an output of every pipeline", "Run them in full.")
    if len(ids) < len(workspace.items):
        notes.append(f"On the {len(ids):,} of {len(workspace.items):,} items that all have.")
    contests = _Contests(rubric, tuple(by), field)
    whole, *strata = contests.among({name: ledger_of(e, ids) for name, e in found.items()})
    # A route only repeats its sources.
    sources = {n: e for n, e in found.items() if not isinstance(pipelines[n], RoutePipeline)}
    route = contests.route(sources, *_halves([workspace.items[id] for id in sorted(ids)], by))
    return Routing(tuple(by), field or rubric.headline, whole, tuple(strata), route, tuple(notes))


def _scored(evaluator: Evaluator, machine: bool) -> tuple[dict[str, Evaluation], list[str]]:
    found, notes = {}, []
    for name in evaluator.config.pipelines:
        try:
            evaluation = evaluator.evaluate(name, machine=machine)
        except ParsevalError as error:
            notes.append(f'"{name}" is left out: {error}')
            continue
        if evaluation.outputs.outdated:
            notes.append(f'The run of "{name}" is outdated.')
        if evaluation.cases:
            found[name] = evaluation
        else:
            notes.append(f'"{name}" is left out: it has not been run.')
    return found, notes


def _halves(items: Sequence[Item], by: Sequence[str]) -> tuple[set[str], set[str]]:
    """To choose on and to measure on: dev and held-out, or half of each stratum's documents."""
    dev, held_out = (
        {item.id for item in items if splits.split_name(item.strata(splits.KEY)[0]) == side}
        for side in (splits.DEV, splits.HELD_OUT)
    )
    if dev and held_out:
        return dev, held_out
    documents: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        documents[document_of(item)].append(item)
    # By id and not by path, so that the halves are the same on any machine.
    ordered = sorted(
        documents.values(), key=lambda pages: ([*map(pages[0].strata, by)], digest(pages[0].id))
    )
    first = {item.id for pages in ordered[::2] for item in pages}
    return first, {item.id for item in items} - first


class _Contests:
    def __init__(self, rubric: Rubric, by: tuple[str, ...], field: str | None) -> None:
        self._rubric, self._by, self._field = rubric, by, field

    def among(self, ledgers: Mapping[str, Ledger]) -> list[Contest]:
        """All items first, then each stratum, the largest first."""
        groups = {name: {(): e.whole, **e.groups(self._by)} for name, e in ledgers.items()}
        contests = []
        for values, items in next(iter(groups.values())).items():
            showings = tuple(self._showing(name, each[values]) for name, each in groups.items())
            contests.append(Contest(values, len(items.entries), showings, _best(showings)))
        return sorted(contests, key=lambda contest: (-contest.items, contest.values))

    def route(
        self, sources: Mapping[str, Evaluation], chosen_on: set[str], measured_on: Collection[str]
    ) -> ProposedRoute | None:
        if len(sources) < 2 or not measured_on:
            return None
        branches = self._branches({name: ledger_of(e, chosen_on) for name, e in sources.items()})
        if len({branch.use for branch in branches}) < 2:
            return None
        ledgers = {name: ledger_of(each, measured_on) for name, each in sources.items()}
        picks = [(where_of(branch.where), ledgers[branch.use].whole.entries) for branch in branches]
        ledger = Ledger()
        ledger.update(
            [
                next(entries[id] for where, entries in picks if is_within(entries[id].item, where))
                for id in picks[0][1]
            ]
        )
        routed, single = self._showing("route", ledger.whole), self.among(ledgers)[0].winner
        if single is None or single.score is None or routed.score is None:
            return None
        before, target = ledgers[single.pipeline].whole, (self._field, "score")
        (interval,) = paired_intervals(self._rubric, before, ledger.whole, [target])
        gain = round(routed.score - single.score, 12) + 0.0
        return ProposedRoute(
            branches, len(chosen_on), len(measured_on), routed, single, gain, interval
        )

    def _branches(self, ledgers: Mapping[str, Ledger]) -> tuple[Branch, ...]:
        whole, *strata = self.among(ledgers)
        if whole.winner is None:
            return ()
        usual, branches = whole.winner.pipeline, []
        for contest in strata:
            # Listed first, it wins a tie.
            winner = _best(sorted(contest.showings, key=lambda each: each.pipeline != usual))
            documents = ledgers[usual].groups(self._by)[contest.values].units.documents
            if winner and winner.pipeline != usual and documents >= _FEWEST_DOCUMENTS:
                where = dict(zip(self._by, contest.values, strict=True))
                branches.append(Branch(use=winner.pipeline, where=where))
        return (*branches, Branch(use=usual, where={}))

    def _showing(self, name: str, items: Slice) -> Showing:
        spent = costs(items)
        cost = spent.cost_usd if spent.unpriced <= spent.failed else None
        score = measure(self._rubric, items.totals(), self._field, "score")
        return Showing(name, score, None if cost is None else 1000 * cost)


def _best(showings: Iterable[Showing]) -> Showing | None:
    def rank(showing: Showing) -> tuple[float, bool, float]:
        cost = showing.cost_per_1000_usd
        return -round(showing.score or 0, 12), cost is None, round(cost or 0, 9)

    return min((each for each in showings if each.score is not None), key=rank, default=None)
