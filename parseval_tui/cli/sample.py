"""`parseval-tui sample`."""

from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, split_keys
from parseval_tui.cli.reviewing import reviewing
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.textio import visible


def sample(
    size: Annotated[
        int, typer.Option(metavar="N", help="Each stratum gets its share of N, rounded up.")
    ] = 100,
    by: Annotated[
        str | None, typer.Option(metavar="A,B", help="Meta keys. Default: the dataset's strata.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Which pages. Default: 0, or that of the labelled sample."),
    ] = None,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw the blind audit sample, and print its ids. Once it has a label, it can only grow."""
    from parseval_tui.wording import plural

    keys = None if by is None else split_keys(by)
    with reviewing(config, keys or ()) as project:
        drawn = project.review.draw(size, keys, pipeline, seed=seed)
        progress = project.review.progress(pipeline)
    if as_json:
        strata = [{"values": s.values, "size": s.size, "ids": s.ids} for s in drawn.strata]
        print_json({"format": 1, "ids": drawn.ids, "by": drawn.by, "strata": strata})
        return
    print_lines(map(visible, drawn.ids))
    print_note(
        f"{plural(progress.size, 'page')}, {progress.size - progress.done:,} of them to label: in "
        "the console, or with `parseval-tui verdict ID is_accurate accept|reject --blind`."
    )
