"""Follows a guide as its reader would. `python -m tests.docs.guides` rewrites the shown output.

`sh` blocks are run. In `console` blocks, each `$ ` line is run and its output follows it; a last
line of `…` cuts that after as many paragraphs as are shown. A `toml` block that starts with
`# Add to gates.toml` is added to it.
"""

import contextlib
import io
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from parseval_tui import Project
from parseval_tui.cli.main import run_command
from scripts.demo.invoices.invoice import invoices
from scripts.demo.invoices.unlabelled import truth
from tests.docs.manual import GUIDES
from tests.environment import isolate

LABELS = "<!-- The test labels here, with the right answers. -->"
CUT = "…"
_STEP = re.compile(rf"^```(\w+)\n(.*?)^```$|^{re.escape(LABELS)}$", re.MULTILINE | re.DOTALL)
_TIMES = re.compile(r"\b\d+ s$|\d{8}-\d{6}", re.MULTILINE)


class Shell:
    """parseval-tui runs in this process, which saves a second a command."""

    def __init__(self, home):
        self.home, self.code = home, 0

    def run(self, line):
        words = shlex.split(line)
        if words[0] == "cd":
            os.chdir(words[1])
            return ""
        if words[0] != "parseval-tui":
            script = line.replace("$?", str(self.code))
            return subprocess.check_output(script, shell=True, text=True)
        screen = out = io.StringIO()
        if ">" in words:
            *words, _, file = words
            out = Path(file).open("w", encoding="utf-8")  # noqa: SIM115
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(screen):
            self.code = run_command(words[1:])
        if out is not screen:
            out.close()
        shown = screen.getvalue().replace(str(self.home), "~")
        is_answer = words[1] == "gate" and not shown.startswith("error")
        assert self.code == 0 or is_answer, f"{line}: {shown}"
        # A run that takes long also logs its progress.
        return re.sub(r"(?m)^(?![✓!]).*\n", "", shown) if words[1] == "run" else shown

    def session(self, block):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            output = self.run(command)
            if shown.endswith(f"{CUT}\n"):
                paragraphs = output.rstrip("\n").split("\n\n")[: shown.count("\n\n") + 1]
                output = "\n\n".join(paragraphs) + f"\n{CUT}\n"
            yield f"$ {command}\n"
            yield shown if _TIMES.sub("", shown) == _TIMES.sub("", output) else output

    def step(self, found):
        language, block = found.groups()
        if language == "console":
            return f"```console\n{''.join(self.session(block))}```"
        if language == "sh":
            for line in block.splitlines():
                self.run(line)
        elif language == "toml" and block.startswith("# Add to gates.toml"):
            with Path("gates.toml").open("a", encoding="utf-8") as config:
                config.write(f"\n{block}")
        elif found[0] == LABELS:
            label_until_decided()
        return found[0]


def label_until_decided():
    right = {invoice.id: truth(invoice) for invoice in invoices()}
    with Project.load() as project:
        while cells := project.labelling.next(1):
            project.labelling.label(cells[0].id, cells[0].field, right[cells[0].id][cells[0].field])


def followed(guide):
    """The guide's text, with what its commands print today."""
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        return _STEP.sub(Shell(Path.cwd()).step, guide.read_text(encoding="utf-8"))


if __name__ == "__main__":
    isolate(os.environ)
    for guide in GUIDES:
        guide.write_text(followed(guide), encoding="utf-8", newline="\n")
