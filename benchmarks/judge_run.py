"""Judge 3,723 real pages for three pipelines against a provider that limits and counts calls.

    python -m benchmarks.judge_run PDFS            the share of the provider's limit that is used
    python -m benchmarks.judge_run PDFS --faults   30% of calls fail, and the run is killed once

PDFS is any folder of PDFs. They are copied, each copy stamped, until there are enough pages.
"""

import argparse
import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, deque
from contextlib import suppress
from pathlib import Path

import psutil
import pymupdf

from tests.runner.projects import KEY_A, Bench
from tests.runner.provider import ACCURATE, DROP, HTML, Error, Provider, Seen, Text

PIPELINES = ("a", "b", "c")
RUN = "import pathlib, parseval_tui.runner.runs as r; r.Runs(pathlib.Path('gates.toml')).run()"
RPM = 2400
LATENCY_S = 1.0
FAULTS = (
    *(Error(500), Error(502), Error(503), Error(529), Error(429), DROP, HTML),
    *(Text(text, delay_s=LATENCY_S) for text in (None, "", "I cannot say.")),
)


class Meter:
    """The provider's side: it enforces the limit, injects faults and counts what it is paid for."""

    def __init__(self, fault_share: float) -> None:
        self.fault_share = fault_share
        self.requests = self.over_limit = self.faults = 0
        self.answered: Counter[str] = Counter()
        self._minute: deque[float] = deque()
        self._random = random.Random(0)

    def answer(self, seen: Seen) -> object:
        self.requests += 1
        while self._minute and self._minute[0] <= seen.time - 60:
            self._minute.popleft()
        if len(self._minute) >= RPM:
            self.over_limit += 1
            return Error(429, "rate limit", {"Retry-After": "1"})
        self._minute.append(seen.time)
        if self._random.random() < self.fault_share:
            self.faults += 1
            return self._random.choice(FAULTS)
        self.answered[re.findall(r"\[call (\S+)\]", seen.body)[0]] += 1
        return Text(ACCURATE, delay_s=LATENCY_S)


def build(bench: Bench, source: Path, wanted: int) -> None:
    (bench.folder / "pdfs").mkdir()
    texts: dict[str, str] = {}
    for copy, path in enumerate(itertools.cycle(sorted(source.rglob("*.pdf")))):
        with pymupdf.open(path) as document:
            document.select(range(min(len(document), wanted - len(texts))))
            for number, page in enumerate(document, 1):
                texts[f"{copy:05}:{number}"] = page.get_text()
                page.insert_text((8, 10), f"copy {copy}", fontsize=6)
            document.save(bench.folder / "pdfs" / f"{copy:05}.pdf")
        if len(texts) == wanted:
            break
    for name in PIPELINES:
        lines = [{"id": id, "output": f"{text}\n[call {name}/{id}]"} for id, text in texts.items()]
        bench.write_lines(f"{name}.jsonl", lines)


def run(bench: Bench, meter: Meter, kill_after: int | None = None) -> tuple[int, float]:
    """The peak resident bytes and the CPU seconds of the run with all its children."""
    command = [sys.executable, "-c", RUN]
    process = psutil.Popen(command, cwd=bench.folder, env={**os.environ, "KEY_A": KEY_A})
    peak, cpu = 0, {}
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
        if kill_after is not None and len(meter.answered) >= kill_after:
            process.kill()
        with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
            process.wait(0.5)
    return peak, sum(cpu.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument("--pages", type=int, default=3723)
    parser.add_argument("--faults", action="store_true")
    options = parser.parse_args()
    if not any(options.pdfs.rglob("*.pdf")):
        parser.error(f"{options.pdfs} holds no PDF")
    calls = options.pages * len(PIPELINES)
    meter = Meter(0.3 if options.faults else 0)
    with tempfile.TemporaryDirectory() as folder, Provider(meter.answer, keep=False) as provider:
        bench = Bench(Path(folder))
        build(bench, options.pdfs, options.pages)
        bench.configure(
            dataset={"path": "pdfs"},
            pipelines={name: {"outputs": f"{name}.jsonl"} for name in PIPELINES},
            # At 30% faults, the default of 3 would leave 0.8% of the pages to a second run.
            judge=provider.settings(rpm=RPM, retries=12),
        )
        began = time.monotonic()
        usage = [run(bench, meter, calls // 2)] if options.faults else []
        usage.append(run(bench, meter))
        seconds, load = time.monotonic() - began, psutil.getloadavg()[1]
        before = meter.requests
        run(bench, meter)
        judged = sum(
            judgement.accurate is True
            for name in PIPELINES
            for judgement in bench.collect(name).judgements.values()
        )
    print(f"\njudged            {judged:,} of {calls:,} in {seconds:.0f} s, start-up included")
    print(f"share of limit    {(before - meter.over_limit) / seconds * 60 / RPM:.1%}")
    print(
        f"requests          {before:,}: {meter.faults:,} faults, {meter.over_limit} over the limit"
    )
    print(f"paid for twice    {meter.answered.total() - len(meter.answered)}")
    print(f"one more run      {meter.requests - before} requests")
    print(f"peak memory       {max(peak for peak, _ in usage) / 1e6:.0f} MB")
    print(f"CPU               {sum(cpu for _, cpu in usage):.0f} s")
    print(f"machine           {psutil.cpu_count()} cores, 5-minute load {load:.1f}")


if __name__ == "__main__":
    main()
