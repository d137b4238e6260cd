import functools
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.environment import isolate

# Not in a fixture: rich, typer and textual read the environment when they are imported.
isolate(os.environ)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def commands_built_once():
    """Typer builds its tree of commands for each call, and the tests make thousands."""
    import typer.main

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", functools.cache(typer.main.get_command))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of third-party documents beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real documents in ../shared/data are not on this machine")
    return folder


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Many tests wait on a process or a server, so one worker more than cores keeps all busy."""
    return min((os.cpu_count() or 1) + 1, 8)
