"""Lays the labels that stand into an item's gold."""

from collections.abc import KeysView, Mapping, Sequence
from dataclasses import dataclass, field, replace

from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.jsonio import Json, loads
from parseval_tui.model import Item, Verdict
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.labels import standing_labels
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.label_values import (
    comparison_hash,
    is_labellable,
    label_fault,
    label_value,
    with_label,
)
from parseval_tui.tasks.fields.likeness import likeness
from parseval_tui.tasks.fields.rules import item_locale
from parseval_tui.tasks.fields.unlabelled import unlabelled_fields


@dataclass(frozen=True, slots=True)
class LabelledItem:
    item: Item
    """The dataset's own object where no label stands."""
    labels: Mapping[str, Sequence[Verdict]] = field(default_factory=dict)
    """By field, those on cells that the gold file lacks."""
    values: Mapping[str, Json] = field(default_factory=dict)
    """The gold that they give, by field."""
    conflicts: frozenset[str] = frozenset()
    """The fields whose labels differ, which leaves them unlabelled."""


class Labels:
    """Those of one workspace. They count for every pipeline, also with verdicts left out."""

    def __init__(
        self,
        config: Config,
        form: Form | None,
        items: Mapping[str, Item],
        documents: Documents,
        book: Book,
    ) -> None:
        self._config, self._items, self._documents = config, items, documents
        self._form = form if form and form.has_unlabelled else None
        self._book = book if self._form else Book()
        self._known: dict[str, tuple[object, LabelledItem]] = {}

    @property
    def ids(self) -> KeysView[str]:
        """The items that have ever had one. The dataset may have lost some."""
        return self._book.ids_with("value")

    def of(self, id: str) -> LabelledItem:
        """The same object until the item's labels or its document change."""
        item = self._items[id]
        if self._form is None or id not in self.ids:
            return LabelledItem(item)
        document = self._documents.page_digest(item)
        source = document, tuple(self._book.said(id, "value"))
        if id not in self._known or self._known[id][0] != source:
            standing = standing_labels(self._book, id, document)
            locale = item_locale(self._config, item)
            self._known[id] = source, _labelled(self._form, item, standing, locale)
        return self._known[id][1]


def _labelled(
    form: Form, item: Item, standing: Mapping[str, Sequence[Verdict]], locale: str | None
) -> LabelledItem:
    labels, values, ruled_out, conflicts = {}, {}, {}, set()
    for each in filter(is_labellable, unlabelled_fields(form, item)):
        said = [label for label in standing.get(each.name, ()) if _fits(each, label, locale)]
        if not said:
            continue
        labels[each.name] = said
        given = [label_value(label) for label in said if label.action != "label-none"]
        wrong = [v for label in said if label.action == "label-none" for v in loads(label.value)]
        if not given:
            ruled_out[each.name] = tuple(wrong)
        elif _agree(each, said, given, wrong, locale):
            values[each.name] = given[0]
        else:
            conflicts.add(each.name)
    if values or ruled_out:
        gold = item.gold
        for name, value in values.items():
            gold = with_label(gold, name, value)
        item = replace(item, gold=gold, ruled_out=ruled_out)
    return LabelledItem(item, labels, values, frozenset(conflicts))


def _fits(field: Field, label: Verdict, locale: str | None) -> bool:
    """A value lapses if the field's type no longer takes it, and "none of these" with any change
    of the rule, under which one of them may now be right."""
    if label.action == "label-none":
        return label.content == comparison_hash(field, locale)
    return label.action != "label" or label_fault(field, loads(label.value), locale) is None


def _agree(
    field: Field, said: Sequence[Verdict], given: list[Json], wrong: list[Json], locale: str | None
) -> bool:
    """`given` are the values that some of them gave, and `wrong` those that others ruled out."""
    keys = {likeness(field, value, locale) for value in given}
    actions = {label.action for label in said}
    if len(keys) > 1 or ("label-unresolved" in actions and len(actions) > 1):
        return False
    if "label-none" not in actions:
        return True
    comparer, gold = field.comparer(locale), given[0]
    singles = [each for each in wrong if not isinstance(each, list | dict)]
    return keys.isdisjoint([None, *(likeness(field, each, locale) for each in wrong)]) and not (
        field.shape == "value" and any(comparer.equal(gold, each) for each in singles)
    )
