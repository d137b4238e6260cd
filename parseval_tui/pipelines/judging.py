"""The judge's replies: reading one, and finding those that belong to a pipeline's outputs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.datasets.checked_json import UnreadableError, parse
from parseval_tui.documents import Documents
from parseval_tui.jsonio import Json, dumps
from parseval_tui.model import (
    EMPTY_OUTPUT,
    CriterionVerdict,
    Dataset,
    Item,
    Judgement,
    Output,
    Outputs,
)
from parseval_tui.pipelines.features import may_be_blank
from parseval_tui.pipelines.frozen import exported_lines
from parseval_tui.pipelines.index import PastRuns, ResultIndex
from parseval_tui.pipelines.recipes import Recipe, changed_parts, judge_key, judge_recipe, listed
from parseval_tui.pipelines.reuse import filed_under, server_of
from parseval_tui.stamps import stamp
from parseval_tui.store.results import Result, Stored
from parseval_tui.store.store import Store

_WORDS = {"true": True, "false": False, "invalid": None}
_THINKING = re.compile(r"\s*<(think|thinking)>.*?</\1>", re.DOTALL)
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_BARE_WORD = re.compile(
    r'(?<!\\)("is_(?:accurate|met)"\s*:\s*)(true|false|invalid)\b', re.IGNORECASE
)


def read_judgement(reply: str) -> Judgement:
    """Raises `UnreadableError` for all but one JSON object.

    An object inside prose is refused: it may be a quotation of the page.
    """
    thinking = _THINKING.match(reply)
    text = reply[thinking.end() if thinking else 0 :].strip()
    fenced = _FENCE.fullmatch(text)
    record = parse(_BARE_WORD.sub(r'\1"\2"', fenced[1] if fenced else text))
    if not isinstance(record, dict) or "is_accurate" not in record:
        raise UnreadableError('it has no "is_accurate"')
    word = str(record["is_accurate"]).strip().lower()
    if word not in _WORDS:
        raise UnreadableError(f'"is_accurate" cannot be {dumps(record["is_accurate"])[:40]}')
    return Judgement(_WORDS[word], _reason(record), _criteria(record.get("criteria")))


def _reason(record: Mapping[str, Json]) -> str:
    reason = record.get("reason") or ""
    return reason if isinstance(reason, str) else dumps(reason)


def _criteria(answers: Json) -> tuple[CriterionVerdict, ...]:
    """One that is not clearly true or false stays open, and the rest of the reply counts."""
    verdicts = []
    for name, answer in answers.items() if isinstance(answers, dict) else ():
        record = answer if isinstance(answer, dict) else {"is_met": answer}
        is_met = _WORDS.get(str(record.get("is_met")).strip().lower())
        verdicts.append(CriterionVerdict(name, is_met, _reason(record)))
    return tuple(verdicts)


def judgement_of(result: Result) -> Judgement:
    if result.error is not None:
        return Judgement(None, f"The judge failed: {result.error}")
    return read_judgement(result.text)


def is_judged(output: Output | None) -> bool:
    """A failed or abstained item is wrong whatever a judge would say."""
    return output is not None and output.error is None and not output.abstained


def is_wrongly_empty(item: Item, output: Output, documents: Documents) -> bool:
    return not output.value.strip() and not may_be_blank(item, documents)


@dataclass(slots=True)
class _Page:
    output: Output
    key: str | None
    """None where no call is needed."""
    judgement: Judgement | None = None
    stored: Stored | None = None


class Judgements:
    def __init__(
        self,
        settings: ModelSettings | None,
        dataset: Dataset,
        past: PastRuns,
        store: Store,
        documents: Documents,
        exported: Path | None,
    ) -> None:
        self._settings = settings
        self._dataset = dataset
        self._past = past
        self._store = store
        self._documents = documents
        self._exported = exported
        self._exported_stamp: object = None
        self._recipe: Recipe | None = None
        self._index = ResultIndex(store, "")
        self._pages: dict[str, _Page] = {}
        self.carried: Mapping[str, Judgement] = {}
        """Those that came with exported outputs, by key."""

    def add_to(self, outputs: Outputs, files_changed: bool) -> Outputs:
        if files_changed:
            self.look_at_files()
        self._index.refresh()
        judgements, waiting = {}, set()
        for item in self._dataset.items:
            output = outputs.by_id.get(item.id)
            if output is None or not is_judged(output):
                self._pages.pop(item.id, None)
                continue
            page = self._page(item, output, files_changed)
            if page.judgement is not None:
                judgements[item.id] = page.judgement
            elif page.key is not None:
                waiting.add(item.id)
        return replace(
            outputs,
            judgements=judgements,
            untried=outputs.untried | waiting,
            outdated=outputs.outdated or (self._what_changed() if waiting else None),
        )

    def result(self, id: str) -> Stored | None:
        return self._pages[id].stored if id in self._pages else None

    def before(self, item: Item, output: Output, seq: int) -> Judgement | None:
        """The last one of this output, up to a result of the store."""
        if self._recipe is None or not is_judged(output):
            return None
        if is_wrongly_empty(item, output, self._documents):
            return EMPTY_OUTPUT
        key = judge_key(self._recipe, item, self._documents.digest(item.file), output.value)
        stored = self._index.before(key, seq)
        return judgement_of(stored.result) if stored else None

    def note(self, id: str) -> Json:
        """The judgement for an exported line. Its key ties it to judge, page and output."""
        page = self._pages.get(id)
        if page is None or page.key is None or page.judgement is None:
            return None
        accurate = "invalid" if page.judgement.accurate is None else page.judgement.accurate
        note = {"is_accurate": accurate, "reason": page.judgement.reason, "key": page.key}
        criteria = {
            each.name: {"is_met": each.is_met, "reason": each.reason}
            for each in page.judgement.criteria
        }
        return {**note, "criteria": criteria} if criteria else note

    def look_at_files(self) -> None:
        if self._settings is None:
            return
        self._recipe = judge_recipe(self._settings)
        filed = filed_under(self._store, self._recipe, server_of(self._settings))
        if self._index.recipe != filed:
            self._index = ResultIndex(self._store, filed)
        if self._exported and (now := stamp(self._exported)) != self._exported_stamp:
            self._exported_stamp, self.carried = now, _carried(self._exported)

    def _page(self, item: Item, output: Output, files_changed: bool) -> _Page:
        page = self._pages.get(item.id)
        if page is None or page.output is not output or files_changed:
            if is_wrongly_empty(item, output, self._documents):
                new = _Page(output, None, EMPTY_OUTPUT)
            elif self._recipe is None:
                new = _Page(output, None)
            else:
                document = self._documents.digest(item.file)
                new = _Page(output, judge_key(self._recipe, item, document, output.value))
            if page is not None and new.key is not None and new.key == page.key:
                new.judgement, new.stored = page.judgement, page.stored
            page = self._pages[item.id] = new
        if page.key is not None:
            floor = self._past.floor(item.id)
            stored = self._index.get(page.key, floor)
            if stored is None:
                page.judgement = None if floor else self.carried.get(page.key)
            elif stored is not page.stored:
                page.judgement = judgement_of(stored.result)
            page.stored = stored
        return page

    def _what_changed(self) -> str | None:
        old = self._past.recipe("judge")
        if self._settings is None or self._recipe is None or old is None:
            return None
        if changed := changed_parts(self._recipe.parts, old):
            return f"{listed(changed)} of the judge changed"
        if self._past.server(self._recipe.digest) not in (None, server_of(self._settings)):
            return "the judge's address or headers changed"
        return None


def _carried(path: Path) -> dict[str, Judgement]:
    found = {}
    for line in exported_lines(path):
        try:
            found[line["judgement"]["key"]] = read_judgement(dumps(line["judgement"]))
        except (KeyError, TypeError, UnreadableError):
            continue  # The page stays untried, which no gate passes.
    return found
