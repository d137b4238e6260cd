"""Takes the terminal's replies out of its input, however late and in whatever pieces they come.

Textual makes key presses of a reply that it does not know or that pauses, and keys give verdicts.
"""

import math
import re
import time
from collections.abc import Callable

# The size of a cell, the largest sixel picture, and the attributes. Every terminal gives those, and
# answers in turn, so that reply is the last.
_QUESTIONS = "\x1b[16t\x1b[?2;1;0S\x1b[c"
_STRING = r"\x1b(?:_G|\]\d+;|P[>!]\||P\d[$+]r)[^\x07\x1b\r]*"
_REPLY = re.compile(rf"\x1b\[(?:\?[\d;]*[cS]|[468];\d+;\d+t)|{_STRING}(?:\x07|\x1b\\)")
_UNFINISHED = re.compile(rf"(?:\x1b\[[0-?]+[ -/]*|{_STRING}\x1b?)\Z")
"""No key sends this and no more, so the rest is on its way."""
_UNCLEAR = re.compile(r"\x1b(?:[\[_]|\]\d*|P[>!\d]?[$+]?)?\Z")
"""Escape and a key or two, or the start of a reply."""
_PATIENCE_S = 1.0


class Questions:
    """Asked in the app's thread, and answered in the one that reads the keys."""

    def __init__(self, heard: Callable[[str], object], *, is_asking: bool) -> None:
        self.heard, self.is_asking = heard, is_asking
        self.asked = self.answered = 0
        self.patience_s = _PATIENCE_S

    @property
    def are_open(self) -> bool:
        """Textual's own questions come before the first of ours."""
        return self.is_asking and self.answered < max(self.asked, 1)

    def ask(self, *, is_sure_to_answer: bool) -> str:
        """What to write. A bare pty never answers, and Escape must still work there."""
        self.asked = max(self.asked, self.answered) + 1
        self.patience_s = math.inf if is_sure_to_answer else _PATIENCE_S
        return _QUESTIONS


class ReplyFilter:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        questions.asked = questions.answered = 0  # Any earlier reply went to the editor.
        self._held = self._let_go = self._replies = ""
        self._held_at = 0.0

    def keys_in(self, data: str) -> str:
        """All that is neither a reply nor may yet become one."""
        resumed, self._let_go = self._let_go + data, ""
        is_reply = _REPLY.match(resumed) or _UNFINISHED.match(resumed)
        text = _REPLY.sub(self._take, self._held + (resumed if is_reply else data))
        tail = _UNFINISHED.search(text)
        if tail is None and self._questions.are_open:
            tail = _UNCLEAR.search(text)
        cut = tail.start() if tail else len(text)
        self._held, self._held_at = text[cut:], time.monotonic()
        return text[:cut]

    def overdue(self) -> str:
        """An Escape that no reply has followed. Should the rest of one still come, it is taken."""
        is_late = time.monotonic() - self._held_at > self._questions.patience_s
        if not (is_late and _UNCLEAR.match(self._held)):
            return ""
        self._let_go, self._held = self._held, ""
        return self._let_go

    def _take(self, reply: re.Match[str]) -> str:
        if reply[0].startswith("\x1b["):
            self._replies += reply[0]
        if reply[0].endswith("c"):
            self._questions.answered += 1
            self._questions.heard(self._replies)
            self._replies = ""
        return ""
