"""Records that the form's builder passes over would have taught it nothing."""

from hypothesis import given
from hypothesis import strategies as st

from parseval_tui.config.schema import FieldRule
from parseval_tui.model import Item
from parseval_tui.tasks.fields.records import NameClash
from parseval_tui.tasks.fields.shapes import Shapes

KEYS = st.sampled_from(["a", "b", "a.b", "$unresolved"])
VALUES = st.recursive(
    st.sampled_from([None, "", "x", 1, True]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)
ROWS = st.lists(st.dictionaries(KEYS, VALUES, max_size=1), max_size=2)
RECORDS = st.dictionaries(KEYS, VALUES | ROWS, max_size=2)


def learnt(shapes):
    tables = {name: learnt(table) for name, table in shapes.tables.items()}
    kinds = {name: set(found) for name, found in shapes.kinds.items()}
    return kinds, {name: set(found) for name, found in shapes.entry_kinds.items()}, tables


def having_seen(*records):
    shapes = Shapes({}, FieldRule(), "")
    for record in records:
        shapes.observe(record, Item("a"))
    return shapes


def test_the_usual_invoice_is_known_after_one_like_it():
    shapes = having_seen({"n": 1, "to": {"city": "x"}, "rows": [{"v": "x"}]})
    assert shapes.knows([{"n": 2, "to": {"city": "y"}, "rows": [{"v": "y"}, {"v": "z"}]}])
    assert not shapes.knows([{"n": 2}, {"rows": [{"v": "y"}, {"w": "z"}]}])


@given(st.lists(RECORDS, max_size=3), RECORDS)
def test_a_known_record_adds_nothing(earlier, record):
    usual = {"a": [{"a": "x", "b": None}], "b": {"a": 1, "b": "x"}}
    try:
        shapes = having_seen(usual, *earlier)
    except NameClash:
        return
    if shapes.knows([record]):
        assert learnt(having_seen(usual, *earlier, record)) == learnt(shapes)
