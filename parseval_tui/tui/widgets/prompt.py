"""One line of typing. It takes keys as they come, so none can slip past it to give a verdict."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual import events

from parseval_tui.tui.drawing.text import joined, spread, wrapped


class Prompt:
    def __init__(
        self,
        label: str,
        text: str = "",
        *,
        changed: Callable[[str], object] = lambda text: None,
        entered: Callable[[str], object] = lambda text: None,
    ) -> None:
        """`changed` is called at every edit, and with "" on Escape."""
        self.text = text
        self._label, self._changed, self._entered = label, changed, entered
        self._at = len(text)

    def press(self, key: events.Key) -> bool:
        """Says whether the prompt stays open."""
        before, after = self.text[: self._at], self.text[self._at :]
        places = {"left": self._at - 1, "right": self._at + 1, "home": 0, "end": len(self.text)}
        edits = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl+w": (before[: before.rstrip().rfind(" ") + 1], after),
            "ctrl+u": ("", after),
            "escape": ("", ""),
        }
        edits["alt+backspace"] = edits["ctrl+w"]
        if key.key == "enter":
            self._entered(self.text)
        elif key.key in places:
            self._at = max(min(places[key.key], len(self.text)), 0)
        elif key.key in edits:
            self._set(*edits[key.key])
        elif key.is_printable and key.character and not key.key.startswith("alt+"):
            self.insert(key.character)
        return key.key not in ("enter", "escape")

    def insert(self, text: str) -> None:
        self._set(self.text[: self._at] + " ".join(text.splitlines()), self.text[self._at :])

    def lines(self, width: int) -> list[Text]:
        keys = joined(("enter", "accent"), " done  ", ("esc", "accent"), " cancel ")
        keys = keys if width > 50 else Text()
        room = max(width - cell_len(self._label) - keys.cell_len - 6, 8)
        before, after = self.text[: self._at][-room:], self.text[self._at :] or " "
        while cell_len(before) > room:
            before = before[1:]
        typed = joined((f" {self._label} ", "accent"), before, (after[0], "chosen"), after[1:])
        return [spread(typed, keys, width)]

    def _set(self, before: str, after: str) -> None:
        self._at = len(before)
        if before + after != self.text:
            self.text = before + after
            self._changed(self.text)


class Choice(Prompt):
    """A few answers, each given by one key. Escape gives none, and other keys do nothing."""

    def __init__(
        self,
        question: str,
        answers: Sequence[tuple[str, str]],
        chosen: Callable[[str], object],
        default: str = "",
    ) -> None:
        """`answers` are keys, each with its words, and `chosen` is given the key.

        `default` is the key that Enter stands for.
        """
        super().__init__(question, entered=chosen)
        self._answers, self._default = dict(answers), default

    def press(self, key: events.Key) -> bool:
        answer = self._default if key.key == "enter" else key.character
        if answer and answer in self._answers:
            self._entered(answer)
            return False
        return key.key != "escape"

    def lines(self, width: int) -> list[Text]:
        lines = wrapped(joined((self._label, "accent")), width, " ")
        default = [("enter", self._answers[self._default])] if self._default else []
        for key, words in (*default, *self._answers.items(), ("esc", "cancel")):
            answer = joined("  ", (key, "accent"), " ", words)
            if lines[-1].cell_len + answer.cell_len > width:
                lines.append(Text())
            lines[-1].append(answer)
        return lines
