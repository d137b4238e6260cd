"""True and false, also as yes and no, or 1 and 0."""

from parseval_tui.tasks.fields.types.data_type import DataType, Reading
from parseval_tui.tasks.fields.types.locales import Conventions

_SPELLINGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_bool(text: str, _: Conventions | None = None) -> Reading | None:
    truth = _SPELLINGS.get(text.strip().casefold())
    return None if truth is None else Reading(truth, truth)


BOOL = DataType(noun="true or false", difference="the opposite", read=read_bool, is_printed=False)
