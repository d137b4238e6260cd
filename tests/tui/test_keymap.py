import re
from importlib import import_module
from pathlib import Path

import pytest

from parseval_tui.config.load import load_config
from parseval_tui.errors import ConfigError
from parseval_tui.tui.keymap import CONTEXTS, GROUPS, Keymap
from tests.tui.driving import invoices


def keymap(folder, keys):
    return Keymap(load_config(invoices(folder, f"[keys]\n{keys}").config))


@pytest.mark.parametrize("context", CONTEXTS)
def test_no_two_actions_of_a_screen_share_a_default_key(context):
    keys = [key for group in CONTEXTS[context] for a in GROUPS[group] for key in a.keys.split()]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("context", CONTEXTS)
def test_every_key_that_a_screen_lists_does_something(context):
    module = import_module(f"parseval_tui.tui.screens.{context}")
    screen = getattr(module, f"{context.title().replace('_', '')}Screen")
    calls = (action.call or action.id for group in CONTEXTS[context] for action in GROUPS[group])
    names = {call.partition("(")[0] for call in calls if not call.startswith("app.")}
    assert context == screen.CONTEXT
    assert {name for name in names if not hasattr(screen, f"action_{name}")} == set()


def test_a_chosen_key_is_taken_from_the_action_that_had_it(tmp_path):
    keys = keymap(tmp_path, 'accept = "j"')
    assert keys.action("review", "j").id == "accept"
    assert keys.action("review", "a") is None
    assert keys.shown("review", "down") == ["↓"]
    assert keys.action("scoreboard", "j").id == "down"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('acept = "1"', 'Did you mean "accept"'),
        ('accept = "return"', 'no key "return"'),
        ('accept = "1"\nreject = "1"', 'both "accept" and "reject"'),
    ],
)
def test_a_wrong_key_is_an_error_at_its_line(tmp_path, keys, said):
    with pytest.raises(ConfigError, match=said) as raised:
        keymap(tmp_path, keys)
    assert raised.value.line


def test_the_manual_gives_every_action_with_its_keys():
    manual = (Path(__file__).parents[2] / "docs" / "keys.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*`) \|.*\| `(\w+)` \|$", manual, re.MULTILINE)
    documented = {id: keys.replace("`", "") for keys, id in rows}
    assert documented == {action.id: action.keys for group in GROUPS.values() for action in group}
