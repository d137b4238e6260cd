"""The pages of docs/ that are made from the code."""

import json

from parseval_tui.cli.schema import config_schema
from scripts.reference.command_line import PROGRAM, commands, commands_page
from scripts.reference.config import config_page
from scripts.reference.python_api import python_page
from scripts.reference.tables import codes_page, keys_page, methods_page

__all__ = ["PROGRAM", "commands", "pages"]


def pages() -> dict[str, str]:
    return {
        "commands.md": commands_page(),
        "config.md": config_page(),
        "codes.md": codes_page(),
        "keys.md": keys_page(),
        "methods.md": methods_page(),
        "python.md": python_page(),
        "gates.schema.json": json.dumps(config_schema(), indent=2, ensure_ascii=False) + "\n",
    }
