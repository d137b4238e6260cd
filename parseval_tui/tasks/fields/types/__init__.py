"""The types that a single value can have. A new one is a file here and a line in the table."""

from parseval_tui.tasks.fields.types.bools import BOOL
from parseval_tui.tasks.fields.types.data_type import DataType
from parseval_tui.tasks.fields.types.dates import DATE
from parseval_tui.tasks.fields.types.ids import ID
from parseval_tui.tasks.fields.types.money import MONEY
from parseval_tui.tasks.fields.types.numbers import NUMBER
from parseval_tui.tasks.fields.types.texts import TEXT

TYPES: dict[str, DataType] = {
    "text": TEXT,
    "id": ID,
    "number": NUMBER,
    "money": MONEY,
    "date": DATE,
    "bool": BOOL,
}


def type_choices() -> dict[str, tuple[str, ...]]:
    """The keys of a field's rule that name a type, each with the names that it takes."""
    return {"type": (*TYPES, "list", "rows"), "entries": tuple(TYPES)}
