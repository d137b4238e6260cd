"""Fixtures for the tests of pipelines and runs."""

import pytest

from tests.runner.projects import KEY_A, KEY_B, Bench
from tests.runner.provider import Provider


@pytest.fixture
def bench(tmp_path):
    made = Bench(tmp_path)
    yield made
    made.runs.stop()
    made.runs.close()


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("KEY_A", KEY_A)
    monkeypatch.setenv("KEY_B", KEY_B)
    monkeypatch.setattr("parseval_tui.runner.model_lane.backoff", lambda failures: 0)
    with Provider() as started:
        yield started
