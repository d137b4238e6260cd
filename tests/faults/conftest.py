import shutil

import pytest

from tests.faults.processes import EVERY_TOTAL, here
from tests.runner.fixtures import bench

__all__ = ["bench"]


@pytest.fixture
def vetoed(bench):
    """A finished run that would ship, but for one reject that only the store knows of."""
    bench.records("abc")
    bench.configure(gate=EVERY_TOTAL)
    assert here(bench, "run").code == here(bench, "gate").code == 0
    assert here(bench, "verdict", "a", "total", "reject", "--note", "first").code == 0
    assert here(bench, "gate").code == 1
    yield bench
    # `bench` ends by asking the store for runs to stop, which a ruined one cannot answer.
    shutil.rmtree(bench.folder / ".parseval", ignore_errors=True)
