"""The judge against people's blind labels, by pipeline, stratum and version of the judge."""

from collections.abc import Sequence

from rich.text import Text

from parseval_tui.audit.report import rate_texts
from parseval_tui.tasks.task import IS_ACCURATE
from parseval_tui.tui.backend import audit
from parseval_tui.tui.backend.audit import AgreementLine
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.text import fitted, joined, plain, rule, wrapped
from parseval_tui.tui.keymap import first_key
from parseval_tui.tui.screens.table import TableScreen
from parseval_tui.wording import plural


class JudgeScreen(TableScreen[AgreementLine]):
    CONTEXT = "judge"
    HEADING = "The judge against people"
    COLUMNS = ("labels", "agreement", "kappa", "false pass", "false fail")

    def __init__(self) -> None:
        super().__init__()
        self._headlines: Sequence[str] = ()

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("disagreements", "review the disagreements"), ("back", "back")]

    async def rows(self) -> Sequence[AgreementLine]:
        standing = await self.live.ask(audit.standing, self.live.pipeline)
        self._headlines = standing.headlines
        return standing.lines

    def why_empty(self) -> str:
        key = first_key(self.live.config, "audit")
        return f"No page has a blind label yet. Press {key} on the scoreboard to audit the judge."

    def name_of(self, row: AgreementLine) -> str:
        return row.name

    def figures(self, row: AgreementLine) -> Sequence[str]:
        return rate_texts(row.confusion)

    def above(self, width: int) -> list[Text]:
        return [line for sentence in self._headlines for line in wrapped(sentence, width)]

    def below(self, width: int) -> list[Text]:
        if (row := self.table.current) is None:
            return []
        counts = row.confusion

        def line(name: str, *cells: Text) -> Text:
            return joined(fitted(name, 13), *(fitted(cell, 18, right=True) for cell in cells))

        def agreed(count: int) -> Text:
            return plain(f"{count:,}", "good")

        def differed(count: int, name: str) -> Text:
            return plain(f"{name} {count:,}", "bad" if count else "muted")

        note = plural(counts.false_pass + counts.false_fail, "disagreement")
        return [
            rule(row.name.strip(), width, note),
            line("", plain("people accept", "muted"), plain("people reject", "muted")),
            line(
                "judge passes", agreed(counts.true_pass), differed(counts.false_pass, "false pass")
            ),
            line(
                "judge fails", differed(counts.false_fail, "false fail"), agreed(counts.true_fail)
            ),
        ]

    async def action_open(self) -> None:
        if (row := self.table.current) is None:
            return
        if row.disagreements:
            cells = tuple((id, IS_ACCURATE) for id in row.disagreements)
            await self.review(CellQueue("disagreements", row.pipeline, (IS_ACCURATE,), cells=cells))
        elif row.disagreements is None:
            self.console.tell("Only the present judge's disagreements can be opened.")
        else:
            self.console.tell("The judge and the labels agree here.")
