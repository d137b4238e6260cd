import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from parseval_tui.cli.schema import config_schema
from parseval_tui.config.load import parse_config
from parseval_tui.errors import ConfigError
from tests.projects import cli

ROOT = Path(__file__).resolve().parents[2]
DATASET = '[dataset]\npath = "gold.jsonl"\n'

VALID = [
    'strata = "vendor"',
    '[pipelines.a]\ncommand = ["parse", 3]\nversion = 2\nwatch = "*.py"',
    '[pipelines.a]\nmodel = "m"\noptions = {temperature = 0, thinking = {type = "off"}}',
    '[pipelines.a]\nbuiltin = "pymupdf"\n[pipelines.b]\nroute = [{use = "a", where = {x = 1}}]',
    '[fields.items]\ntype = "rows"\nkey = "sku"\n[fields.items.price]\ntolerance = 0.01',
    '[fields.items.type]\ntype = "text"',
    '[fields.unit]\naliases = [["kg", "kilo"]]',
    '[fields.unit]\naliases = {kg = ["kilo"], g = "gram"}',
    "[[gate.require]]\nmin = 1\nconfidence = 0.9",
    '[keys]\naccept = "y"',
]
INVALID = [
    "pth = 1",
    'files = ""',
    "[gates]",
    "[pipelines.a]",
    '[pipelines.a]\noutputs = "o"\nmodel = "m"',
    '[pipelines.a]\ncommand = "parse {file}"',
    "[pipelines.a]\ncommand = []",
    '[pipelines.a]\nmodel = "m"\ntimeout_s = 0',
    '[pipelines.a]\nmodel = "m"\nrpm = 1.5',
    "[judge]\nrpm = 1",
    '[fields.total]\nteir = "gate"',
    "[fields.items.price]\nweight = -1",
    "[gate.require]\nmin = 1",
    "[[gate.require]]\nconfidence = 95",
]


def is_valid(text):
    return Draft7Validator(config_schema()).is_valid(tomllib.loads(text))


def test_schema_refuses_an_unknown_type():
    assert not is_valid(f'{DATASET}[fields.total]\ntype = "mony"')


def test_command_prints_a_well_formed_schema():
    schema = cli("schema").json
    Draft7Validator.check_schema(schema)
    assert schema["properties"]["composed"]["properties"]["f1"]["default"] == 0.4


@pytest.mark.parametrize("name", ["gates.toml", "data/pages/gates.toml"])
def test_demos_are_valid(name):
    assert is_valid((ROOT / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("text", VALID)
def test_schema_takes_what_the_reader_takes(text):
    parse_config(DATASET + text, ROOT / "gates.toml")
    assert is_valid(DATASET + text)


@pytest.mark.parametrize("text", INVALID)
def test_schema_refuses_what_the_reader_refuses(text):
    with pytest.raises(ConfigError):
        parse_config(DATASET + text, ROOT / "gates.toml")
    assert not is_valid(DATASET + text)
