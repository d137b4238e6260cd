import json
import sys

import pytest

from parseval_tui.setup.demo import copy_demo
from tests.pages.samples import INVOICE, write_pdf
from tests.projects import Sample, cli
from tests.runner.provider import Provider

KEY = "sk-live-0123456789abcdefghij"
RECORDS = {"a": {"total": "1"}, "b": {"total": "2"}}
CLAUSE = '[gate]\npipeline = "p"\n[[gate.require]]\nmin = 1\n'


@pytest.fixture
def sample(tmp_path):
    (tmp_path / "pdfs").mkdir()
    for id in RECORDS:
        write_pdf(tmp_path / "pdfs" / f"{id}.pdf", INVOICE)
    return Sample(tmp_path, RECORDS, RECORDS, CLAUSE, dataset='files = "pdfs"')


def finding(sample, topic, state, code):
    """The text and remedy of the one finding of this kind."""
    ran = sample.cli("doctor", "--json")
    assert ran.code == code, ran.out
    (found,) = (f for f in ran.json["findings"] if (f["topic"], f["state"]) == (topic, state))
    assert bool(found["remedy"]) == (state != "ok")
    return f"{found['text']} {found['remedy']}"


def add_pipeline(sample, keys):
    sample.set_toml(f"{CLAUSE}[pipelines.q]\n{keys}")


@pytest.mark.parametrize("name", ["invoices", "pages"])
def test_demo_has_no_fault(tmp_path, name):
    ran = cli("doctor", "--config", copy_demo(name, tmp_path))
    assert (ran.code, ran.err) == (0, "")
    assert ran.out.splitlines()[-1].startswith("0 faults")


def test_every_topic_is_checked_and_no_store_is_made(sample):
    topics = {found["topic"] for found in sample.cli("doctor", "--json").json["findings"]}
    assert topics >= {"config", "dataset", "files", "keys", "store", "graphics", "ocr"}
    assert not list(sample.folder.rglob("store.db"))


def test_broken_config_is_a_fault_and_the_machine_is_still_checked(sample):
    sample.set_toml("[gat]")
    assert 'gates.toml:6: unknown key "gat". Did you mean "gate"?' in finding(
        sample, "config", "fault", 2
    )
    assert " ocr " in sample.cli("doctor").out


def test_unknown_action_under_keys_is_a_fault(sample):
    sample.set_toml('[keys]\nacept = "y"')
    assert '"accept"' in finding(sample, "config", "fault", 2)


def test_clause_on_an_unknown_field_is_a_fault(sample):
    sample.set_toml(f'{CLAUSE}field = "totl"')
    assert '"total"' in finding(sample, "gate", "fault", 2)


def test_no_clauses_is_a_warning(sample):
    sample.set_toml("")
    assert "no clauses" in finding(sample, "gate", "warning", 0)


def test_several_faults_are_found_in_one_go(sample):
    add_pipeline(sample, 'command = ["no-such-program"]')
    (sample.folder / "gold.jsonl").unlink()
    (sample.folder / ".parseval").write_text("")
    findings = sample.cli("doctor", "--json").json["findings"]
    assert [f["topic"] for f in findings if f["state"] == "fault"] == [
        "dataset",
        "command",
        "store",
    ]


def test_missing_outputs_are_a_fault(sample):
    (sample.folder / "p.jsonl").unlink()
    assert "p.jsonl" in finding(sample, "pipeline", "fault", 2)


def test_missing_files_folder_is_a_fault_only_where_documents_are_read(sample):
    (sample.folder / "pdfs").rename(sample.folder / "moved")
    assert "pdfs does not exist" in finding(sample, "files", "warning", 0)
    add_pipeline(sample, 'command = ["python", "-V", "{file}"]')
    assert 'needed by "q"' in finding(sample, "files", "fault", 2)


def test_missing_document_is_named(sample):
    (sample.folder / "pdfs" / "b.pdf").unlink()
    assert "1 of 2 items has no document: b." in finding(sample, "files", "warning", 0)


def test_unreadable_document_is_named(sample):
    (sample.folder / "pdfs" / "b.pdf").write_text("not a PDF")
    assert "b.pdf" in finding(sample, "files", "warning", 0)


def test_missing_script_is_a_fault(sample):
    add_pipeline(sample, 'command = ["python", "parse.py"]')
    assert '"parse.py" does not exist' in finding(sample, "command", "fault", 2)


def test_no_command_is_run_and_no_model_called(sample, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    (sample.folder / "parse.py").write_text("open('ran', 'w')")
    with Provider() as provider:
        address = provider.settings()["api_base"]
        model = f'model = "openai/gpt-4o-mini"\napi_base = "{address}"\napi_key_env = "MY_KEY"'
        add_pipeline(
            sample, f"{model}\n[pipelines.r]\ncommand = {json.dumps([sys.executable, 'parse.py'])}"
        )
        assert "MY_KEY is set" in finding(sample, "keys", "ok", 0)
        assert KEY not in sample.cli("doctor").out
    assert provider.seen == []
    assert not (sample.folder / "ran").exists()


@pytest.mark.parametrize(
    ("more", "variable"), [("", "GEMINI_API_KEY"), ('api_key_env = "MY_KEY"', "MY_KEY")]
)
def test_unset_key_is_a_fault_that_names_its_variable(sample, monkeypatch, more, variable):
    add_pipeline(sample, f'model = "gemini/gemini-2.5-flash"\n{more}')
    assert f"Export {variable}" in finding(sample, "keys", "fault", 2)
    monkeypatch.setenv(variable, KEY)
    assert variable in finding(sample, "keys", "ok", 0)


@pytest.mark.parametrize(
    ("line", "state", "code"),
    [(f'api_key_env = "{KEY}"', "fault", 2), (f'options = {{api_key = "{KEY}"}}', "warning", 0)],
)
def test_key_written_in_the_config_is_not_repeated(sample, line, state, code):
    add_pipeline(sample, f'model = "gemini/gemini-2.5-flash"\n{line}')
    assert "variable" in finding(sample, "keys", state, code)
    ran = sample.cli("doctor")
    assert KEY not in ran.out + ran.err


def test_run_does_not_repeat_a_key_in_place_of_its_variable_either(sample):
    add_pipeline(sample, f'model = "gemini/gemini-2.5-flash"\napi_key_env = "{KEY}"')
    ran = sample.cli("run", "q")
    assert ran.code == 2 and "api_key_env" in ran.err
    assert KEY not in ran.out + ran.err + sample.cli("runs").out


def test_deprecated_model_is_a_warning(sample, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    table = {"gemini/old": {"deprecation_date": "2020-01-02"}}
    monkeypatch.setattr("parseval_tui.llm.catalogue._table", lambda: table)
    add_pipeline(sample, 'model = "gemini/old"')
    assert "deprecated since 2020-01-02" in finding(sample, "model", "warning", 0)
    table["gemini/old"]["deprecation_date"] = "2999-01-02"
    assert "deprecated since" not in sample.cli("doctor").out


def test_key_copied_with_its_quotes_is_noticed(sample, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", f'"{KEY}"')
    add_pipeline(sample, 'model = "gemini/gemini-2.5-flash"')
    assert "a quote" in finding(sample, "keys", "warning", 0)


def test_store_is_counted_and_a_damaged_one_is_a_fault(sample):
    sample.cli("verdict", "a", "total", "reject")
    assert "1 verdict and 0 runs" in finding(sample, "store", "ok", 0)
    (sample.folder / ".parseval" / "store.db").write_bytes(b"no database" * 500)
    assert "damaged" in finding(sample, "store", "fault", 2)


def test_absent_ocr_is_a_warning(sample, monkeypatch):
    monkeypatch.setenv("PATH", str(sample.folder))
    assert "tesseract" in finding(sample, "ocr", "warning", 0)


def test_graphics_follow_the_environment(sample, monkeypatch):
    monkeypatch.setenv("PARSEVAL_GRAPHICS", "kitty")
    assert "kitty" in finding(sample, "graphics", "ok", 0)
    monkeypatch.setenv("PARSEVAL_GRAPHICS", "sixl")
    assert '"sixel"' in finding(sample, "graphics", "warning", 0)
