"""Providers' own errors and endings, through real litellm. Only an item's own fault fails it."""

import re
import sys
from datetime import date
from types import ModuleType
from unittest.mock import Mock

import pytest

from parseval_tui.llm.catalogue import retirement
from parseval_tui.runner import lanes, refusals
from parseval_tui.runner.page_workers import PageWorkers
from tests.docs.manual import PAGES, ROOT
from tests.runner.projects import KEY_A, KEY_B
from tests.runner.provider import ACCURATE, DROP, Error, Text

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pydantic")

STRANGE = Error(400, "This organisation is under review.")


@pytest.fixture(autouse=True)
def pages_drawn_in_process(monkeypatch):
    monkeypatch.setattr(PageWorkers, "call", lambda workers, timeout_s, task: task())


def settings(provider, wire, **more):
    if wire == "openrouter":
        return provider.settings(model="openrouter/openai/gpt-4o-mini", **more)
    return provider.settings(wire, **more)


def is_page(seen, *numbers):
    return any(f"Page {number}\\n" in seen.body for number in numbers)


@pytest.mark.parametrize(
    ("wire", "error"),
    [
        ("anthropic", Error(400, "You have reached your specified API usage limits.")),
        ("openrouter", Error(403, "Key limit exceeded (total limit).")),
        ("openrouter", Error(403, "Budget limit exceeded (monthly limit).")),
        ("gemini", Error(429, "Your prepayment credits are depleted.")),
    ],
)
def test_spent_account_gives_way_to_the_next_key_and_then_pauses(bench, provider, wire, error):
    keys = ["KEY_A", "KEY_B"]
    bench.pages(2, judge=settings(provider, wire, api_key_env=keys, concurrency=1))
    provider.script = [error, ACCURATE, error]
    status = bench.run()
    assert [seen.key for seen in provider.seen] == [KEY_A, KEY_B, KEY_B]
    assert (status.state, status.progress.failed, len(bench.collect().untried)) == ("paused", 0, 1)


@pytest.mark.parametrize(
    ("wire", "words", "remedy"),
    [
        ("gemini", "User location is not supported for the API use.", "regions"),
        ("openai", "max_tokens is too large: 99999. This model supports at most 16384.", "options"),
        ("anthropic", "max_tokens: 99999 > 64000, which is the maximum allowed", "options"),
        ("anthropic", "`temperature` may only be set to 1 when thinking is enabled.", "options"),
    ],
)
def test_fault_of_the_account_or_an_option_fails_the_run(bench, provider, wire, words, remedy):
    bench.pages(2, judge=provider.settings(wire, concurrency=1))
    more = {"status": "FAILED_PRECONDITION"} if wire == "gemini" else {}
    provider.answer = lambda seen: Error(400, words, more=more)
    status = bench.run()
    assert (status.state, len(provider.seen), len(bench.collect().untried)) == ("failed", 1, 2)
    assert words.rstrip(".") in status.message and remedy in status.message


def test_max_tokens_that_is_too_large_beside_one_input_fails_that_item(bench, provider):
    bench.pages(2, judge=provider.settings())
    provider.script = [Error(400, "'max_tokens' is too large: your request has 9000 input tokens")]
    status = bench.run()
    assert (status.state, status.progress.failed) == ("finished", 1)


@pytest.mark.parametrize(
    ("error", "state"), [(STRANGE, "failed"), (Error(500), "failed"), (DROP, "paused")]
)
def test_error_that_every_item_gets_fails_none(bench, provider, error, state):
    bench.pages(6, judge=provider.settings(retries=0))
    provider.answer = lambda seen: error
    status = bench.run()
    assert (status.state, len(provider.seen), len(bench.collect().untried)) == (state, 6, 6)
    assert "6 items got the same error" in status.message


def test_it_ends_a_long_run_early_though_each_has_its_own_request_id(bench, provider, monkeypatch):
    monkeypatch.setattr(refusals, "_ENOUGH", 6)
    bench.pages(20, pipelines={"p": provider.settings(concurrency=1)})
    provider.answer = lambda seen: Error(400, f"No. Request req_{len(provider.seen):020}")
    assert (bench.run().state, len(bench.collect().untried)) == ("failed", 20)
    assert len(provider.seen) <= 7


def test_first_pages_that_are_always_refused_fail_alone_in_every_run(bench, provider):
    bench.pages(7, judge=provider.settings(concurrency=1))
    provider.answer = lambda seen: ACCURATE if is_page(seen, 7) else STRANGE
    for calls in (7, 6):
        status = bench.run()
        assert (status.state, status.progress.calls) == ("finished", calls)
        assert (status.progress.failed, bench.collect().untried) == (6, set())


def test_held_refusal_by_the_judge_repeats_no_call_and_no_count(bench, provider):
    model = provider.settings()
    bench.pages(2, judge=model, pipelines={"p": model, "q": model | {"dpi": 50}})
    provider.answer = lambda seen: STRANGE if "is_accurate" in seen.body else "The page"
    status = bench.run()
    assert (status.state, status.progress.failed, len(provider.seen)) == ("finished", 2, 4 + 2)
    assert (status.progress.stages["parse"].made, status.progress.stages["parse"].reused) == (2, 0)


BARE = Error(400, "Request contains an invalid argument.", more={"status": "INVALID_ARGUMENT"})


def has_schema(seen):
    return "schema" in str(seen.json.get("generationConfig")).lower()


def test_bare_invalid_argument_is_tried_without_the_schema(bench, provider):
    bench.pages(4, judge=provider.settings("gemini"))
    provider.answer = lambda seen: BARE if has_schema(seen) else ACCURATE
    status = bench.run()
    assert (status.state, status.progress.failed) == ("finished", 0)
    assert has_schema(provider.seen[0])


def test_once_the_schema_has_worked_it_is_the_page_that_is_invalid(bench, provider):
    bench.pages(3, judge=provider.settings("gemini", concurrency=1))
    provider.script = [ACCURATE, BARE]
    assert bench.run().progress.failed == 1
    assert list(map(has_schema, provider.seen)) == [True] * 3


@pytest.mark.parametrize("wire", ["openrouter", "openai"])
def test_budget_for_calls_in_flight_is_waited_for(bench, provider, monkeypatch, wire):
    monkeypatch.setattr("parseval_tui.llm.pace._SLOWEST_RATE", 1000)
    bench.pages(2, judge=settings(provider, wire, retries=0))
    more = {"metadata": {"reason": "in_flight_budget_exhausted"}}
    errors = [Error(402, "This would exceed your available credits.", more=more)] * 8
    provider.answer = lambda seen: errors.pop() if errors and is_page(seen, 1) else ACCURATE
    status = bench.run()
    assert (status.state, status.progress.failed) == ("finished", 0)
    assert status.progress.retried == {"rate limit": 8}


@pytest.mark.parametrize(
    ("wire", "finish", "cause"),
    [
        ("gemini", "RECITATION", "filtered"),
        ("openai", "content_filter: RECITATION", "filtered"),
        ("openai", "repetition", "cut off"),
    ],
)
def test_reply_that_ended_early_is_no_output(bench, provider, wire, finish, cause):
    bench.pages(1, pipelines={"p": provider.settings(wire, retries=0)})
    provider.script = [Text("Pa", finish=finish)]
    assert bench.run().progress.failures == {cause: 1}
    assert bench.collect().by_id["d:1"].value is None


@pytest.mark.parametrize("route", ["ollama", "ollama_chat"])
def test_ollamas_cut_off_reply_is_no_output(bench, provider, monkeypatch, route):
    address = f"http://127.0.0.1:{provider.port}"
    monkeypatch.setenv("OLLAMA_API_BASE", address)  # litellm also asks it about the model.
    bench.pages(1, pipelines={"p": {"model": f"{route}/llava", "api_base": address}})
    provider.script = [Text("Pa", cut_off=True), Text("Pag", finish="not done"), "Page 1"]
    assert bench.run().progress.retried == {"cut off": 2}
    assert bench.collect().by_id["d:1"].value == "Page 1"


def two_wide_models(bench, provider, pages):
    models = {"p": provider.settings(rpm=10**6), "q": provider.settings("gemini", rpm=10**6)}
    bench.pages(pages, pipelines=models)


def test_low_limit_on_open_files_is_raised(bench, provider):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    two_wide_models(bench, provider, 1)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        assert bench.run().state == "finished"
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] >= 2 * 128 * 2
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_limit_that_cannot_be_raised_narrows_the_calls(bench, provider, monkeypatch):
    monkeypatch.setattr(lanes, "allow_open_files", lambda wanted: 4)
    two_wide_models(bench, provider, 2)
    provider.answer = lambda seen: Text("Page", delay_s=0.2)
    assert bench.run().progress.failed == 0
    first, second = (seen.time for seen in provider.seen if seen.wire == "openai")
    assert second - first >= 0.2


def ends_at_once(bench, pipeline):
    bench.pages(2, pipelines={"p": pipeline | {"concurrency": 1}})
    status = bench.run()
    assert (status.state, status.progress.calls, len(bench.collect().untried)) == ("failed", 1, 2)
    return status.message


class RefreshError(Exception):
    retryable = False


def expired(scopes):
    raise RefreshError("invalid_grant: Token has been expired or revoked.")


@pytest.mark.parametrize(
    ("is_installed", "remedy"), [(False, "pip install google-auth"), (True, "gcloud auth")]
)
def test_vertex_that_cannot_sign_in_fails_the_run(
    bench, provider, monkeypatch, is_installed, remedy
):
    google = ModuleType("google")
    google.__path__ = []
    for name in [name for name in sys.modules if name.startswith("google.auth")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "google", google)
    if is_installed:
        google.auth = Mock(default=expired, RefreshError=RefreshError, TransportError=OSError)
        for name in ("google.auth", "google.auth.credentials", "google.auth.exceptions"):
            monkeypatch.setitem(sys.modules, name, google.auth)
    pipeline = provider.settings("gemini", model="vertex_ai/gemini-3.5-flash", api_key_env=[])
    assert remedy in ends_at_once(bench, pipeline)


def test_expired_aws_session_fails_the_run(bench, provider, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    options = {"aws_access_key_id": "id", "aws_secret_access_key": KEY_A}
    pipeline = {
        "model": "bedrock/converse/amazon.nova-lite-v1:0",
        "api_base": f"http://127.0.0.1:{provider.port}",
        "options": options | {"aws_region_name": "us-east-1"},
    }
    provider.script = [Error(403, "The security token included in the request is expired")]
    assert "aws sso login" in ends_at_once(bench, pipeline)


def test_models_in_our_examples_were_current_at_the_release():
    files = [*PAGES, *(ROOT / "parseval_tui" / "setup").glob("*.py")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    models = set(re.findall(r'model = "([\w/.-]+)', text))
    assert models
    assert [m for m in models if (retirement(m) or date.max) <= date(2026, 12, 26)] == []
