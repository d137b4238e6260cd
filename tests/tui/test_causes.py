import asyncio
import tomllib

from tests.projects import Sample
from tests.tui.driving import console

CLAUSE = '[[gate.require]]\nfield = "name"\nmetric = "exact"\nmin = 0.7\n'


def shouting(folder, toml=CLAUSE):
    """`name` is in capitals on three items of five, and missing on one."""
    gold = {id: {"name": "Acme Ltd", "total": "10"} for id in "abcde"}
    names = ["ACME LTD", "ACME LTD", "ACME LTD", None, "Acme Ltd"]
    outputs = {id: {"name": name, "total": "10"} for id, name in zip(gold, names, strict=True)}
    return Sample(
        folder,
        gold,
        outputs,
        toml,
        meta={id: {"v": id < "c"} for id in gold},
        dataset='strata = ["v"]',
    )


def drive(sample, steps):
    async def run():
        async with console(sample.config) as driver:
            await steps(driver)

    asyncio.run(run())


def test_the_first_screen_names_causes_and_enter_opens_their_cells(tmp_path):
    async def steps(driver):
        await driver.shows("3 names differ only in case.", "1 name is missing.")
        driver.press("tab", "j", "enter")
        await driver.sees("d")

    drive(shouting(tmp_path), steps)


def test_one_key_proposes_the_rule_and_another_saves_it(tmp_path):
    async def steps(driver):
        driver.press("e")
        await driver.shows("then ships")
        driver.press("a")
        await driver.shows("ignore_case = true", "3 wrong cells would be right")
        driver.press("y")
        await driver.until(lambda: driver.app.live.decision.answer == "ship")

    drive(sample := shouting(tmp_path), steps)
    assert tomllib.loads(sample.config.read_text())["fields"] == {"name": {"ignore_case": True}}


def test_what_if_has_the_same_switches(tmp_path):
    async def steps(driver):
        driver.press("w", "c")
        await driver.shows("would ship", "case*")
        driver.press("c")
        await driver.shows("nothing changed yet")

    drive(shouting(tmp_path), steps)


def test_a_waiting_correction_is_applied_from_the_first_screen(tmp_path):
    sample = shouting(tmp_path)
    for id in "abc":
        sample.cli("verdict", id, "name", "correct", "--value", "ACME LTD")

    async def steps(driver):
        await driver.shows("3 corrections are waiting; with them, this ships.")
        driver.press("a")
        await driver.shows("Write 3 corrections to gold.jsonl?", '+ "ACME LTD"')
        driver.press("y")
        await driver.until(lambda: driver.app.live.decision.answer == "ship")

    drive(sample, steps)
    assert (tmp_path / "gold.jsonl").read_text().count("ACME LTD") == 3


def test_outputs_with_the_same_scores_open_side_by_side(tmp_path):
    gold = {"a": {"total": "10"}}
    toml = '[pipelines.q]\noutputs = "q.jsonl"'
    sample = Sample(
        tmp_path, gold, {"a": {"total": "11"}}, toml, meta={"a": {"v": 1}}, dataset='strata = ["v"]'
    )
    sample.set_outputs({"a": {"total": "12"}}, "q")

    async def steps(driver):
        driver.press("C", "s")
        await driver.shows("overall by v", "winner")
        driver.press("escape", "enter", "enter")
        await driver.shows("same scores", 'total: "12"')
        assert 'total: "11"' in driver.line('total: "12"')

    drive(sample, steps)
