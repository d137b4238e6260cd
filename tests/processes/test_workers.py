import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from parseval_tui.errors import ParsevalError
from parseval_tui.processes.workers import Worker, WorkerDied, WorkerPool, WorkerTimeout


def test_a_worker_outlives_errors_and_noise_and_is_replaced_after_a_hang_or_a_crash():
    with closing(Worker()) as worker:
        pid = worker.call(60, os.getpid)
        assert worker.call(60, os.write, 1, b"noise") == 5
        assert worker.call(60, os.read, 0, 1) == b""
        with pytest.raises(ParsevalError, match="unexpected ValueError"):
            worker.call(60, int, "x")
        assert worker.call(60, os.getpid) == pid
        with pytest.raises(WorkerTimeout, match=r"0\.1 s"):
            worker.call(0.1, time.sleep, 60)
        with pytest.raises(WorkerDied, match="status 3"):
            worker.call(60, os._exit, 3)
        assert worker.call(60, abs, -2) == 2 and not psutil.pid_exists(pid)


def test_lost_state_is_reported_even_between_calls():
    with closing(Worker(holds_state=True)) as worker:
        os.kill(worker.call(60, os.getpid), signal.SIGKILL)
        with pytest.raises(WorkerDied):
            worker.call(60, abs, -2)
        assert worker.call(60, abs, -2) == 2


def test_a_pool_replaces_a_large_worker_and_closing_it_ends_a_call():
    pool = WorkerPool(max_bytes=1)
    assert pool.call(60, os.getpid) != pool.call(60, os.getpid)
    with ThreadPoolExecutor(1) as thread:
        sleeping = thread.submit(pool.call, None, time.sleep, 60)
        time.sleep(0.1)
        pool.close()
        assert isinstance(sleeping.exception(), WorkerDied)
