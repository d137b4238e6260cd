import re
import tomllib
from urllib.parse import unquote, urlsplit

import pytest
from jsonschema import Draft7Validator

from parseval_tui.cli.schema import config_schema
from scripts import reference
from scripts.reference.command_line import commands_page
from tests.docs.manual import PAGES, ROOT, anchors, blocks, links
from tests.projects import cli

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def is_gates_toml(block):
    """An example of another file names it in a comment on its first line."""
    return block.language == "toml" and not re.match(r"# (?!gates)\S+\.toml", block.text)


def for_fragments(schema):
    """An example may leave out the keys that it is not about."""
    if isinstance(schema, list):
        return [for_fragments(entry) for entry in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: for_fragments(value) for key, value in schema.items() if key != "required"}
    return {"anyOf" if key == "oneOf" else key: value for key, value in kept.items()}


def test_generated_pages_are_current():
    docs, pages = ROOT / "docs", reference.pages()
    stale = [name for name in pages if (docs / name).read_text(encoding="utf-8") != pages[name]]
    assert stale == [], "run `python -m scripts.reference`"


def test_help_lists_every_command_once_and_a_newcomers_first():
    listed = re.findall(r"^  (\w+)  +[A-Z]", cli("--help").out, re.MULTILINE)
    assert sorted(listed) == sorted(reference.commands()[reference.PROGRAM].commands)
    assert listed[:3] == ["demo", "init", "gate"]


def test_every_variable_that_the_code_reads_is_listed():
    sources = [path.read_text(encoding="utf-8") for path in (ROOT / "parseval_tui").rglob("*.py")]
    read = set(re.findall(r'"(PARSEVAL_\w+)"', "".join(sources)))
    assert read == set(re.findall(r"\| `(PARSEVAL_\w+)`", commands_page()))


@pytest.mark.parametrize("block", list(filter(is_gates_toml, blocks())), ids=str)
def test_toml_example_uses_real_keys(block):
    Draft7Validator(for_fragments(config_schema())).validate(tomllib.loads(block.text))


@every_page
def test_relative_links_resolve(page):
    broken = []
    for link in map(urlsplit, links(page)):
        target = page.parent / unquote(link.path) if link.path else page
        if link.scheme:
            continue
        if not target.exists() or (link.fragment and link.fragment not in anchors(target)):
            broken.append(link.geturl())
    assert broken == []
