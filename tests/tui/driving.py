"""Drives the real console and reads its screen."""

import asyncio
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing

from textual import events

from parseval_tui.config.load import load_config
from parseval_tui.project import Project
from parseval_tui.store.store import Store, store_folder
from parseval_tui.tui.app import Console
from parseval_tui.tui.backend.board import first_pipeline
from parseval_tui.tui.backend.channel import Channel, put
from tests.projects import Sample

PATIENCE_S = 60


class ThreadChannel:
    """Answers in a thread, as starting the scoring process takes longer than most tests do."""

    def __init__(self, path):
        self._path, self._project, self.config = path, None, load_config(path)
        self._thread = ThreadPoolExecutor(1)

    def submit(self, question, *args, **kwargs):
        return self._thread.submit(self._answer, pickle.dumps((question, args, kwargs)))

    def finish_before_closing(self, write):
        """Closing waits for every question."""

    def close(self):
        self._thread.submit(lambda: self._project and self._project.close())
        self._thread.shutdown()

    def _answer(self, request):
        question, args, kwargs = pickle.loads(request)
        self._project = self._project or Project(self._path)
        return pickle.loads(pickle.dumps(put(self._project, question, args, kwargs)))


class Driver:
    def __init__(self, pilot, channel):
        self.pilot, self.app, self.channel = pilot, pilot.app, channel

    @property
    def screen(self):
        return self.app.screen

    @property
    def strips(self):
        return self.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.strips)

    @property
    def notices(self):
        return " ".join(notice.message for notice in self.app._notifications)

    def line(self, part):
        return next(line for line in self.text.splitlines() if part in line)

    def press(self, *keys):
        """All at once, as a fast typist or a slow connection delivers them."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def until(self, holds, patience_s=PATIENCE_S):
        deadline = time.monotonic() + patience_s
        while not holds():
            assert self.app.is_running, "the console has ended"
            assert time.monotonic() < deadline, f"still waiting at:\n{self.text}\n{self.notices}"
            await asyncio.sleep(0.02)

    async def shows(self, *parts):
        await self.until(lambda: all(map(self.text.__contains__, parts)))

    async def sees(self, id):
        """Until a verdict key would be about this item's cell."""

        def is_seen():
            cell = getattr(self.screen, "cell", None)
            return (
                cell and cell.id == id and self.screen.saver.attention.was_seen_by(self.app.now())
            )

        await self.until(is_seen)

    async def settles(self):
        await self.until(lambda: self.app.live.is_settled)


@asynccontextmanager
async def console(path, size=(80, 24), *, process=False):
    """With `process`, it scores in a process of its own, as it does for users."""
    with closing((Channel if process else ThreadChannel)(path)) as channel:
        app = Console(channel, first_pipeline(channel.config, None))
        app.drawer.start = lambda: None  # It starts with its first page, and few tests show one.
        async with app.run_test(size=size) as pilot:
            driver = Driver(pilot, channel)
            await driver.until(lambda: app.live.decision or app.live.error)
            yield driver


def invoices(folder, toml=""):
    """Four items. `total` is wrong on a, b and c, and `name` on a."""
    gold = {id: {"total": "10", "name": "Acme"} for id in "abcd"}
    outputs = {id: {"total": "10" if id == "d" else "11", "name": "Acme"} for id in "abcd"}
    outputs["a"]["name"] = "Acne"
    meta = {id: {"vendor": "x" if id in "ab" else "y", "scan": id in "ac"} for id in "abcd"}
    rules = '[fields.total]\ntype = "money"\ntier = "gate"\nfeared = "Paid wrongly."\n'
    strata = 'strata = ["vendor", "scan"]'
    return Sample(folder, gold, outputs, rules + toml, meta=meta, dataset=strata)


def stored(sample):
    with Store.read(store_folder(sample.folder)) as store:
        return store.verdicts()


def given(sample):
    return [(verdict.id, verdict.field, verdict.action) for verdict in stored(sample)]
