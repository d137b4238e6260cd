"""Points out meta that may keep an item from the clause that was meant for it.

Strata that look alike are not joined: that could average a failing one away under `each`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from parseval_tui.config.schema import Config
from parseval_tui.datasets.entries import folded
from parseval_tui.evaluation import splits
from parseval_tui.model import NO_STRATUM, Doubt, Item
from parseval_tui.pipelines.features import feature_names
from parseval_tui.scoreboard.ledger import where_of
from parseval_tui.wording import some_of

_TRUTHS = {"yes": "true", "1": "true", "no": "false", "0": "false"}
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_AFTER_A_WORD = re.compile(r"(?<=[^\W\d_])[-_ .,'’]+")
_NAMED = 3


def meta_notes(config: Config, items: Sequence[Item]) -> Iterator[str]:
    chosen: defaultdict[str, set[str]] = defaultdict(set)
    for key, labels, _ in _choices(config):
        chosen[key] |= labels
    grouped = {*config.dataset.strata, *(c.each for c in config.gate.require if c.each)}
    for key in sorted({*grouped, *chosen}):
        labels = frozenset(label for item in items for label in item.strata(key))
        if key in grouped:
            yield from _lookalikes(key, labels, chosen.get(key, ()))
        # Where only the chosen items have the key, it is a tag, and the rest are meant to lack it.
        if key in chosen and NO_STRATUM in labels - chosen[key] and len(labels - chosen[key]) > 1:
            yield from _unplaced(config, key, items)


def left_out(config: Config, items: Sequence[Item], gated: Collection[str]) -> Iterator[Doubt]:
    """The items that a clause or `[gate] split` misses by the spelling of a value or of its key."""
    plain = cache(_plain)
    for key, labels, is_split in dict.fromkeys(_choices(config)):
        meant = set(map(plain, labels))
        missed = {
            item.id: f'{name} = "{label}"'
            for item in items
            if (item.id in gated) != is_split and labels.isdisjoint(item.strata(key))
            for name in item.meta
            if plain(name) == plain(key)
            for label in item.strata(name)
            if plain(label) in meant
        }
        if missed:
            choice = f'{key} = "{min(labels)}"' if len(labels) == 1 else f"`where` on {key}"
            spellings = some_of(dict.fromkeys(missed.values()), _NAMED)
            text = f"{choice} leaves out the items with {spellings} ({some_of(missed, _NAMED)})"
            yield Doubt("left-out", text, "Spell them alike." if is_split else "")


def _choices(config: Config) -> Iterator[tuple[str, frozenset[str], bool]]:
    """Each meta key that chooses items, with its values and whether it is `[gate] split`."""
    for clause in config.gate.require:
        yield from ((key, labels, False) for key, labels in where_of(clause.where))
    if config.gate.split:
        yield splits.KEY, frozenset([config.gate.split]), True


def _lookalikes(key: str, labels: Collection[str], chosen: Collection[str]) -> Iterator[str]:
    """The first group of them. One that a clause chooses from is a doubt instead."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for label in sorted(labels):
        alike[_plain(label)].append(label)
    groups = [group for group in alike.values() if len(group) > 1 and set(group).isdisjoint(chosen)]
    if groups:
        named = " and ".join(f'"{label}"' for label in groups[0][:_NAMED])
        yield f"{key}: {named} are separate strata. If they are one, spell them alike."


def _plain(label: str) -> str:
    """Without case, accents, and the marks that join or end words."""
    plain = folded(label)
    plain = (plain.rstrip("0") if _DECIMAL.fullmatch(plain) else plain).removesuffix(".")
    plain = _AFTER_A_WORD.sub("", _ACCENTS.sub("", unicodedata.normalize("NFD", plain)))
    return _TRUTHS.get(plain, plain)


def _unplaced(config: Config, key: str, items: Sequence[Item]) -> Iterator[str]:
    if key in feature_names(config) and any(item.file for item in items):
        return  # the gate waits for those
    ids = [item.id for item in items if item.strata(key) == (NO_STRATUM,)]
    if ids:
        named = some_of(ids, _NAMED)
        yield f"{key}: `where` leaves out the items that have no value for it ({named})."
