import json
import subprocess
import sys

import pytest

from parseval_tui.store.store import Store, store_folder
from tests.projects import cli, write_lines
from tests.tui.pdfs import write_pdf
from tests.tui.terminal import Terminal

SLOW = """
import pathlib, sys, time
while not pathlib.Path(sys.argv[1] + ".go").exists():
    time.sleep(0.02)
print('{"total": "10"}')
"""


@pytest.fixture
def config(tmp_path):
    """Its command answers for an item once a file named after that exists."""
    for id in "abc":
        write_pdf(tmp_path / "pdfs" / f"{id}.pdf", "Total 10", scanned=True)
    write_lines(tmp_path / "gold.jsonl", [{"id": id, "gold": {"total": "10"}} for id in "abc"])
    (tmp_path / "slow.py").write_text(SLOW)
    command = json.dumps([sys.executable, "slow.py", str(tmp_path / "{id}")])
    path = tmp_path / "gates.toml"
    path.write_text(
        '[dataset]\npath = "gold.jsonl"\nfiles = "pdfs"\n[fields.total]\ntier = "gate"\n'
        f"[pipelines.slow]\ncommand = {command}\nconcurrency = 3\n"
    )
    yield path
    cli("stop", "--config", path)


def test_a_run_fills_the_scores_live_and_outlives_the_console(config):
    arguments = "-m", "parseval_tui", "--config", config
    with Terminal(*arguments) as terminal:
        terminal.shows("Press r to run")
        terminal.send("r")
        terminal.shows("y start")
        terminal.press_until("y", "running", "0 of 3")
        (config.parent / "a.go").touch()
        terminal.shows("1 of 3 items", "1.000 provisional", "CANNOT DECIDE")

        terminal.send("\r")
        terminal.shows("a.pdf · page 1 of 1 · image")
        assert b"SHIP" not in terminal.received
        terminal.send("?")
        terminal.shows("Keys of the review screen")
        assert b"NOT SAVED" not in terminal.received
        assert terminal.quit() == 0
    with Store.read(store_folder(config.parent)) as store:
        assert store.verdicts() == []

    with Terminal(*arguments) as terminal:
        terminal.shows("running", "1 of 3")
        terminal.send("r")
        terminal.shows("x stop the run")
        terminal.send("x")
        terminal.shows("stopped", "y start")
        (config.parent / "b.go").touch()
        (config.parent / "c.go").touch()
        terminal.press_until("y", "✓ SHIP", "3 items")
        assert terminal.quit() == 0


def test_the_scoring_process_starts_before_textual_is_imported():
    modules = "launch", "backend.board", "backend.cells"
    code = "".join(f"import parseval_tui.tui.{name}\n" for name in modules)
    code += "import parseval_tui.cli.main, parseval_tui.cli.console\n"
    code += "import sys; print({'typer', 'textual', 'litellm', 'pymupdf'} & set(sys.modules))"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout.strip() == "set()"
