import re
import subprocess
import sys

import pymupdf
import pytest

from tests.demo.sets import DATA, ROOT

NOT_GENERATED = {"invoices/extract.py", "pages/gates.toml", "unlabelled/gates.toml"}


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for name in ("invoices", "unlabelled", "pages", "judge")
        for path in (folder / name).rglob("*")
        if path.is_file() and not {".parseval", "__pycache__"} & set(path.parts)
    }


def generate(folder):
    subprocess.run([sys.executable, "-m", "scripts.demo", folder], cwd=ROOT, check=True)
    return files(folder)


def content(name, data):
    """A PDF's bytes follow the version of PyMuPDF; its words do not."""
    if name.endswith(".pdf"):
        return [page.get_text().split() for page in pymupdf.open(stream=data)]
    # The judge's replies and the labels are tied to the PDFs by hashes.
    return re.sub(rb"[0-9a-f]{32}", b"", data) if name.startswith("judge/") else data


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("generated"))


def test_committed_files_are_the_generators(generated):
    committed = files(DATA)
    assert set(committed) - NOT_GENERATED == set(generated)
    stale = [n for n, data in generated.items() if content(n, data) != content(n, committed[n])]
    assert stale == []


def test_a_second_run_gives_the_same_bytes(generated, tmp_path):
    assert [name for name, data in generate(tmp_path).items() if data != generated[name]] == []


def test_the_sets_stay_small_enough_to_ship_in_the_package():
    assert sum(map(len, files(DATA).values())) < 2_500_000
