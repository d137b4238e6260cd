import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parseval_tui.datasets import read_output
from parseval_tui.model import Output
from parseval_tui.tasks.table import TASKS

RECORD = {"name": "a } ``` b", "rows": [{"n": 1}]}
TEXT = json.dumps(RECORD)


@pytest.mark.parametrize(
    "raw",
    [
        RECORD,
        TEXT,
        f"\ufeff```json\n{TEXT}\n```",
        f"For {{file}} [1], I found:\n{TEXT}\nHope this helps!",
        f"{TEXT}\nOnce more: {json.dumps(RECORD, sort_keys=True, indent=1)}",
        f'<think>perhaps {{"name": "x"}}</think>{TEXT}',
        json.dumps(TEXT),
    ],
)
def test_a_record_is_unwrapped(raw):
    assert read_output("a", raw, TASKS["fields"]) == Output("a", RECORD)


@pytest.mark.parametrize(
    "raw",
    [
        None,
        "",
        "I cannot read this.",
        f'{TEXT} or {{"name": "b"}}',
        f'{TEXT}\n{{"name": ',
        f"[{TEXT}, {TEXT}]",
        f"{TEXT}</think>",
        f"Rows: [{TEXT}, ",
        f"{{'outer': {TEXT}}}",
        f'"inner": {TEXT}}}',
        f"<think>{TEXT}",
        '{"n": 1,}',
        '{"n": 1, "n": 2}',
        '{"n": 1e99999999999999999999}',
        '{"error": "rate limited"}',
        '{"n":' * 5000,
    ],
    ids=lambda raw: str(raw)[:30],
)
def test_anything_else_is_a_failed_item(raw):
    output = read_output("a", raw, TASKS["fields"])
    assert output.error
    assert output.value is None


@pytest.mark.parametrize(
    ("raw", "record"),
    [
        ('[{"n": 1}]', {"n": 1}),
        ('Perhaps {"n": 2}, or {"n": …\n</think>\n{"n": 1}', {"n": 1}),
        ('{"n": 2}</thinking>```json\n{"n": 1}\n```', {"n": 1}),
        ('Here: {"tag": "</think>", "in": {"n": 2}}', {"tag": "</think>", "in": {"n": 2}}),
    ],
)
def test_the_record_may_stand_in_a_list_or_after_a_draft(raw, record):
    assert read_output("a", raw, TASKS["fields"]).value == record


def test_record_key_takes_positions_and_enters_json_texts():
    reply = {"choices": [{"text": "none"}, {"text": '```json\n{"data": {"n": 1}}\n```'}]}
    assert read_output("a", reply, TASKS["fields"], "choices.1.text.data").value == {"n": 1}
    for key in ("choices.2.text", "choices.0.text.data", "choices.text"):
        assert "is missing" in read_output("a", reply, TASKS["fields"], key).error


VALUES = st.recursive(
    st.text('a{}[]" ', max_size=4) | st.integers(0, 9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from("xyz"), VALUES))
def test_no_start_of_a_record_passes_for_a_record(record):
    text = json.dumps(record)
    assert read_output("a", f"Sure: {text}.", TASKS["fields"]).value == record
    assert all(
        read_output("a", f"Sure: {text[:n]}", TASKS["fields"]).error for n in range(len(text))
    )


def test_with_a_record_key_the_reply_is_a_line():
    reply = json.dumps({"data": RECORD, "confidence": 0.5})
    assert read_output("a", reply, TASKS["fields"], "data") == Output("a", RECORD, confidence=0.5)
    assert (
        read_output("a", {"data": RECORD, "error": "boom"}, TASKS["fields"], "data").error == "boom"
    )
    assert "missing" in read_output("a", TEXT, TASKS["fields"], "data").error


def test_markdown_is_kept_as_it_is():
    assert read_output("a", f"```\n{TEXT}\n```", TASKS["markdown"]).value == f"```\n{TEXT}\n```"
    assert read_output("a", "", TASKS["judge"]) == Output("a", "")
    assert read_output("a", '{"md": "# T"}', TASKS["markdown"], "md").value == "# T"
    assert read_output("a", RECORD, TASKS["markdown"]).error
