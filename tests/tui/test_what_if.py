import tomllib

from parseval_tui.config.edit import ClauseEdit, FieldEdit
from parseval_tui.project import Project
from parseval_tui.tui.edits import UnsavedEdits
from tests.projects import Sample
from tests.tui.driving import console, invoices

STRICT = '# Kept.\n[[gate.require]]\nfield = "total"\nmetric = "exact"\nmin = 0.5\n'


async def test_a_what_if_never_says_ship_and_writes_nothing_until_its_diff_is_confirmed(tmp_path):
    sample = invoices(tmp_path, STRICT)
    saved = sample.config.read_text()
    async with console(sample.config) as user:
        user.press("w")
        await user.shows("nothing changed yet", "Veto test", "At risk: Paid wrongly.")
        user.press("tab", "enter", *"0.26", "enter", "-")
        await user.shows("would ship", "✗ no-ship", "needs 0.25* was 0.5", "1 unsaved change")
        assert "SHIP" not in user.text

        user.press("q")
        await user.shows("press again to discard")
        user.press("S")
        await user.shows("-min = 0.5", "+min = 0.25")
        user.press("escape")
        await user.shows("would ship")
        assert sample.config.read_text() == saved and user.app.live.decision.answer == "no-ship"

        user.press("S", "y")  # Typed ahead of the diff, y confirms nothing.
        await user.shows("+min = 0.25")
        assert sample.config.read_text() == saved
        user.press("y")
        await user.shows("✓ ships", "nothing changed yet")
        assert sample.config.read_text() == saved.replace("min = 0.5", "min = 0.25")
        user.press("escape")
        await user.shows("✓ SHIP")


async def test_a_list_shows_four_rules_and_a_refused_edit_is_taken_back(tmp_path):
    rules = '[fields.steps]\ntype = "list"\norder = "sequence"\n[[gate.require]]\nmin = 0.9\n'
    sample = Sample(tmp_path, {"a": {"steps": ["x", "y"]}}, {"a": {"steps": ["y", "x"]}}, rules)
    async with console(sample.config, (160, 48)) as user:
        user.press("w")
        await user.shows("[sequence exact]", "set partial")
        await user.until(lambda: "p 0.000 0.000 1.000 1.000" in " ".join(user.text.split()))

        user.press("o")
        await user.shows("+1.000 would ship", "steps order sequence → set")
        user.press("enter", *"-3", "enter")
        await user.until(lambda: "taken back" in user.notices)
        await user.shows("1 unsaved change", "would ship")

        user.press("S")
        await user.shows('+order = "set"')
        sample.config.write_text(sample.config.read_text() + "# Someone else's edit.\n")
        user.press("y")
        await user.shows("NOT SAVED", "has changed since")
        assert tomllib.loads(sample.config.read_text())["fields"]["steps"]["order"] == "sequence"


def edits_of(sample, *steps):
    edits = UnsavedEdits()
    with Project.load(sample.config) as project:
        edits.rebase(project.analysis.what_if())
    edits.steps += steps
    return edits


def test_going_round_to_the_saved_value_is_no_change(tmp_path):
    tiers = [FieldEdit("name", "tier", tier) for tier in ("gate", "noise", "credit")]
    assert edits_of(invoices(tmp_path), *tiers).standing() == ()
    assert edits_of(invoices(tmp_path), *tiers[:2]).standing() == (tiers[1],)


def test_a_moved_line_is_dropped_when_its_number_may_mean_another_clause(tmp_path):
    weight = FieldEdit("name", "weight", 2)
    edits = edits_of(invoices(tmp_path, STRICT), ClauseEdit(0, "min", 0.1), weight)
    other = edits_of(invoices(tmp_path, f"[[gate.require]]\nmin = 0.9\n{STRICT}"))
    assert edits.rebase(other.base)
    assert edits.standing() == (weight,)
