from bisect import bisect_left

import pytest

from parseval_tui.llm.faults import classify
from parseval_tui.llm.pace import Pace, backoff


def simulate(pace, seconds, tokens=0, serves=lambda now, sent: True):
    """The times of the requests that were served and refused."""
    now, served, refused = 0.0, [], []
    while now < seconds:
        if wait := pace.wait(now, tokens):
            now += wait + 1e-6
            continue
        sent = pace.take(now, tokens)
        if serves(now, served):
            served.append(now)
            pace.answered(sent, tokens)
        else:
            refused.append(now)
            pace.refused(now, sent, None)
        now += 0.001
    return served, refused


def busiest_minute(times):
    return max(bisect_left(times, time + 60) - at for at, time in enumerate(times))


@pytest.mark.parametrize("rpm", [1, 15, 2400])
def test_no_minute_holds_more_than_rpm_and_little_is_wasted(rpm):
    served, _ = simulate(Pace(rpm), 600)
    assert busiest_minute(served) <= rpm
    assert len(served) >= 0.95 * 10 * rpm


def test_no_minute_holds_more_than_tpm():
    assert busiest_minute(simulate(Pace(tpm=10_000), 300, tokens=3000)[0]) == 3


def test_request_larger_than_tpm_goes_alone():
    assert busiest_minute(simulate(Pace(tpm=10), 300, tokens=3000)[0]) == 1


def test_processes_that_share_a_key_share_its_rate():
    pace = Pace(600)
    pace.sharers = 3
    assert busiest_minute(simulate(pace, 120)[0]) <= 200


@pytest.mark.parametrize("rpm", [None, 6000])
def test_slows_to_an_unknown_limit_and_speeds_up_when_it_lifts(rpm):
    def ten_a_second(now, served):
        return now > 120 or len(served) - bisect_left(served, now - 1) < 10

    served, refused = simulate(Pace(rpm), 150, serves=ten_a_second)
    settled = sum(60 < time < 120 for time in served)
    assert settled > 0.75 * 600
    assert sum(60 < time < 120 for time in refused) < 0.25 * settled
    assert sum(time > 149 for time in served) > 90


def test_minutes_of_nothing_but_refusals_are_hopeless():
    pace = Pace(60)
    simulate(pace, 100, serves=lambda *_: False)
    assert (pace.is_hopeless(100), pace.is_hopeless(130)) == (False, True)


def test_backoff_is_bounded_and_jittered():
    waits = [backoff(5000) for _ in range(20)]
    assert 15 <= min(waits) < max(waits) <= 30


@pytest.mark.parametrize(
    ("status", "message", "headers", "kind", "wait"),
    [
        (429, "slow", {"Retry-After": "7"}, "rate limit", 7),
        (429, "slow", {"retry-after-ms": "250", "retry-after": "1"}, "rate limit", 0.25),
        (503, "busy", {"Retry-After": "Thu, 01 Jan 1970 00:00:09 GMT"}, "server error", 9),
        (429, "slow", {"Retry-After": "soon"}, "rate limit", None),
        (429, "slow", {"Retry-After": "86400"}, "quota", 86400),
        (429, 'You exceeded your current quota. "retryDelay": "31s"', {}, "rate limit", 31),
        (429, 'RequestsPerDay "retryDelay": "31s"', {}, "quota", 31),
        (400, "API key not valid. API_KEY_INVALID", {}, "key", None),
        (400, "The model `gpt-9` does not exist", {}, "settings", None),
        (400, "context window exceeded", {}, "rejected", None),
    ],
)
def test_errors_are_told_apart(status, message, headers, kind, wait):
    fault = classify(status, message, headers, now=0)
    assert (fault.kind, fault.retry_after_s) == (kind, wait)
