"""The one facade, for the commands, the console and Python programs.

project = Project.load("gates.toml")
project.score().fields[0]        # the worst field
project.gate().answer            # "ship", "no-ship" or "undecided"
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from parseval_tui.config.load import find_config, load_config
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.gate.decision import Decision
from parseval_tui.scoreboard.results import Scoreboard

if TYPE_CHECKING:
    from parseval_tui.analysis.analyst import Analyst
    from parseval_tui.review.desk.facade import ReviewDesk
    from parseval_tui.runner.runs import Runs


class Project(Evaluator):
    """A gates.toml with its data and store. Every method may raise a `ParsevalError`."""

    @classmethod
    def load(cls, config: str | PathLike[str] | None = None, meta_keys: Sequence[str] = ()) -> Self:
        """From a gates.toml or its folder; by default the nearest one upward.

        `meta_keys` names page features to read besides those that gates.toml uses.
        """
        return cls(find_config(None if config is None else Path(config)), meta_keys)

    def close(self) -> None:
        if "runs" in vars(self):
            self.runs.close()
        super().close()

    def score(
        self, pipeline: str | None = None, *, by: Sequence[str] = (), machine: bool = False
    ) -> Scoreboard:
        """The scores as the files and the store are now."""
        return self.current(pipeline, machine=machine).scoreboard(by)

    def gate(
        self, pipeline: str | None = None, *, outputs: Path | None = None, machine: bool = False
    ) -> Decision:
        """The decision as the files and the store are now."""
        return self.current(pipeline, outputs=outputs, machine=machine).decision()

    @cached_property
    def runs(self) -> "Runs":
        """Starts, stops and reports on runs: the only way to call a model or a command."""
        from parseval_tui.runner.runs import Runs

        return Runs(self.path)

    @cached_property
    def review(self) -> "ReviewDesk":
        """Audits, queues, remarks, and verdicts and gold going in and out."""
        from parseval_tui.review.desk.facade import ReviewDesk

        return ReviewDesk(self)

    @cached_property
    def analysis(self) -> "Analyst":
        """Comparisons, the trend, what-ifs and reports."""
        from parseval_tui.analysis.analyst import Analyst

        return Analyst(self)


def split_dataset(
    config: Path | None, group_by: str | None, held_out: float, seed: int, *, redraw: bool = False
) -> tuple[Path, Mapping[str, str], list[str]]:
    """Write the splits file. Gives its path, each item's side and any leakage.

    Not a method, since a project whose gate names a split cannot load until there is one.
    """
    from parseval_tui.evaluation.splitting import split_dataset

    return split_dataset(load_config(find_config(config)), group_by, held_out, seed, redraw)
