import re

from tests.review.judged import Judged
from tests.tui.driving import console, stored


def labels(judged):
    return {(v.id, v.action) for v in stored(judged) if v.blind}


def seen(judged):
    return {verdict.id for verdict in stored(judged) if verdict.action == "seen"}


async def label_next(user, key):
    done = user.screen.progress.done
    id = user.screen.lines.current.id
    await user.sees(id)
    user.press(key)
    await user.until(lambda: user.screen.progress.done > done)
    await user.until(lambda: user.screen.lines.current.id != id or not user.screen.progress.todo)
    return id


async def test_an_audit_is_drawn_labelled_blind_undone_resumed_and_finished(tmp_path):
    judged = Judged(tmp_path)
    async with console(judged.config, (160, 48)) as user:
        user.press("A")
        await user.shows("Press S to draw one")
        user.press("S", "ctrl+u", "4", "enter", "ctrl+u", "enter")
        await user.shows("0 of 4 labelled", "Page ")
        user.press("R")
        await user.until(lambda: "stays hidden" in user.notices)
        first = await label_next(user, "a")
        user.press("u")
        await user.shows("0 of 4 labelled", f"Page {first}")
        assert await label_next(user, "x") == first
        await user.shows("1 of 4 labelled")
        for secret in ("because", "✓ accurate", "accuracy", " p ", "DECIDE"):
            assert secret not in "\n".join(user.text.splitlines()[:-1])
        assert not seen(judged)

        user.press("escape", "A")
        await user.until(
            lambda: getattr(user.screen, "cell", None) and not user.screen.saver.undoable
        )
        assert len(user.screen.lines.rows) == 3
        last = [await label_next(user, "a") for _ in range(3)][-1]
        user.press("R")
        await user.shows("✓ finished", "✓ accurate", "because")
        user.press("u")
        await user.until(lambda: "That label stands" in user.notices)
        assert seen(judged) == {last}

        user.press("enter")
        await user.shows("Corrected by 4 blind labels: 0.750", "false pass 1")
        assert user.line("▌p").split()[1:] == ["4", "0.750", "0.000", "1.000", "0.000"]
        user.press("enter")
        await user.sees(first)
        assert len(user.screen.lines.rows) == 1


async def test_lists_leave_out_pages_to_label_and_a_tick_counts_as_seen(tmp_path):
    judged = Judged(tmp_path)
    sampled = set(judged.sample(20))
    async with console(judged.config, (160, 48)) as user:
        user.press("enter")
        await user.shows("Left out until you have labelled them blind: 20 pages", "because")
        listed = {line.id for line in user.screen.lines.rows}
        assert listed == set(judged.ids) - sampled
        await user.until(lambda: user.text.count(" ✓ a") > 3)
        ticked = set(re.findall(r"✓ (a\d+)", user.text))
        assert len(ticked) > 1
        await user.until(lambda: ticked <= seen(judged))
        assert not seen(judged) & sampled


async def test_a_page_seen_before_the_draw_is_never_labelled_blind(tmp_path):
    judged = Judged(tmp_path)
    judged.write(ids=["a0", "a1"], replies={"a1": False})
    async with console(judged.config) as user:
        user.press("enter")
        await user.sees("a1")
        user.press("escape", "A")
        await user.shows("Press S")
        user.press("S", "enter", "enter")
        await user.sees("a0")
        user.press("a")
        await user.shows("seen the judge's verdict on 1 page")
        user.press("F", "y")
        await user.shows("2 of 2 labelled")
    assert labels(judged) == {("a0", "accept")}
    assert judged.corrected() == 0.5


async def test_the_banner_says_how_many_more_labels_would_settle_a_clause(tmp_path):
    judged = Judged(tmp_path)
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:2])
    with judged.open() as project:
        more = project.gate().clauses[0].worst.more_needed
    async with console(judged.config) as user:
        await user.shows(f"about {more} more labels to settle")
        assert "Audited accuracy is" in user.line("more labels to settle")
        assert "audited accuracy 0.900 (judged" in user.text.splitlines()[0]


async def test_a_comparison_does_not_give_away_a_verdict_that_awaits_its_label(tmp_path):
    judged = Judged(tmp_path)
    judged.write(toml='[pipelines.q]\noutputs = "q.jsonl"\n' + judged.toml)
    judged.outputs = {id: f"Other {id}" for id in judged.ids}
    judged.write_outputs("q", judged.outputs)
    judged.write_outputs("p", {})
    sampled = judged.sample(4)
    unsampled = [id for id in judged.ids if id not in sampled][:2]
    judged.replies = dict.fromkeys([*sampled, *unsampled], False)
    judged.write_outputs("q", judged.outputs)
    async with console(judged.config, (160, 48)) as user:
        user.press("C")
        await user.shows("decision")
        user.press("enter")
        await user.shows("▌accuracy")
        user.press("enter")
        await user.shows(" in B", "1/2")
        assert {row.id for row in user.screen.changed.rows} == set(unsampled)
        await user.until(lambda: seen(judged) == set(unsampled))
