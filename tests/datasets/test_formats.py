"""The table of input formats is all that a format needs, and all that names one."""

import tomllib

import pytest

from parseval_tui.datasets.entries import Entry
from parseval_tui.datasets.formats import INPUT_FORMATS, InputFormat
from tests.projects import Sample


def read_toml(path, names):
    return [Entry(data, path) for data in tomllib.loads(path.read_text())["item"]]


@pytest.mark.parametrize(("total", "code"), [(5, 0), (6, 1)])
def test_a_format_that_is_added_to_the_table_is_gated(tmp_path, monkeypatch, total, code):
    monkeypatch.setitem(INPUT_FORMATS, "toml", InputFormat(read_toml, (".toml",)))
    sample = Sample(
        tmp_path, {"a": {"total": 5}}, {}, '[[gate.require]]\nmetric = "composed"\nmin = 1'
    )
    (tmp_path / "new.toml").write_text(f'[[item]]\nid = "a"\noutput.total = {total}')
    assert sample.gate("--outputs", tmp_path / "new.toml").code == code
