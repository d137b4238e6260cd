"""A name of ours that Textual also has replaces Textual's, and no type checker objects."""

import importlib
import pkgutil

from textual.dom import DOMNode

import parseval_tui.tui

MEANT = {
    *("compose", "get_default_screen", "get_content_height", "notify_style_update"),
    *("render_line", "render_lines", "on_event", "action_copy_text", "_display"),
}


def own_classes(base):
    for each in base.__subclasses__():
        if each.__module__.startswith("parseval_tui."):
            yield each
        yield from own_classes(each)


def test_no_method_replaces_one_of_textuals_by_chance():
    for module in pkgutil.walk_packages(parseval_tui.tui.__path__, "parseval_tui.tui."):
        importlib.import_module(module.name)
    replaced = {
        name
        for each in own_classes(DOMNode)
        for name, value in vars(each).items()
        if (callable(value) or isinstance(value, property)) and not name.startswith("__")
        if any(name in vars(base) for base in each.__mro__ if base.__module__.startswith("textual"))
    }
    assert replaced == MEANT
