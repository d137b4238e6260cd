from decimal import Decimal

import pytest

from parseval_tui.config.load import find_config, load_config
from parseval_tui.errors import ConfigError

HEAD = '[dataset]\npath = "gold.jsonl"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "gates.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "gates.toml")

    return load


def test_every_kind_of_table_is_read(load, tmp_path):
    config = load(
        HEAD
        + """
        strata = "vendor"
        [pipelines.frozen]
        outputs = 'out\\base.jsonl'
        [pipelines.mine]
        command = ["python", "parse.py", "{file}"]
        version = 2
        [pipelines.llm]
        model = "gemini/gemini-2.5-flash"
        [fields.items]
        key = ["sku"]
        [fields.items.price]
        tolerance = 0.01
        [gate]
        pipeline = "llm"
        [[gate.require]]
        min = 1
        where = {scan = true, day = 2024-04-03}
        """
    )
    assert (config.dataset.path, config.dataset.strata) == (tmp_path / "gold.jsonl", ("vendor",))
    assert config.pipelines["frozen"].outputs == tmp_path / "out" / "base.jsonl"
    assert (config.pipelines["mine"].version, config.pipelines["llm"].retries) == ("2", 3)
    assert config.fields["items"].key_columns == ("sku",)
    assert config.fields["items.price"].tolerance == Decimal("0.01")
    assert config.gate.require[0].where == {"scan": True, "day": "2024-04-03"}


def test_a_field_has_the_documented_defaults(load):
    rule = load(HEAD + "[fields.x]").fields["x"]
    assert (rule.tier, rule.weight, rule.threshold) == ("credit", 1, 0.5)
    assert (rule.order, rule.match) == ("sequence", "exact")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    text = (HEAD + '[fields.x]\nfeared = "Überzahlung"\n').replace("\n", "\r\n")
    assert load(text, encoding).fields["x"].feared == "Überzahlung"


# The line at fault ends with `#!`.
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("strta = [] #!", ["strta", 'mean "strata"']),
        ("[feilds.x] #!", ["feilds", 'mean "fields"']),
        ('[fields.x]\nteir = "gate" #!', ["teir", 'mean "tier"']),
        ('[fields.x]\ntier = "gait" #!', ["gait", 'mean "gate"']),
        ('[fields."a.b"]\n[fields.a.c]\ntier = 5 #!', ["fields.a.c.tier"]),
        ('[fields.a.b] #!\n[fields."a.b"]', ["declared twice"]),
        ('[fields]\nx = {tier = "gait"} #!', ['mean "gate"']),
        ('[fields]\nx = "money" #!', ["a table"]),
        ("[fields.x]\nweight = -1 #!", ["at least 0"]),
        ("[fields.x]\nweight = true #!", ["is true", "a number"]),
        (f"[fields.x]\nweight = {'9' * 400} #!", ["a finite number"]),
        ("[fields.x]\nthreshold = 50 #!", ["at most 1"]),
        ("[fields.x]\ntolerance = inf #!", ["a finite number"]),
        ('[fields.x]\nignore_case = "false" #!', ["true or false"]),
        ('[pipelines.p]\noutput = "o" #!', ['mean "outputs"']),
        ('[pipelines.p] #!\noutputs = "o"\nmodel = "m"', ["exactly one of"]),
        ("[pipelines.p] #!", ["no source"]),
        ('[pipelines.p]\noutputs = "o"\nrpm = 5 #!', ['unknown key "rpm"']),
        ('[pipelines.p]\ncommand = "python a.py" #!', ["a list"]),
        ("[pipelines.p]\ncommand = [] #!", ["empty"]),
        ('[pipelines.p]\nroute = [{use = "p"}] #!', ["circle"]),
        ('[pipelines.base]\noutputs = "o"\n[gate]\npipeline = "bass" #!', ['mean "base"']),
        ("[composed] #!\nexact = 0\npartial = 0\nf1 = 0", ["all zeros"]),
        ("[gate.require] #!\nmin = 1", ["[[gate.require]]"]),
        ("[[gate.require]]\nmin = 1\n[[gate.require]]\nmni = 1 #!", ['mean "min"']),
        ("[[gate.require]]\nmin = nan #!", ["a finite number"]),
        ('[[gate.require]]\nmin = "0.9" #!', ["a number"]),
        ("[gate]\nrequire = [\n{min = 1, max = 1},\n{mni = 1}, #!\n]", ['mean "min"']),
        ("[[gate.require]]\n[[gate.require]]\n[gate.require.wher] #!", ['mean "where"']),
        ('[fields.x]\naliases = [\n["a", "b"],\n["c"]\n]\nteir = 1 #!', ["teir"]),
        ('[fields.x]\nfeared = """\n[other]\nteir = "\n"""\n# teir = [\nteir = 1 #!', ["teir"]),
        ("[[gate.require]]\nmin = 0,9 #!", ["not valid TOML", "decimal point"]),
        ("[fields.x]\ntype = “money” #!", ["straight quotes"]),
        ('files = "C:\\Users\\me" #!', ["paths with /"]),
        ('path = "again" #!', ["not valid TOML"]),
    ],
)
def test_a_mistake_is_named_with_its_file_line_and_remedy(load, tmp_path, text, words):
    text = HEAD + text
    with pytest.raises(ConfigError) as raised:
        load(text)
    line = text[: text.index("#!")].count("\n") + 1
    assert str(raised.value).startswith(f"{tmp_path / 'gates.toml'}:{line}: ")
    assert [word for word in words if word not in str(raised.value)] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"no \[dataset\]"),
        ("[dataset]", 'has no "path"'),
        (HEAD + "strata = " + "[" * 5000, "nested too deeply"),
        (HEAD + f"[fields{'.a' * 3000}]", "nested too deeply"),
    ],
    ids=["empty", "no path", "brackets", "dots"],
)
def test_a_file_that_is_no_config_is_one_error(load, text, message):
    with pytest.raises(ConfigError, match=message):
        load(text)


def test_the_nearest_file_upward_is_found(tmp_path, monkeypatch):
    (deep := tmp_path / "a" / "b").mkdir(parents=True)
    for folder in (tmp_path, deep.parent):
        (folder / "gates.toml").touch()
    monkeypatch.chdir(deep)
    assert find_config() == deep.parent / "gates.toml"
    assert find_config(tmp_path) == tmp_path / "gates.toml"
    with pytest.raises(ConfigError, match="does not exist"):
        find_config(deep)
