"""The one facade, for the commands, the console and Python programs.

project = Project.load("gates.toml")
project.score().fields[0]        # the worst field
project.gate().answer            # "ship", "no-ship" or "undecided"
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self

from parseval_tui.analysis.analyst import Analyst
from parseval_tui.arguments import AnyPath, as_keys, as_path, optional_path
from parseval_tui.config.load import find_config, load_config
from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.config.schema import Config
from parseval_tui.evaluation import referee, splitting
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator, Facade, Variant, fresh
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.decision import Decision
from parseval_tui.labelling.desk import LabellingDesk
from parseval_tui.model import Action, Dataset
from parseval_tui.pipelines.frozen import keep_frozen
from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.runner.request import RunRequest
from parseval_tui.runner.runs import Runs
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.stamps import Stamp
from parseval_tui.store.store import Store
from parseval_tui.tasks.cells import Cell, Part


class Project(Facade):
    """A gates.toml with its data and store. Every method may raise a `ParsevalError`.

    Each method that reads, here and in `review` and `analysis`, answers as the files and the store
    are when it is called. Attributes are as of the last such call.
    """

    def __init__(
        self,
        path: AnyPath,
        meta_keys: Sequence[str] = (),
        *,
        loaded: tuple[Stamp | None, Config] | None = None,
    ) -> None:
        """`loaded` is gates.toml as the caller has read it, with its stamp from just before."""
        self.path = as_path(path)
        super().__init__(Evaluator(self.path, as_keys(meta_keys), loaded=loaded))
        self.verdicts = self._evaluator.verdicts
        self.runs = Runs(self.path)
        """Starts, stops and reports on runs: the only way to call a model or a command."""
        self.review = ReviewDesk(self._evaluator)
        """Audits, queues, remarks, and verdicts and gold going in and out."""
        self.labelling = LabellingDesk(self._evaluator)
        """Which cells to label next, and labels on them."""
        self.analysis = Analyst(self._evaluator)
        """Comparisons, the trend, what-ifs and reports."""

    @classmethod
    def load(cls, config: AnyPath | None = None, meta_keys: Sequence[str] = ()) -> Self:
        """From a gates.toml or its folder; by default the nearest one upward.

        `meta_keys` names page features to read besides those that gates.toml uses.
        """
        return cls(find_config(optional_path(config)), meta_keys)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.runs.close()
        self._evaluator.close()

    @property
    def workspace(self) -> Workspace:
        return self._evaluator.workspace

    @property
    def config(self) -> Config:
        return self.workspace.config

    @property
    def dataset(self) -> Dataset:
        return self.workspace.dataset

    @property
    def revision(self) -> int:
        """Goes up when the files or the store are found changed, other than by own verdicts."""
        return self._evaluator.revision

    def snapshot(self) -> AbstractContextManager[None]:
        """In this block, methods do not look for changes. That is quicker, and they all agree."""
        return self._evaluator.snapshot()

    def refresh(self, *, files: bool = True) -> bool:
        """Catch up with the store and, unless told not to, the files. Says if anything changed."""
        return self._evaluator.refresh(files=files)

    def evaluate(
        self, pipeline: str | None = None, *, outputs: AnyPath | None = None, machine: bool = False
    ) -> Evaluation:
        """`outputs` replaces the pipeline's own; `machine` leaves people's verdicts out."""
        return self._evaluator.current(pipeline, outputs=optional_path(outputs), machine=machine)

    current = evaluate

    def score(
        self, pipeline: str | None = None, *, by: Sequence[str] = (), machine: bool = False
    ) -> Scoreboard:
        return self.evaluate(pipeline, machine=machine).scoreboard(by)

    def gate(
        self, pipeline: str | None = None, *, outputs: AnyPath | None = None, machine: bool = False
    ) -> Decision:
        return self.evaluate(pipeline, outputs=outputs, machine=machine).decision()

    @fresh
    def until_decided(self, request: RunRequest) -> RunRequest:
        """The request, for `runs`, so that it stops calling once the gate is decided."""
        return referee.until_decided(self._evaluator, request)

    @fresh
    def run_obstacles(self) -> list[str]:
        """A sentence for each clause that such a run cannot show to hold before its end."""
        return referee.run_obstacles(self._evaluator)

    @fresh
    def variant(self, config: Config) -> Variant:
        """The same dataset, outputs and verdicts under other rules or clauses."""
        return self._evaluator.variant(config)

    def judge(
        self, cell: Cell, action: Action, part: Part | None = None, **details: Any
    ) -> Recorded:
        """Give a verdict. It is on disk, and in every score, when this returns.

        The details are those of `Verdicts.record`: note, category, blind, seconds and by.
        """
        return self._evaluator.judge(cell, action, part, **details)

    def undo(self, recorded: Recorded) -> Recorded:
        return self._evaluator.undo(recorded)

    @fresh
    def keep_outputs(self, pipeline: str | None = None) -> None:
        """Copy a pipeline's frozen outputs into the store, so that history outlives their file."""
        name = self.config.pipeline_name(pipeline)
        if isinstance(self.config.pipelines[name], OutputsPipeline):
            with Store.open(self.workspace.store.folder) as store:
                keep_frozen(name, self.evaluate(name).outputs.by_id, store)


def split_dataset(
    config: AnyPath | None,
    group_by: str | None,
    held_out: float,
    seed: int,
    *,
    redraw: bool = False,
) -> tuple[Path, Mapping[str, str], list[str]]:
    """Write the splits file. Gives its path, each item's side and any leakage.

    Not a method, since a project whose gate names a split cannot load until there is one.
    """
    loaded = load_config(find_config(optional_path(config)))
    return splitting.split_dataset(loaded, group_by, held_out, seed, redraw)
