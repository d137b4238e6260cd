"""`parseval-tui apply`."""

import sys
from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, PipelineOption
from parseval_tui.cli.streams import print_lines, print_note
from parseval_tui.errors import InputError
from parseval_tui.project import Project
from parseval_tui.wording import WOULD


def apply(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write without asking.")] = False,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
) -> None:
    """Show the corrections and labels that are waiting, and write them into your gold.

    It changes those values and no other byte, in JSONL, JSON, CSV, TSV or a folder. For xlsx,
    Parquet and other tools' exports, it lists the changes for you to make. It never writes an
    `accept`, a `--none` label, a correction that reviewers disagree on, or one of a draft.

    With no gold file, it makes gold.jsonl with a line for every document, and names it in
    gates.toml. Documents that you add later are gated too.

    The old file stays as `NAME.DATE-TIME.bak`; for a folder, in a hidden folder inside it. A file
    that changed since it was read is refused. Each file is replaced in one step, so if a crash
    leaves a folder half done, run it again.
    """
    with Project.load(config) as project:
        edit = project.review.gold_edit(pipeline)
        print_lines(edit.diff)
        for why in edit.left:
            print_note(f"not written: {why}")
        if not edit.changes:
            print_lines(["Nothing to write: no correction or label is waiting."])
            return
        if edit.obstacle:  # Before the question, which it would make pointless.
            raise InputError(edit.obstacle)
        print_lines(["", f"With these changes, {WOULD[edit.answer]}."] if edit.answer else [""])
        if not yes:
            print_lines([f"Write {edit.summary} to {edit.path}? [y/N]"])
            if not sys.stdin or sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError("nothing was written", "Answer y, or pass --yes.")
        backup = project.review.apply(edit)
        print_lines([f"Wrote {edit.summary} to {edit.path}."])
        if backup:
            print_lines([f"The old gold is in {backup}."])
