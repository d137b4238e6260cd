"""The fields that appear by themselves: against the PDF's own text, or the gold's tables."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from parseval_tui.checks.checker import Checked, Checker, check_fields
from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import digest
from parseval_tui.model import Verdict
from parseval_tui.tasks.markdown import gold_text
from parseval_tui.tasks.markdown.limits import PageTooLarge
from parseval_tui.tasks.markdown.rejects import carried_rejects
from parseval_tui.tasks.task import FIDELITY_FIELDS, Case, DocumentFacts

VERSION = 1
TABLE_VALUES = "table_values"

_TABLE = re.compile(r"\||<table|tabular", re.I)


class _PageChecker(Checker):
    is_declared = False

    def context(self, case: Case) -> object:
        return None  # The task's own context names the page.

    def results(self, case: Case) -> Mapping[str, Checked]:
        return self._results(case, explains=False)

    def explained(self, case: Case) -> Mapping[str, Checked]:
        return self._results(case, explains=True)

    @abstractmethod
    def _results(self, case: Case, *, explains: bool) -> dict[str, Checked]: ...


class TextLayerChecker(_PageChecker):
    reads_documents = True

    def __init__(self, documents: DocumentFacts) -> None:
        self._documents = documents
        self.fields = check_fields(FIDELITY_FIELDS[1:])  # `numbers` is the task's own.
        self.rules = digest("text layer", VERSION)

    def _results(self, case: Case, *, explains: bool) -> dict[str, Checked]:
        from parseval_tui.checks.pages.figure_rows import check_figure_rows
        from parseval_tui.checks.pages.repetition import check_repetition
        from parseval_tui.checks.pages.words import check_words
        from parseval_tui.tasks.judge.reading import read_output

        item, is_whole = case.item, False
        with suppress(ParsevalError):
            if item.file is not None:
                layer, is_whole = self._documents.layer(item.file, item.page)
        if not is_whole:
            return {}
        refusal = None
        try:
            output = read_output("" if case.failed else case.output.value)
        except PageTooLarge as error:
            output, refusal = read_output(""), Checked(0.0, error.cause)
        checks = check_words, check_figure_rows, check_repetition
        found = zip(self.fields, (check(layer, output, explains) for check in checks), strict=True)
        text = "\n".join(phrase.text for phrase in layer) if explains else None
        return {name: replace(refusal or each, against=text) for name, each in found if each}


class TableValuesChecker(_PageChecker):
    def __init__(self) -> None:
        self.fields = check_fields([TABLE_VALUES])
        self.rules = digest(TABLE_VALUES, VERSION)

    def _results(self, case: Case, *, explains: bool) -> dict[str, Checked]:
        from parseval_tui.checks.pages.table_values import check_table_values

        gold, output = gold_text(case.item.gold), "" if case.failed else case.output.value
        if not (_TABLE.search(gold) or _TABLE.search(output)):
            return {}
        try:
            found = check_table_values(case.item.gold, output, explains)
        except PageTooLarge as error:
            found = Checked(0.0, error.cause)
        if found and explains:
            # A verdict lapses with the gold, as those on the task's own fields do.
            found = replace(found, against=gold, content=digest(case.item.gold, case.output.value))
        return {TABLE_VALUES: found} if found else {}

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        return carried_rejects(case.item.gold, case.output.value, rejects)
