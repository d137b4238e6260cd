"""Opens the console."""

import gc
import os
from contextlib import closing
from pathlib import Path

from parseval_tui.errors import ParsevalError
from parseval_tui.tui.backend.board import first_pipeline, warm_up
from parseval_tui.tui.backend.channel import Channel


def launch(config_path: Path, pipeline: str | None) -> None:
    # Where a shell exports these, Textual believes them over the window, and never resizes.
    for name in ("COLUMNS", "LINES"):
        os.environ.pop(name, None)
    # The scoring process starts first, so that it reads the data while Textual is imported.
    with closing(Channel(config_path)) as channel:
        pipeline = first_pipeline(channel.config, pipeline)
        channel.submit(warm_up, pipeline)

        # What importing makes lives as long as the console, so collecting it would be wasted.
        gc.disable()
        from parseval_tui.tui.app import Console

        gc.freeze()
        gc.enable()
        console = Console(channel, pipeline)
        console.run()
    if console.return_code:
        raise ParsevalError("the console crashed", "Verdicts and runs are safe: open it again.")
