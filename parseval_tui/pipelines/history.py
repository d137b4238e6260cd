"""The outputs of one past run, as they were then."""

from parseval_tui.config.pipelines import OutputsPipeline, RoutePipeline
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.errors import InputError
from parseval_tui.model import Dataset, Outputs
from parseval_tui.pipelines.frozen import kept_outputs
from parseval_tui.pipelines.judging import judgement_of
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.run_outputs import ResultReader
from parseval_tui.store.results import linked_results
from parseval_tui.store.runs import find_run, run_scope
from parseval_tui.store.store import Store
from parseval_tui.tasks.table import task_of


def run_outputs(
    config: Config,
    dataset: Dataset,
    store: Store,
    documents: Documents,
    run_id: int,
    repeat: int = 0,
) -> Outputs:
    """For the items that the dataset still has. Repeats count from 0.

    The judgements are those of the run's own judge, which need not be today's.
    """
    with store.snapshot():
        run = find_run(store, run_id)
        if run is None:
            raise InputError(f"there is no run {run_id}", "`parseval-tui runs` lists them.")
        if run.state == "pruned":
            raise InputError(f"the outputs of run {run_id} were pruned", "Name a later run.")
        scope = run_scope(store, run.id)
        ids = {item.id for item in dataset.items}
        if run.frozen:
            by_id = kept_outputs(store, run.frozen, task_of(dataset))
        else:
            pipeline = config.pipelines.get(run.pipeline)
            maker = None if isinstance(pipeline, OutputsPipeline | RoutePipeline) else pipeline
            made, _ = linked_results(store, run.id, "parse", repeat)
            reader = ResultReader(ProjectData(config, dataset, store, documents), maker)
            by_id = {i.id: reader.output(i, made[i.id]) for i in dataset.items if i.id in made}
        judged, _ = linked_results(store, run.id, "judge", repeat)
    return Outputs(
        {id: output for id, output in by_id.items() if id in ids},
        {id: judgement_of(stored.result) for id, stored in judged.items() if id in ids},
        untried=frozenset() if run.frozen else frozenset(ids - by_id.keys()),
        selection=scope.selection,
    )
