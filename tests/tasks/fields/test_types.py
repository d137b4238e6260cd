"""The table of field types is all that a type needs, and all that names one."""

import re
from ipaddress import ip_address

import pytest

from parseval_tui.config.schema import FieldRule
from parseval_tui.setup.field_types import value_type
from parseval_tui.tasks.fields.grounding import Haystack
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.data_type import DataType, Reading
from parseval_tui.tasks.fields.values import Comparer
from tests.projects import Sample, cli

CLAUSE = '[[gate.require]]\nmetric = "composed"\nmin = 1\n'


def read_address(text, locale=None):
    try:
        return Reading(ip_address(text), ip_address(text))
    except ValueError:
        return None


@pytest.fixture
def _with_addresses(monkeypatch):
    address = DataType(
        noun="an address",
        difference="another host",
        read=read_address,
        scan=lambda text: {ip_address(each) for each in re.findall(r"\w*:[\w:]+", text)},
        looks_like=lambda text, words: read_address(text) is not None,
    )
    monkeypatch.setitem(TYPES, "ip", address)


@pytest.mark.usefixtures("_with_addresses")
def test_a_type_that_is_added_to_the_table_is_gated_and_explained(tmp_path):
    rules = '[fields.host]\ntype = "ip"\n[fields.peers]\nentries = "ip"\norder = "set"\n'
    gold = {id: {"host": "2001:db8::1", "peers": ["2001:db8::2", "2001:db8::3"]} for id in "ab"}
    same = {"host": "2001:DB8:0:0:0:0:0:1", "peers": ["2001:db8::03", "2001:db8::02"]}
    sample = Sample(tmp_path, gold, dict.fromkeys("ab", same), rules + CLAUSE)
    assert sample.gate().code == 0
    assert sample.field("host")["type"] == "ip"

    sample.set_outputs({"a": same | {"host": "2001:db8::9"}, "b": same | {"host": "printer"}})
    assert sample.gate().code == 1
    wrong = sample.cli("export", "cells", "--show", "wrong").lines
    reasons = {cell["id"]: cell["reason"] for cell in wrong}
    assert reasons == {"a": "another host", "b": "the output is not an address"}


@pytest.mark.usefixtures("_with_addresses")
def test_grounding_init_and_the_schema_know_a_type_that_is_added():
    comparer, page = Comparer(FieldRule(type="ip"), None), Haystack("Host 2001:db8:0:0::01 is up")
    assert page.holds(comparer, "2001:db8::1", "ip")
    assert not page.holds(comparer, "2001:db8::2", "ip")
    assert value_type("host", ["2001:db8::1"], ()) == "ip"
    assert '"ip"' in cli("schema").out


@pytest.mark.parametrize(
    ("key", "name"), [("type", "mony"), ("entries", "mony"), ("entries", "rows")]
)
def test_an_unknown_type_is_refused_at_its_line(tmp_path, key, name):
    records = {"a": {"total": "$5"}}
    ran = Sample(tmp_path, records, records, f'[fields.total]\n{key} = "{name}"\n{CLAUSE}').cli(
        "gate"
    )
    assert ran.code == 2
    assert f'gates.toml:7: fields.total.{key} cannot be "{name}"' in ran.err
    assert "money" in ran.err
