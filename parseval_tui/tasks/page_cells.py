"""What the two page tasks share: cells that each hold one score from 0 to 1."""

from collections.abc import Callable, Collection, Iterable, Mapping

from parseval_tui.config.schema import Config, FieldRule
from parseval_tui.errors import suggest
from parseval_tui.jsonio import Json
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.tally import NOTHING, ONE, Counts, Human, Rulings, Tally, tally
from parseval_tui.tasks.task import IS_ACCURATE, Case, FieldSpec, Rubric, Scorer, Task

_USABLE_KEYS = {"tier", "feared"}


def page_rubric(config: Config, task: Task, names: Iterable[str]) -> Rubric:
    rules = {name: config.fields.get(name, FieldRule()) for name in names}
    specs = {
        name: FieldSpec(
            name=name,
            type="judge" if name == IS_ACCURATE else "page",
            family="page",
            tier=rule.tier,
            weight=float(rule.tier != "noise"),
            lens="score",
            feared=rule.feared,
        )
        for name, rule in rules.items()
    }
    return Rubric(task, specs, config.composed)


def check_page_fields(config: Config, rubric: Rubric) -> None:
    """Raise on a `[fields.NAME]` that does not fit. `rubric` has the checks' fields too."""
    for name, rule in config.fields.items():
        if name not in rubric.fields:
            cause = f'the {rubric.task.name} task has no field "{name}"'
            raise config.error(cause, suggest(name, rubric.fields), "fields", name)
        for key in sorted(rule.given - _USABLE_KEYS):
            cause = f'"{key}" means nothing for a field of the {rubric.task.name} task'
            raise config.error(cause, "Such a field takes tier and feared.", "fields", name, key)


def page_tally(field: str, score: float, *, has_gold: bool = True, failed: bool = False) -> Tally:
    support = int(has_gold and not failed)
    counts = Counts(
        n=1,
        exact=int(score == 1),
        similarity=int(score * ONE),
        failed=int(failed),
        with_gold=support,
        with_both=support,
    )
    return tally(field, "right" if score == 1 else "wrong", score, counts)


def mean_tallies(
    mean: str, scores: Mapping[str, float], *, has_gold: bool, failed: bool
) -> list[Tally]:
    """A page's `REWARD` or `FIDELITY`, and the part that each of these fields has in it."""
    if not scores:
        return []
    whole = page_tally(mean, sum(scores.values()) / len(scores), has_gold=has_gold, failed=failed)
    parts = {name: Counts(similarity=int(s / len(scores) * ONE)) for name, s in scores.items()}
    return [whole, *(tally(mean + name, "empty", None, part) for name, part in parts.items())]


def is_complete(rubric: Rubric, scores: Mapping[str, float]) -> bool:
    return all(score == 1 or not rubric.fields[name].weight for name, score in scores.items())


def standing_on(rulings: Rulings | None, content: str) -> dict[str, Human]:
    """By field, the verdicts on a page with this content."""
    return {
        field: ruling
        for (field, part, judged), ruling in (rulings or {}).items()
        if judged == content and not part
    }


def page_cells(
    scorer: Scorer,
    case: Case,
    rulings: Rulings,
    hashes: tuple[str, str],
    fields: Collection[str] | None,
    describe: Callable[[Tally], tuple[Json, str]],
) -> list[Cell]:
    """`hashes` are of the content and the document. `describe` gives the gold and the reason
    that go with the machine's tally."""
    machine = scorer.score(case)
    reviewed = scorer.score(case, rulings) if rulings else machine
    before, after = ({cell.field: cell for cell in score.shown} for score in (machine, reviewed))
    cells = []
    for name in fields or filter((before | after).__contains__, scorer.rubric.fields):
        empty = tally(name, "empty", None, NOTHING)
        gold, reason = describe(before.get(name, empty))
        cell = Cell(
            id=case.item.id,
            field=name,
            type=scorer.rubric.fields[name].type,
            content=hashes[0],
            document=hashes[1],
            gold=gold,
            output=case.output.value,
            gold_normalised=None,
            output_normalised=None,
            score=after.get(name, empty).score,
            verdict=after.get(name, empty).outcome,
            machine=before.get(name, empty).outcome,
            human=dict(reviewed.reviewed).get(name),
            reason=machine.error or reason,
            failed=machine.error is not None,
            file=case.item.file,
            page=case.item.page,
        )
        cells.append(cell)
    return cells
