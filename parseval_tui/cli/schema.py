"""`parseval-tui schema`."""

from parseval_tui.cli.streams import print_json


def schema() -> None:
    """Print the JSON Schema of gates.toml, from which an editor completes and checks it."""
    from parseval_tui.config.json_schema import config_schema

    print_json(config_schema())
