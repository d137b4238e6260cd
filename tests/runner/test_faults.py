"""Real litellm against a provider that misbehaves."""

import gc
import threading
import time

import pytest

from parseval_tui.model import Judgement
from parseval_tui.runner.page_workers import PageWorkers
from tests.runner.projects import KEY_A, KEY_B
from tests.runner.provider import ACCURATE, DROP, HANG, HTML, MODELS, Error, Text

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pydantic")
each_wire = pytest.mark.parametrize("wire", MODELS)


def stored_bytes(bench):
    files = [path for path in (bench.folder / ".parseval").rglob("*") if path.is_file()]
    return b"".join(path.read_bytes() for path in files)


@each_wire
def test_each_transient_fault_is_retried_once_and_only_by_us(bench, provider, wire):
    bench.pages(1, judge=provider.settings(wire, retries=20))
    provider.script = [
        *(Error(status) for status in (500, 502, 503, 529, 429)),
        *(DROP, HTML),
        *(Text(None), "", "It is true.", '{"reason": "totals differ"}'),
        Text(ACCURATE, cut_off=True),
    ]
    status = bench.run()
    assert (status.state, status.progress.failed) == ("finished", 0)
    assert len(provider.seen) == status.progress.calls == 13
    assert {seen.key for seen in provider.seen} == {KEY_A}
    collector = bench.collector()
    assert collector.collect().judgements == {"d:1": Judgement(True, "it matches")}
    result = collector.raw_reply("d:1", "judge")
    assert (result.attempts, result.requested_model) == (13, MODELS[wire])
    assert "it matches" in result.raw
    assert result.cost_usd == pytest.approx(status.progress.spend_usd) != 0


@each_wire
def test_hung_call_is_timed_out_and_retried(bench, provider, wire):
    bench.pages(1, judge=provider.settings(wire, retries=1, timeout_s=0.3))
    provider.answer = lambda seen: HANG
    progress = bench.run().progress
    assert (progress.retried, progress.failures) == ({"timeout": 1}, {"judge: timeout": 1})


@each_wire
def test_retry_after_is_honoured(bench, provider, wire):
    bench.pages(1, judge=provider.settings(wire))
    provider.script = [Error(429, "slow down", {"Retry-After": "1"})]
    bench.run()
    first, second = provider.seen
    assert second.time - first.time >= 1


@each_wire
@pytest.mark.parametrize(
    ("error", "remedy"),
    [(Error(401, f"bad key {KEY_A}"), "Check KEY_A"), (Error(404, "no such model"), "Check model")],
)
def test_bad_key_or_model_stops_at_once_and_fails_no_item(bench, provider, wire, error, remedy):
    bench.pages(5, judge=provider.settings(wire, concurrency=1))
    provider.answer = lambda seen: error
    status = bench.run()
    assert (status.state, len(provider.seen)) == ("failed", 1)
    assert remedy in status.message
    assert len(bench.collect().untried) == 5
    assert KEY_A not in status.message
    assert KEY_A.encode() not in stored_bytes(bench)


@pytest.mark.parametrize(
    ("wire", "error"),
    [
        ("openai", Error(429, "You exceeded your current quota")),
        ("anthropic", Error(400, "Your credit balance is too low")),
        ("gemini", Error(429, "Quota exceeded: GenerateRequestsPerDayPerProjectPerModel")),
    ],
)
def test_spent_quota_pauses_and_the_next_run_resumes(bench, provider, wire, error):
    bench.pages(4, judge=provider.settings(wire, concurrency=1))
    provider.script = [ACCURATE, ACCURATE, error]
    assert bench.run().state == "paused"
    assert len(bench.collect().untried) == 2
    assert bench.run().state == "finished"
    assert len(provider.seen) == 3 + 2


def test_page_that_keeps_failing_is_unjudged_and_retried_by_the_next_run(bench, provider):
    bench.pages(2, judge=provider.settings(retries=2))
    provider.answer = lambda s: Error(500, f"key {KEY_A}") if "Page 2" in s.body else ACCURATE
    status = bench.run()
    assert (status.state, status.progress.failures) == ("finished", {"judge: server error": 1})
    outputs = bench.collect()
    assert (outputs.judgements["d:2"].accurate, outputs.untried) == (None, frozenset())
    assert len(provider.seen) == 1 + 3
    assert KEY_A.encode() not in stored_bytes(bench)
    provider.answer = lambda seen: ACCURATE
    assert bench.run().progress.calls == 1


def test_rejected_request_is_not_retried(bench, provider):
    bench.pages(1, judge=provider.settings())
    provider.answer = lambda seen: Error(400, "the image is too large")
    assert bench.run().progress.failures == {"judge: rejected": 1}
    assert len(provider.seen) == 1


def test_schema_that_the_provider_refuses_is_dropped(bench, provider):
    bench.pages(1, judge=provider.settings())
    provider.script = [Error(400, "Invalid schema for response_format")]
    assert bench.run().progress.failed == 0
    assert ["response_format" in seen.json for seen in provider.seen] == [True, False]


def test_local_server_is_offered_the_schema_and_needs_no_key(bench, provider):
    bench.pages(2, judge=provider.settings(model="openai/local", api_key_env=[], concurrency=1))
    provider.script = [Error(400, "unknown field")]
    assert bench.run().progress.failed == 0
    assert ["response_format" in seen.json for seen in provider.seen] == [True, False, False]


def test_keys_take_turns_and_a_spent_one_drops_out(bench, provider):
    bench.pages(6, judge=provider.settings(api_key_env=["KEY_A", "KEY_B"], concurrency=1))
    provider.script = [ACCURATE, ACCURATE, Error(429, "daily limit reached")]
    assert bench.run().state == "finished"
    assert [seen.key for seen in provider.seen] == [KEY_A, KEY_B, KEY_A, *[KEY_B] * 4]


def test_unset_key_is_named_before_any_call(bench, provider):
    bench.pages(1, judge=provider.settings(api_key_env=["KEY_A", "KEY_UNSET"]))
    status = bench.run()
    assert (status.state, provider.seen) == ("failed", [])
    assert "KEY_UNSET is not set" in status.message


def test_unknown_provider_is_named_before_any_call(bench, provider):
    bench.pages(1, judge=provider.settings(model="nobody/nothing"))
    status = bench.run()
    assert (status.state, provider.seen) == ("failed", [])
    assert "provider/model" in status.message


def test_daily_limit_holds_across_runs(bench, provider):
    bench.pages(4, judge=provider.settings(rpd=3))
    assert [bench.run().state, bench.run().state] == ["paused", "paused"]
    assert (len(provider.seen), len(bench.collect().untried)) == (3, 1)


def test_pipelines_share_the_judges_rpm(bench, provider):
    bench.pages(3, judge=provider.settings(rpm=300))
    bench.write_lines("q.jsonl", [{"id": f"d:{n}", "output": "other"} for n in (1, 2, 3)])
    bench.configure(pipelines={name: {"outputs": f"{name}.jsonl"} for name in "pq"})
    began = time.monotonic()
    bench.run()
    # Six requests at five a second, counted from the start since the first may arrive late.
    assert provider.seen[5].time - began >= 1


def test_cost_limit_pauses_without_overshooting(bench, provider):
    prices = {"input_cost_per_token": 0.001, "output_cost_per_token": 0.0}
    bench.pages(8, judge=provider.settings(max_cost_usd=3.0, concurrency=8, **prices))
    status = bench.run()
    assert (status.state, status.progress.spend_usd, len(provider.seen)) == ("paused", 3.0, 3)
    assert len(bench.collect().judgements) == 3


@pytest.mark.parametrize(
    ("model", "usage"), [("openai/home-made", True), (MODELS["openai"], False)]
)
def test_unknown_cost_is_not_zero_and_cannot_be_capped(bench, provider, model, usage):
    bench.pages(3, judge=provider.settings(model=model, max_cost_usd=5.0))
    provider.answer = lambda seen: Text(ACCURATE, usage=usage)
    status = bench.run()
    assert (status.state, status.progress.unpriced, len(provider.seen)) == ("paused", 1, 1)
    collector = bench.collector()
    (id,) = collector.collect().judgements
    result = collector.raw_reply(id, "judge")
    assert (result.cost_usd, result.returned_model) == (None, "served-model")
    assert result.input_tokens == (1000 if usage else None)


def test_provider_that_cannot_be_reached_pauses_the_run(bench, provider, monkeypatch):
    monkeypatch.setattr("parseval_tui.runner.model_lane._UNREACHABLE_AFTER", 2)
    bench.pages(6, judge=provider.settings(retries=0, concurrency=1))
    provider.answer = lambda seen: DROP
    assert (bench.run().state, len(provider.seen)) == ("paused", 2)


def test_bad_key_while_pages_are_being_drawn_logs_no_traceback(
    bench, provider, monkeypatch, caplog
):
    draw, close, closed = PageWorkers.call, PageWorkers.close, threading.Event()

    def draw_first_page_only(workers, timeout_s, task):
        if task.args[1] != 1:
            closed.wait(30)
        return draw(workers, timeout_s, task)

    monkeypatch.setattr(PageWorkers, "call", draw_first_page_only)
    monkeypatch.setattr(PageWorkers, "close", lambda workers: (close(workers), closed.set()))
    bench.pages(4, judge=provider.settings())
    provider.answer = lambda seen: Error(401, "Incorrect API key provided")
    assert "refused the key" in bench.run().message
    gc.collect()
    assert [record.message for record in caplog.records if record.name == "asyncio"] == []
