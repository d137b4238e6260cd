"""How often a sample gives the wrong answer, with the gate read after every label.

python -m tests.labelling.simulation [TRIALS] [RISK]

Each set has 60 items, and is as near to the other answer as one item can bring it.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from parseval_tui import Project
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.sampling import survey_of
from parseval_tui.gate.conjunction import decide
from parseval_tui.model import Judgement
from parseval_tui.scoreboard.ledger import Ledger
from tests.labelling.projects import EXACT, NET, TOTAL, Trials, Unlabelled

FAILED = object()
# The truth, the new output and the old one.
RIGHT, WRONG, FIXED = ("1", "1", "1"), ("1", "2", "2"), ("1", "1", "2")
BROKEN, MISSING, INVENTED = ("1", "2", "1"), ("1", None, "1"), (None, "1", None)
EMPTY, CRASHED, OLD_CRASHED = (None, None, None), ("1", FAILED, "1"), ("1", "2", FAILED)
AMBIGUOUS, UNRESOLVED = ("1234", "1,234", "1234"), ({"$unresolved": "?"}, "1", "2")


def floor(metric, least):
    return EXACT.format(least).replace("exact", metric)


EACH = '\neach = "half"'
FALSE = {
    "exact": (floor("exact", 0.6), [RIGHT] * 35 + [WRONG] * 25),
    "precision": (floor("precision", 0.6), [RIGHT] * 29 + [INVENTED] * 21 + [MISSING] * 10),
    "recall": (floor("recall", 0.6), [RIGHT] * 29 + [MISSING] * 21 + [INVENTED] * 10),
    "f1": (floor("f1", 0.6), [RIGHT] * 29 + [WRONG] * 11 + [MISSING, INVENTED] * 10),
    "complete": ('metric = "complete"\nmin = 0.6', [RIGHT] * 30 + [EMPTY] * 5 + [WRONG] * 25),
    "each stratum": (floor("exact", 0.6) + EACH, [RIGHT] * 47 + [WRONG] * 13),
    "failed items": (floor("precision", 0.6), [RIGHT] * 35 + [WRONG] * 5 + [CRASHED] * 20),
    "ambiguous values": (floor("exact", 0.6), [RIGHT] * 35 + [WRONG] * 5 + [AMBIGUOUS] * 20),
    "unresolved values": (floor("exact", 0.6), [RIGHT] * 29 + [WRONG] * 21 + [UNRESOLVED] * 10),
    "net_broken": (NET.format(0.1), [FIXED] * 20 + [BROKEN] * 27 + [RIGHT] * 13),
    "net_broken, each stratum": (
        NET.format(0.1) + EACH,
        [FIXED] * 43 + [BROKEN] * 17,
    ),
    "net_broken, failed and ambiguous": (
        NET.format(0.1),
        [FIXED] * 20 + [CRASHED, OLD_CRASHED, AMBIGUOUS] * 9 + [RIGHT] * 13,
    ),
}
TRUE = {
    "exact, each stratum": (floor("exact", 0.6) + EACH, ([RIGHT] * 18 + [WRONG] * 12) * 2),
    "net_broken": (NET.format(0.1), [FIXED] * 20 + [BROKEN] * 26 + [RIGHT] * 14),
}


def wrong_answers(folder, clause, items, trials, risk):
    """Counts the SHIPs where all the gold would not give one, or the NO-SHIPs where it would."""
    truth, new, old = (
        {
            f"i{n:02}": {"total": item[side]}
            for n, item in enumerate(items)
            if item[side] is not FAILED
        }
        for side in range(3)
    )
    meta = {id: {"half": n // 30} for n, id in enumerate(truth)}
    fields, gold = TOTAL + Trials.FIELD, {id: {} for id in truth}
    files = Unlabelled(folder, new, old, clause, risk=risk, fields=fields, gold=gold, meta=meta)
    with Project.load(files.config) as project:
        answers = [answer for answer, _ in map(Trials(project, truth).run, range(trials))]
    files.set_gold(truth)
    ships = files.gate()["decision"] == "ship"
    return ships, answers.count("no-ship" if ships else "ship")


def wrong_ships_of_a_run(folder, trials, risk):
    """The judge's `accuracy`, with untried pages: 35 of 60 are right, and 10 are unjudged."""
    ids = [f"p{n:02}" for n in range(60)]
    files = Unlabelled(
        folder,
        dict.fromkeys(ids, "Text"),
        None,
        'metric = "accuracy"\nmin = 0.6',
        risk=risk,
        fields="",
    )
    files.config.write_text(
        files.config.read_text().replace('absent = "unlabelled"', 'task = "judge"')
    )
    replies = map(Judgement, [True] * 35 + [False] * 15 + [None] * 10)
    with Project.load(files.config) as project:
        workspace, outputs = project.workspace, project.evaluate().outputs
        given = replace(
            outputs, judgements=dict(zip(ids, replies, strict=True)), untried=frozenset()
        )
        whole = Evaluation(workspace, "new", None, given=given)
        whole.follow_outputs()
    ships = 0
    for number in range(trials):
        ledger = Ledger()
        survey = survey_of(workspace, ledger, {}, f"trial {number}", frozenset(ids))
        facts = replace(whole.facts(), ledger=ledger, survey=survey)
        for item in survey.order:
            ledger.update([whole.ledger.whole.entries[item.id]])
            if (answer := decide(facts, workspace.config, "new").answer) != "undecided":
                ships += answer == "ship"
                break
    return ships


def main(folder, trials, risk):
    for wrong, sets in ("SHIP", FALSE), ("NO-SHIP", TRUE):
        for name, (clause, items) in sets.items():
            _, count = wrong_answers(folder, clause, items, trials, risk)
            print(f"{name:34} wrong {wrong:8}{count / trials:6.1%}", flush=True)
    share = wrong_ships_of_a_run(folder / "run", trials, risk) / trials
    print(f"{'accuracy, until decided':34} wrong {'SHIP':8}{share:6.1%}")


if __name__ == "__main__":
    trials, risk = [*sys.argv[1:], *["400", "0.05"][len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(trials), float(risk))
