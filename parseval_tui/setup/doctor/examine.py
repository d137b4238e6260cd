"""Every check of a project, in order. A fault hides only the checks that depend on it."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from parseval_tui.config.load import find_config, load_config
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.evaluation.workspace import read_dataset
from parseval_tui.gate.clauses import implied_clauses
from parseval_tui.runner.secrets import Secrets
from parseval_tui.setup.doctor.diagnosis import Diagnosis
from parseval_tui.setup.doctor.files import check_documents
from parseval_tui.setup.doctor.keys import check_keys
from parseval_tui.setup.doctor.pipelines import check_commands, check_outputs
from parseval_tui.setup.doctor.store import check_store
from parseval_tui.store.store import store_folder
from parseval_tui.wording import plural, warnings


def examine(given: Path | None, check_bindings: Callable[[Config], object]) -> list[Diagnosis]:
    """`check_bindings` raises on a `[keys]` table that the console would refuse."""
    try:
        config = load_config(find_config(given))
    except ParsevalError as error:
        return [Diagnosis.of_error("config", error)]
    findings = [Diagnosis("config", "ok", str(config.path))]
    try:
        check_bindings(config)
    except ParsevalError as error:
        findings.append(Diagnosis.of_error("config", error))
    store = list(check_store(store_folder(config.folder)))
    findings += _check_data(config, can_score=all(found.state != "fault" for found in store))
    findings += *check_commands(config), *check_keys(config), *store
    hide = Secrets(config).hide
    return [replace(found, text=hide(found.text), remedy=hide(found.remedy)) for found in findings]


def _check_data(config: Config, *, can_score: bool) -> Iterator[Diagnosis]:
    documents = Documents(store_folder(config.folder))
    with closing(documents.cache):
        try:
            dataset = read_dataset(config, documents)
        except ParsevalError as error:
            yield Diagnosis.of_error("dataset", error)
            return
        items = plural(len(dataset.items), "item")
        yield Diagnosis("dataset", "ok", f"{items} of the {dataset.task} task")
        yield from check_documents(config, dataset, documents)
        documents.flush()
    if not can_score:
        return
    try:
        evaluator = Evaluator(config.path)
    except ParsevalError as error:
        yield Diagnosis.of_error("gate", error)
        return
    with closing(evaluator):
        yield from _check_gate(evaluator)
        for name in config.pipelines:
            yield from check_outputs(evaluator, name)


def _check_gate(evaluator: Evaluator) -> Iterator[Diagnosis]:
    config, workspace = evaluator.config, evaluator.workspace
    try:
        pipeline = config.pipeline_name()
    except ParsevalError as error:
        # With several, `gate --pipeline` still works.
        yield Diagnosis.of_error("gate", error, "warning" if config.pipelines else "fault")
        return
    written = config.gate.require
    if count := len(written) + len(implied_clauses(workspace.scorer.rubric, written)):
        yield Diagnosis("gate", "ok", f'{plural(count, "clause")} on "{pipeline}"')
    else:
        remedy = 'Add a [[gate.require]] table, or tier = "gate" to a field.'
        yield Diagnosis("gate", "warning", "There are no clauses, so `gate` cannot decide.", remedy)
    yield from (Diagnosis("gate", "warning", note) for note in workspace.notes)
    with suppress(ParsevalError):  # The check of that pipeline's outputs reports it.
        for warning in warnings(evaluator.evaluate(pipeline).decision()):
            yield Diagnosis("gate", "warning", warning)
