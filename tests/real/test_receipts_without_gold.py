"""The receipts' gold is hidden, and a script answers from it."""

import json
import statistics

from parseval_tui import Project
from tests.labelling.projects import NET, TOTAL, Trials, Unlabelled

TEXTS = "".join(f'[fields.{name}]\ntype = "text"\n' for name in ("company", "date", "address"))


def records(path, key):
    lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {line["id"]: line[key] for line in lines}


def labels_to_decide(data, folder, shuffles):
    truth = records(data / "gold.jsonl", "gold")
    new, old = (records(data / "outputs" / f"{n}.jsonl", "output") for n in ("transcript", "ocr"))
    every = NET.format(0.02).replace('"total"', '"*"')
    files = Unlabelled(folder, new, old, every, fields=TOTAL + TEXTS + Trials.FIELD)
    with Project.load(files.config) as project:
        answers, labels = zip(*map(Trials(project, truth).run, range(shuffles)), strict=True)
    files.set_gold(truth)
    assert set(answers) == {files.gate()["decision"]} == {"ship"}
    return labels


def test_no_field_regresses_is_decided_from_a_tenth_of_the_cells(real_data, tmp_path):
    assert statistics.mean(labels_to_decide(real_data / "receipts", tmp_path, 8)) <= 70
