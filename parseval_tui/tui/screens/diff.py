"""The lines of gates.toml or of the gold that would change, to confirm or to leave."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.text import Text

from parseval_tui.analysis.analyst import Analyst
from parseval_tui.config.edit import Draft
from parseval_tui.errors import ParsevalError
from parseval_tui.review.desk.applying import GoldEdit
from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.tui.drawing.text import Drawing, TextBlock, joined, plain, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.wording import WOULD

_LOOKS = {"+": "good", "-": "bad", "@": "muted"}


class DiffScreen(ConsoleScreen):
    CONTEXT = "diff"

    def __init__(self, badge: str, question: str, diff: Sequence[str], below: Drawing) -> None:
        super().__init__()
        self._badge, self._question, self._diff, self._below = badge, question, diff, below
        self._failure = ""
        self._opened_at = self.console.now()
        self._body = Blocks(id="diff")
        self._body.show(self._blocks)
        self.panes = [self._body]

    async def save(self) -> str:
        """Says what it did."""
        raise NotImplementedError

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("confirm_save", "save"), ("back", "back, without saving")]

    async def action_confirm(self) -> None:
        if self.console.pressed_at < self._opened_at:
            return  # It was typed ahead, so the diff has not been seen.
        try:
            self.console.tell(await self.save())
        except ParsevalError as error:
            self._failure = str(error)
            self.console.drop_typed_keys()
            self.redraw()
            return
        await self.action_back()

    def top(self, width: int) -> list[Text]:
        if self._failure:
            return wrapped(
                plain(self._failure, "bad"), width, joined((" NOT SAVED ", "no-ship"), " ")
            )
        return wrapped(self._question, width, joined((f" {self._badge} ", "undecided"), " "))

    def _blocks(self, width: int) -> Iterator[TextBlock]:
        for line in self._diff:
            look = _LOOKS.get(line[:1], "")
            yield TextBlock(wrapped(plain(line[1:], look), width, plain(line[:1], look)))
        yield from self._below(width)


class RulesDiff(DiffScreen):
    def __init__(
        self, draft: Draft, saved: Callable[[], object], effects: Drawing = lambda width: ()
    ) -> None:
        question = f"Save to {draft.path.name}? These will be the rules of the real gate."
        super().__init__("WHAT IF", question, draft.diff[2:], effects)
        self._draft, self._saved = draft, saved

    async def save(self) -> str:
        await self.live.write(Analyst.save, self._draft)
        self._saved()
        return f"Saved to {self._draft.path.name}."


class GoldDiff(DiffScreen):
    def __init__(self, edit: GoldEdit) -> None:
        question = f"Write {edit.summary} to {edit.path.name}?"
        question += f" Then {WOULD[edit.answer]}." if edit.answer else ""
        super().__init__("APPLY", edit.obstacle or question, edit.diff, self._left)
        self._edit = edit

    async def save(self) -> str:
        backup = await self.live.write(ReviewDesk.apply, self._edit)
        kept = f" The old gold is in {backup.name}." if backup else ""
        return f"Wrote {self._edit.summary}.{kept}"

    def _left(self, width: int) -> Iterable[TextBlock]:
        return (TextBlock(wrapped(why, width, "Not written: ")) for why in self._edit.left)
