import pytest

from tests.runner.fixtures import bench, provider

__all__ = ["bench", "provider"]


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    monkeypatch.delenv("CI", raising=False)
