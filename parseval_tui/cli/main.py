"""The entry point: turns every way of ending into an exit code."""

import gc
import sys
from typing import NoReturn

from parseval_tui.cli import exits
from parseval_tui.cli.streams import print_error


def main() -> NoReturn:
    # These read everything once and end: collecting garbage, on the way or at exit,
    # would walk millions of live objects to free none.
    arguments = sys.argv[1:]
    if arguments[:1] in (["gate"], ["report"], ["compare"]):
        gc.disable()
    code = run_command(arguments)
    gc.freeze()
    sys.exit(code)


def run_command(arguments: list[str]) -> int:
    try:
        # In here, so that an interruption or a broken install while importing is exit 2 too.
        from parseval_tui.cli.app import run_app

        return run_app(arguments)
    except (Exception, KeyboardInterrupt) as error:
        print_error(error)
        return exits.ERROR
