import pytest

from parseval_tui.config.load import load_config
from parseval_tui.config.pipelines import CommandPipeline
from parseval_tui.pipelines.watched import watched_files

FILES = (
    *("top.py", "conf.yaml", "src/parse.py", "src/deep/lib.py", "src/notes.md"),
    *("src/.hidden/x.py", "src/env/pyvenv.cfg", "src/env/lib/y.py", "src/node_modules/z.py"),
    *("src/__pycache__/parse.pyc", "tool/__main__.py", "my conf.ini"),
)
SOURCE = {"src/parse.py", "src/deep/lib.py"}


def watched(bench, *command, **settings):
    for name in FILES:
        bench.write(name)
    bench.configure(dataset={"path": "gold.jsonl"})
    found = watched_files(load_config(bench.path), CommandPipeline(command=command, **settings))
    return {file.relative_to(bench.folder).as_posix() for file in found.files}, found.warnings


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (["python", "src/parse.py", "{file}"], SOURCE),
        (["python", "./src/parse.py", "--config=conf.yaml"], {*SOURCE, "conf.yaml"}),
        (["sh", "-c", "python 'src/parse.py' | cat"], SOURCE),
        (["python", "src/parse.py", "--config=my conf.ini"], {*SOURCE, "my conf.ini"}),
        (["sh", "-c", "python src/parse.py 'my conf.ini'"], {*SOURCE, "my conf.ini"}),
        (["python", "-m", "tool", "x" * 5000], {"tool/__main__.py"}),
    ],
)
def test_default_is_the_named_files_and_the_scripts_neighbours(bench, command, files):
    assert watched(bench, *command) == (files, ())


def test_a_stream_named_as_a_path_is_no_file_of_the_command(bench, tmp_path):
    with (tmp_path / "redirected").open("w") as file:
        stream = f"/dev/fd/{file.fileno()}"
        assert watched(bench, "python", "src/parse.py", "-o", stream) == (SOURCE, ())


def test_watch_replaces_the_neighbours_but_not_the_named_files(bench):
    files, _ = watched(bench, "python", "src/parse.py", watch=("*.yaml", "src/deep"))
    assert files == {"src/parse.py", "conf.yaml", "src/deep/lib.py"}


def test_warns_where_a_change_could_go_unseen(bench):
    assert "Cannot tell" in watched(bench, "docling", "conf.yaml")[1][0]
    assert "guards nothing" in watched(bench, "docling", watch=("scr/*.py",))[1][0]
    assert watched(bench, "docling", version="2")[1] == ()
