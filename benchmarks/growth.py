"""How a cold `gate` grows with ten times the pages, fields, strata and verdicts.

    python benchmarks/growth.py

Each job is its own baseline: nothing should take more than about ten times as long.
"""

import json
import random
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from invoices import CONFIG, write_project
from processes import PARSEVAL, best_of, compile_package

from parseval_tui.jsonio import digest
from parseval_tui.model import Verdict
from parseval_tui.project import Project
from parseval_tui.review.verdicts.records import Records

GATE = (*PARSEVAL, "gate", "--json")
WORDS = ("net", "sales", "rose", "by", "4.5%", "to", "1,200", "units", "in", "the", "third", "year")


def write(folder: Path, config: str, pairs: Iterable[tuple[object, object, object]]) -> None:
    folder.mkdir()
    (folder / "gates.toml").write_text(config)
    with (folder / "gold.jsonl").open("w") as golds, (folder / "outputs.jsonl").open("w") as outs:
        for id, (gold, output, meta) in enumerate(pairs):
            print(json.dumps({"id": id, "gold": gold, "meta": meta}), file=golds)
            print(json.dumps({"id": id, "output": output}), file=outs)


def pages(folder: Path, count: int) -> None:
    rng = random.Random(0)

    def page() -> tuple[str, str, object]:
        text = "\n\n".join(" ".join(rng.choices(WORDS, k=40)) for _ in range(6))
        return text, text.replace("rose", "rosc", 2), {}

    write(folder, CONFIG, (page() for _ in range(count)))


def fields(folder: Path, count: int) -> None:
    rng = random.Random(0)
    gold = {f"field{n}": f"value {n}" for n in range(count)}
    outputs = (
        {k: v if rng.random() < 0.9 else "other" for k, v in gold.items()} for _ in range(300)
    )
    write(folder, CONFIG, ((gold, output, {}) for output in outputs))


def strata(folder: Path, count: int) -> None:
    config = CONFIG.replace("[pipelines", 'strata = ["vendor"]\n[pipelines') + 'each = "vendor"\n'
    record = {f"field{n}": n for n in range(10)}
    write(folder, config, ((record, record, {"vendor": f"v{n % count}"}) for n in range(10_000)))


def verdicts(folder: Path, count: int) -> None:
    """In a committed file, since a cold run starts with no store."""
    write_project(folder, 10_000)
    with (folder / "gates.toml").open("a") as config:
        config.write('[review]\nverdicts = "verdicts.jsonl"\n')
    with Project.load(folder) as project:
        project.verdicts.file_may_be_missing = True
        given = (
            Verdict(
                *(id, name, "", "accept", "", digest(value, case.output.value[name])),
                *("reviewer", "2026-01-01T00:00:00.000000+00:00"),
            )
            for id, case in list(project.evaluate().cases.items())[: count // 2]
            for name, value in list(case.item.gold.items())[:2]
        )
        project.verdicts.keep(Records(frozenset(given)))
        project.review.write_committed()


JOBS: dict[Callable[[Path, int], None], int] = {
    pages: 300,
    fields: 100,
    strata: 200,
    verdicts: 2000,
}


def main() -> None:
    compile_package()
    with tempfile.TemporaryDirectory() as temporary:
        for job, size in JOBS.items():
            costs = []
            for count in (size, 10 * size):
                job(folder := Path(temporary, f"{job.__name__}{count}"), count)
                costs.append(best_of(1, GATE, folder))
                print(f"{count:7,} {job.__name__:9}{costs[-1]}")
            print(f"{'':17}{costs[1].over(costs[0])}")


if __name__ == "__main__":
    main()
