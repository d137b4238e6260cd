import tomli_w

from parseval_tui.store.store import Store, store_folder
from tests.runner.projects import Bench
from tests.runner.provider import Provider
from tests.tui.driving import console
from tests.tui.pdfs import write_pdf

LENIENT = '{"reason": "the total is off", "is_accurate": false}'


async def test_a_paid_run_is_confirmed_first_and_the_judges_reason_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("KEY_A", "key-for-loopback")
    write_pdf(tmp_path / "pdfs" / "a.pdf", "Total 12.50")
    config = tmp_path / "gates.toml"
    with Provider(lambda seen: LENIENT) as provider:
        tables = {"dataset": {"path": "pdfs"}, "pipelines": {"text": {"builtin": "pymupdf"}}}
        config.write_text(tomli_w.dumps({**tables, "judge": provider.settings()}))
        async with console(config) as user:
            user.press("r", "y")
            await user.shows("judge openai/gpt-4o-mini", "tokens", "$0.0", "y start")
            assert user.app.live.run is None

            await user.until(lambda: user.screen.can_start_by(user.app.now()))
            user.press("y")
            # The run has to import litellm first, which is slow on a busy machine.
            await user.until(lambda: provider.seen, patience_s=150)
            await user.shows("▌is_accurate", "accuracy 0.000")
            assert len(provider.seen) == 1

            user.press("enter")
            await user.shows("✗ not accurate", "the total is off", "Total 12.50")
            user.press("R")
            await user.shows("The judge's reply", LENIENT, "1,000 tokens in, 50 out")
    with Store.read(store_folder(tmp_path)) as store:
        assert [verdict.action for verdict in store.verdicts()] == ["seen"]


async def test_a_run_can_go_only_until_the_gate_is_decided(tmp_path):
    bench = Bench(tmp_path)
    bench.records([f"i{n}" for n in range(60)], concurrency=1)
    bench.configure(gate={"risk": 0.2, "require": [{"metric": "complete", "min": 0.4}]})
    async with console(bench.path) as user:
        user.press("r")
        await user.shows("d only until decided")
        await user.until(lambda: user.screen.can_start_by(user.app.now()))
        user.press("d")
        await user.shows("✓ SHIP", "Stopping early saved")
        assert f"saved {60 - len(bench.log())} calls" in user.text
