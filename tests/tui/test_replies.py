import time

import pytest
from textual import events

from parseval_tui.tui import replies
from parseval_tui.tui.keyboard import _KeyParser
from parseval_tui.tui.replies import Questions

ANSWER = "\x1b[6;20;10t\x1b[?2;0;700;1000S\x1b[?62;4;22c"
OTHERS = "\x1b[?2026;2$y\x1b_Gi=31;EINVAL:far\x1b\\\x1b]11;rgb:afaf/afaf/afaf\x07\x1bP>|xterm\x1b\\"


@pytest.fixture
def typed(monkeypatch):
    """The keys that pieces of input make, with a minute's pause after each."""
    now = [time.monotonic()]
    monkeypatch.setattr("textual._parser.get_time", lambda: now[0])
    monkeypatch.setattr(replies, "time", type("Clock", (), {"monotonic": lambda: now[0]}))

    def keys(*pieces, is_sure=True):
        heard, messages = [], []
        parser = _KeyParser(questions := Questions(heard.append, is_asking=True))
        questions.ask(is_sure_to_answer=is_sure)
        for piece in pieces:
            messages += parser.feed(piece)
            for _ in range(2):
                now[0] += 30
                messages += parser.tick()
        return [each.key for each in messages if isinstance(each, events.Key)], heard

    return keys


def test_no_pause_anywhere_in_a_reply_makes_a_key(typed):
    sent = f"j{OTHERS}k{ANSWER}a"
    for at in range(1, len(sent)):
        assert typed(sent[:at], sent[at:]) == (["j", "k", "a"], [ANSWER])
    assert typed(*OTHERS, *ANSWER) == ([], [ANSWER])


def test_escape_and_arrows_work_before_and_after_the_answer(typed):
    assert typed("\x1b[A", "\x1b", ANSWER, "\x1b")[0] == ["up", "escape", "escape"]


def test_where_no_answer_may_come_escape_works_and_a_late_one_gives_no_letter(typed):
    assert typed("\x1b", "[", "a", is_sure=False)[0] == ["escape", "left_square_bracket", "a"]
    assert typed("\x1b", "[?62;4", "c", is_sure=False) == (["escape"], ["\x1b[?62;4c"])
