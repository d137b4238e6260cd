"""`parseval-tui split`."""

from collections import Counter
from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, JsonOption
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.project import split_dataset
from parseval_tui.reports.json_report import FORMAT


def split(
    group_by: Annotated[
        str | None, typer.Option(metavar="KEY", help="A meta key whose groups are kept whole.")
    ] = None,
    held_out: Annotated[
        float, typer.Option(min=0.01, max=0.99, help="The share of the items to hold out.")
    ] = 0.3,
    seed: int = 0,
    redraw: Annotated[
        bool, typer.Option("--redraw", help="Forget the earlier sides, which are otherwise kept.")
    ] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Divide the items into `dev` and `held-out`, in a file to commit.

    Each group, and each document with its copies, goes whole to one side. Run it again when the
    dataset grows: earlier items keep their side. A `split` key in your own meta works in place of
    the file, where `holdout`, `heldout` and `hold-out` all mean `held-out`.
    """
    path, sides, leaks = split_dataset(config, group_by, held_out, seed, redraw=redraw)
    if as_json:
        ids = {side: sorted(id for id in sides if sides[id] == side) for side in sides.values()}
        print_json({"format": FORMAT, "file": str(path), "splits": ids, "leakage": leaks})
    else:
        counts = ", ".join(f"{n:,} {side}" for side, n in sorted(Counter(sides.values()).items()))
        advice = 'To decide on unseen items, set split = "held-out" under [gate].'
        print_lines([f"{path}: {counts}.", advice])
    for leak in leaks:
        print_note(leak)
