import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Test processes run side by side, and BLAS threads that spin for a busy core slow them all.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of third-party documents beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real documents in ../shared/data are not on this machine")
    return folder


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    monkeypatch.delenv("PARSEVAL_STORE", raising=False)
    monkeypatch.setenv("PARSEVAL_AUTHOR", "tester")
