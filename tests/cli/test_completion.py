import os
import shutil
import subprocess
import sysconfig

import pytest

SCRIPTS = sysconfig.get_path("scripts")
SESSION = """
eval "$(parseval-tui --show-completion; echo)"
read -ra COMP_WORDS <<< "$1"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_parseval_tui_completion parseval-tui
echo "${COMPREPLY[@]}"
"""


@pytest.mark.skipif(
    not (shutil.which("bash") and shutil.which("parseval-tui", path=SCRIPTS)),
    reason="it needs bash and the installed command",
)
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ga", "gate"), ("export ce", "cells"), ("gate --js", "--json"), ("demo pa", "pages")],
)
def test_bash_completes_commands_options_and_choices(typed, offered, tmp_path):
    done = subprocess.run(
        ["bash", "--norc", "-c", SESSION, "bash", f"parseval-tui {typed}"],
        env={**os.environ, "PATH": SCRIPTS + os.pathsep + os.environ["PATH"]},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.stdout.split(), done.stderr) == ([offered], "")
