import pytest

from tests.review.judged import Judged
from tests.runner.fixtures import bench, provider

__all__ = ["bench", "provider"]


@pytest.fixture
def judged(tmp_path):
    return Judged(tmp_path)
