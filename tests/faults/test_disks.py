"""A disk that is really full or read-only, in a mount namespace that ends with the test."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.faults.processes import (
    EVERY_TOTAL,
    PROGRAM,
    ROOT,
    assert_one_error,
    finish,
    here,
    reviewer,
    saved_notes,
    start,
)
from tests.runner.projects import until


@contextmanager
def mounted(script, folder):
    """Gives a command prefix that sees the mount, and the folder as that command sees it."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("it needs Linux's unshare and nsenter")
    command = ["unshare", "-rm", "sh", "-c", f"{script} && echo ready && read _", "sh", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not mount in a namespace of their own")
        prefix = ["nsenter", f"--target={holder.pid}", "-U", "-m", "--preserve-credentials"]
        prefix.append(f"--wd={ROOT}")
        yield prefix, Path(f"/proc/{holder.pid}/root{folder}")


def on_read_only_mount(folder):
    return mounted('mount --bind "$1" "$1" && mount -o remount,bind,ro "$1"', folder)


@contextmanager
def without_permission(folder):
    prefix = []
    if not hasattr(os, "geteuid"):
        pytest.skip("it needs POSIX permissions")
    if os.geteuid() == 0:
        prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"]
        if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
            pytest.skip("root ignores permissions, and setpriv cannot change that here")
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield prefix, folder
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


class SmallDisk:
    """The project's store, moved to 32 MiB of its own."""

    def __init__(self, bench, prefix, folder):
        self._bench, self._program, self.folder = bench, [*prefix, *PROGRAM], folder

    def start(self, *arguments):
        return start(self._bench, *arguments, program=self._program)

    def cli(self, *arguments):
        return finish(self.start(*arguments))

    def fill(self, leaving=0):
        with suppress(OSError), (self.folder / "ballast").open("wb", buffering=0) as ballast:
            while ballast.write(bytes(1 << 20)):
                pass
        ballast = self.folder / "ballast"
        os.truncate(ballast, ballast.stat().st_size - leaving)

    def free(self):
        (self.folder / "ballast").unlink()


@contextmanager
def small_disk(bench):
    store = bench.folder / ".parseval"
    store.mkdir(exist_ok=True)
    with mounted('mount -t tmpfs -o size=32m none "$1"', store) as (prefix, folder):
        shutil.copytree(store, folder, dirs_exist_ok=True)
        yield SmallDisk(bench, prefix, folder)


def test_full_disk_refuses_a_verdict_and_the_gate_still_decides(vetoed):
    with small_disk(vetoed) as disk:
        disk.fill()
        assert disk.cli("gate").code == 1
        assert_one_error(disk.cli("verdict", "a", "total", "accept"), "full")
        disk.free()
        assert [line["action"] for line in disk.cli("export", "verdicts").lines] == ["reject"]


@pytest.mark.parametrize(
    ("leaving", "calls"),
    [(1 << 20, {"abcdefgh"}), (0, {"abcdefgh", "abcddefgh"})],
    ids=["nearly, which costs no reply", "to the last byte, which may cost the one in flight"],
)
def test_disk_that_fills_during_a_run_ends_it_and_the_next_run_resumes(bench, leaving, calls):
    bench.records("abcdefgh", concurrency=1)
    bench.configure(gate=EVERY_TOTAL)
    hang = bench.write("hang-d")
    with small_disk(bench) as disk:
        run = disk.start("run")
        until(lambda: "d" in bench.calls())
        until(lambda: disk.cli("runs", "--json").json["runs"][0]["progress"]["done"] == 3)
        disk.fill(leaving)
        hang.unlink()
        ran = finish(run)
        assert ran.code == 2 and "full" in ran.err and "Traceback" not in ran.err
        assert disk.cli("gate").code == 2
        disk.free()
        assert disk.cli("run").code == disk.cli("gate").code == 0
    assert bench.calls() in calls


@pytest.mark.parametrize("read_only", [on_read_only_mount, without_permission])
def test_read_only_project_gates_with_its_verdicts_and_refuses_to_write(vetoed, read_only):
    assert here(vetoed, "verdict", "a", "total", "clear").code == 0
    with reviewer(vetoed, "ann", 1_000_000) as killed:  # Its reject is left in the WAL.
        killed.stdout.readline()
        killed.kill()
    with read_only(vetoed.folder) as (prefix, _):

        def cli(*arguments):
            return finish(start(vetoed, *arguments, program=[*prefix, *PROGRAM]))

        ran = cli("gate")
        assert (ran.code, ran.err) == (1, "")
        assert_one_error(cli("verdict", "b", "total", "reject"), "PARSEVAL_STORE")
        assert_one_error(cli("run", "--fresh"), "PARSEVAL_STORE")
        assert "is read-only" in cli("doctor").out
    assert vetoed.calls() == "abc"
    assert "ann-0" in saved_notes(vetoed)
