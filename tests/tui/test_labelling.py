import shutil

from parseval_tui.jsonio import dumps
from parseval_tui.project import Project
from parseval_tui.setup.demo import copy_demo
from scripts.demo.invoices.invoice import invoices
from scripts.demo.invoices.unlabelled import truth
from tests.demo.sets import DATA
from tests.projects import cli, write_lines
from tests.tui.driving import console

ROWS = [{"sku": "A", "n": 1}, {"sku": "B", "n": 2}]


def unlabelled(folder, old, new):
    for name, record in ("old", old), ("new", new):
        write_lines(folder / f"{name}.jsonl", [{"id": "a", "output": record}])
    assert cli("init", folder, "--config", folder).code == 0
    return folder / "gates.toml"


def on_disk(config, id="a"):
    with Project.load(config) as project:
        questions = project.labelling.questions(id)
    return {q.field: q.value if q.state == "labelled" else q.state for q in questions}


async def asked(user, field):
    await user.until(lambda: getattr(user.screen, "cell", None) and user.screen.cell.field == field)
    await user.sees(user.screen.cell.id)


async def test_the_demo_ships_after_a_few_keys_and_names_no_pipeline(tmp_path):
    config, truths = copy_demo("unlabelled", tmp_path), {i.id: truth(i) for i in invoices()}
    async with console(config) as user:
        await user.shows("should decide it", "Press L", "differ")
        user.press("L")
        await user.shows("LABELLING")
        keys = 0
        while user.screen.document is None or user.screen.cell:
            await user.until(lambda: user.screen.cell)
            cell = user.screen.cell
            await user.sees(cell.id)
            assert not {"old", "new"} & set(user.text.split())
            values = [None, *(each.value for each in cell.candidates)]
            user.press(str([*map(dumps, values)].index(dumps(truths[cell.id][cell.field]))))
            await user.until(lambda: user.screen.cell is None or user.screen.cell != cell)  # noqa: B023
            keys += 1
        await user.shows("✓ SHIP", f"You can stop, after {keys} labels")
    assert keys < 30
    assert cli("gate", "--config", config).code == 0


async def test_each_kind_of_answer_is_on_disk_before_the_next_cell_and_can_be_undone(tmp_path):
    old = {"total": "1.00", "name": "Acme", "city": "Ulm", "note": "x"}
    new = {"total": "2.00", "name": "Acne", "city": "Elm", "note": "y"}
    config = unlabelled(tmp_path, old, new)
    async with console(config) as user:
        user.press("L")
        await asked(user, "total")
        user.press("e", *"much", "enter")
        await user.shows("NOT SAVED", "total: much")
        user.press("ctrl+u", *"3.50", "enter")
        await asked(user, "name")
        assert on_disk(config)["total"] == "3.50"

        user.press("x", "0")  # The second comes before its cell.
        await user.shows("NOT SAVED", "A label key came before")
        for field, key in ("city", "U"), ("note", "0"):
            await asked(user, field)
            user.press(key)
        await user.shows("Back to the scoreboard")
        answers = {"total": "3.50", "name": "none", "city": "unresolved", "note": None}
        assert on_disk(config) == answers

        user.press("u", "u")
        await asked(user, "city")
        assert on_disk(config) == {**answers, "city": "unlabelled", "note": "unlabelled"}


async def test_a_table_is_mended_from_a_candidate(tmp_path):
    config = unlabelled(tmp_path, {"rows": ROWS}, {"rows": [*ROWS, {"sku": "TAX", "n": 9}]})
    async with console(config) as user:
        user.press("L")
        await asked(user, "rows")
        await user.shows("TAX", "2 shared")
        longer = next(n for n, c in enumerate(user.screen.cell.candidates, 1) if len(c.value) == 3)
        user.press("e", str(longer), "l", "e", "ctrl+u", "7", "enter", "G", "d")
        user.press("a", "e", "C", "enter", "s")
        await user.shows("Back to the scoreboard")
    assert on_disk(config) == {"rows": [{"sku": "A", "n": "7"}, ROWS[1], {"sku": "C"}]}


async def test_candidates_are_marked_on_the_page_and_words_are_picked_from_it(tmp_path):
    (tmp_path / "pdfs").mkdir()
    shutil.copy(DATA / "invoices" / "pdfs" / "falkenried-02.pdf", tmp_path / "pdfs" / "a.pdf")
    config = unlabelled(tmp_path, {"word": "Zahlbetrag"}, {"word": "Gesamt"})
    async with console(config) as user:
        user.press("L")
        await asked(user, "word")
        await user.shows("Gesamt netto")
        texts = [each.value for each in user.screen.cell.candidates]
        page = user.text.splitlines()[10:]
        assert [next(line[0] for line in page if text in line) for text in texts] == ["1", "2"]

        user.press("w", *"kk" * (texts[0] == "Zahlbetrag"), "a", "enter", "enter")
        await user.shows("Back to the scoreboard")
    assert on_disk(config) == {"word": "Gesamt netto"}


async def test_a_full_gold_set_asks_for_the_value_that_no_candidate_had(tmp_path):
    same = {"city": "Ulm", "note": "x"}
    config = unlabelled(tmp_path, {"name": "Acne", **same}, {"name": "Akme", **same})
    async with console(config) as user:
        user.press("L")
        await asked(user, "name")
        user.press("x")
        await user.shows("You can stop, after 1 label", "full gold set: 3 cells left")
        user.press("A")
        await asked(user, "name")
        user.press("a")
        await user.shows("saved 2 fields of a", "1 cell to go")
        user.press("x", *"Acme", "enter")
        await user.shows("saved name: Acme", "Back to the scoreboard")
    assert on_disk(config) == {"name": "Acme", **same}


async def test_the_scoreboard_is_of_use_before_any_label_and_opens_an_item(tmp_path):
    config = unlabelled(tmp_path, {"total": "1.00", "name": "A"}, {"total": "1", "name": None})
    async with console(config) as user:
        await user.shows("About 1 label should decide it", "2 unlabelled")
        assert " ".join(user.line("▌name").split()[1:]) == "100% 0% n/a n/a 100% 100% n/a 0"
        assert user.line(" total  ").split()[1] == "0%"
        user.press("v")
        await user.shows("overall n/a on labelled cells")
        user.press("i", "enter")
        await asked(user, "name")
