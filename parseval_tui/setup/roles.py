"""What the name of a key, a column or a pipeline says about whose values it holds."""

from collections.abc import Iterable

from parseval_tui.setup.words import vocabulary

GOLD = vocabulary(
    "gold golden truth truths true groundtruth gt label labels expected expect reference ref "
    "target ideal annotation annotations annotated human"
)
PREDICTED = vocabulary("pred preds predict predicted prediction predictions actual extracted")
"""These leave no doubt. `result` may as well hold a status, and `output` the gold."""
PERHAPS_PREDICTED = PREDICTED | vocabulary(
    "output outputs out result results response answer completion parsed extraction generated"
)
ABOUT_A_VALUE = vocabulary(
    "meta metadata evidence confidence confidences conf score scores match matches correct ok "
    "bbox box boxes citations diff error errors input inputs request prompt schema usage"
)
CANDIDATE = vocabulary("candidate new challenger after")
BASELINE = vocabulary("baseline base old previous prev prod production champion before")


def says(role: frozenset[str], name_words: Iterable[str]) -> bool:
    return not role.isdisjoint(name_words)
