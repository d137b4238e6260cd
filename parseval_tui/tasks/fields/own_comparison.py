"""A user's own comparison of two values: `compare = "rules.py:function"`."""

import json
import sys
import traceback
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from parseval_tui.config.schema import Config, FieldRule, compare_target
from parseval_tui.errors import ConfigError, InputError, suggest
from parseval_tui.jsonio import Json, canonical, digest
from parseval_tui.tasks.fields.types.locales import Conventions
from parseval_tui.tasks.fields.values import Comparer

# A `sys.exit()` in the user's code must not become the gate's exit code.
_FAILURES = (Exception, SystemExit)


class ComparisonError(InputError):
    """Its cause names the field. Whoever knows the item adds that."""


@dataclass(frozen=True, slots=True)
class OwnFunction:
    field: str
    file: Path
    name: str
    call: Callable[[Json, Json], Any]

    def similarity(self, gold: bytes, output: bytes) -> float:
        """Of two values as JSON, so that the function gets plain copies that it cannot harm."""
        try:
            result = self.call(json.loads(gold), json.loads(output))
            if hasattr(result, "__float__") and 0 <= float(result) <= 1:
                return float(result)
            what, line = f"returned {result!r:.60}", None
            remedy = "It must return True, False or a number from 0 to 1."
        except _FAILURES as error:
            what, line = f"raised {_described(error)}", _line(error, self.file)
            remedy = f"It was given {gold.decode():.80} and {output.decode():.80}."
        raise ComparisonError(f'field "{self.field}": {self.name} {what}', remedy, self.file, line)


class OwnComparer(Comparer):
    """Nothing is known of the function, so it is asked about every pair."""

    def __init__(self, rule: FieldRule, locale: Conventions | None, own: OwnFunction) -> None:
        super().__init__(rule, locale)
        self._similarity = lru_cache(maxsize=1 << 14)(own.similarity)

    def equal(self, gold: Json, output: Json) -> bool:
        return self._similarity(canonical(gold), canonical(output)) == 1

    def similarity(self, gold: Json, output: Json) -> float:
        similarity = self._similarity(canonical(gold), canonical(output))
        return similarity if similarity >= self.rule.threshold else 0.0

    def has_similar(self, gold: Json) -> bool:
        return self.settled(gold)

    def buckets(self, value: Json, kind: str, *, nearby: bool = False) -> set[Hashable]:
        return {self}

    def exact_keys(self, values: Sequence[Json]) -> None:
        return None


def own_function(config: Config, field: str, rule: FieldRule) -> OwnFunction | None:
    if rule.compare is None:
        return None
    file, name = compare_target(rule.compare, config.folder)
    defined = vars(_module(file, rule.compare_source))
    if not callable(defined.get(name)):
        known = (key for key, value in defined.items() if callable(value) and key != "print")
        cause = f'{file.name} has no function "{name}"'
        raise config.error(cause, suggest(name, known), "fields", field, "compare")
    return OwnFunction(field, file, name, defined[name])


@lru_cache(maxsize=16)
def _module(file: Path, source: bytes) -> ModuleType:
    module = ModuleType(f"_compare_{digest(str(file))}")
    # What it prints must not end up inside the JSON on stdout.
    vars(module).update(__file__=str(file), print=_print_to_stderr)
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    try:
        exec(compile(source, file, "exec"), vars(module))
    except _FAILURES as error:
        cause = f"cannot be loaded: {_described(error)}"
        raise ConfigError(
            cause, "Mend it: gates.toml compares with it.", file, _line(error, file)
        ) from error
    return module


def _print_to_stderr(*values: object, **options: Any) -> None:
    print(*values, **{"file": sys.stderr, **options})


def _described(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()[:200]


def _line(error: BaseException, file: Path) -> int | None:
    """The innermost one in the user's file."""
    if isinstance(error, SyntaxError) and error.filename == str(file):
        return error.lineno
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next((frame.lineno for frame in frames if frame.filename == str(file)), None)
