from contextlib import closing
from dataclasses import replace
from operator import attrgetter

import pytest

from parseval_tui.config.load import load_config
from parseval_tui.tui.backend import channel as module
from tests.tui.driving import invoices


@pytest.mark.parametrize(
    ("edit", "keys"), [("", {"quit": "Z"}), ('\n[keys]\nquit = "X"', {"quit": "X"})]
)
def test_gates_toml_is_loaded_once_unless_it_changes_meanwhile(tmp_path, monkeypatch, edit, keys):
    path = invoices(tmp_path).config
    marked = replace(load_config(path), keys={"quit": "Z"})
    monkeypatch.setattr(module, "load_config", lambda path: marked)
    with closing(module.Channel(path)) as channel:
        if edit:
            path.write_text(path.read_text() + edit)
        assert channel.submit(attrgetter("config.keys")).result() == keys
