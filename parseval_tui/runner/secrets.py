"""Keeps keys out of all that is stored or shown: providers and scripts echo them in errors."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, quote, urlsplit

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.config.schema import Config
from parseval_tui.jsonio import Json
from parseval_tui.pipelines.recipes import is_secret_option
from parseval_tui.store.results import Result

_SECRET_NAME = re.compile(r"(API_?KEY|ACCESS_KEY|SECRET|SECRET_KEY|TOKEN|PASSWORD)(_?\d+)?$")
_KEY_NAME = re.compile(r"(^|_)KEY(_\w|_?\d+)?$")
_SIGNS_IN = re.compile(r"auth|key|token|secret|password|cookie|sig", re.IGNORECASE)
_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]+[0-9]{0,2}")
_LONG_ENOUGH_FOR_OUTPUTS = 12
"""A shorter key may be a stand-in such as "ollama", which a document can hold by right."""


@dataclass(frozen=True, slots=True)
class _Secret:
    value: str
    is_certain: bool = True
    """Outputs keep the others: a header may hold a firm's name, and SORT_KEY a field's."""


class Secrets:
    def __init__(
        self, config: Config | None = None, variables: Mapping[str, str] = os.environ
    ) -> None:
        """With no config, those of the environment's variables alone."""
        found = list(_in_environment(variables))
        tables = (config.judge, config.features, *config.pipelines.values()) if config else ()
        for settings in tables:
            if isinstance(settings, ModelSettings):
                found += (secret for secret in _in_settings(settings) if len(secret.value) >= 4)
        self._all = _spellings(secret.value for secret in found)
        self._in_outputs = _spellings(
            secret.value
            for secret in found
            if secret.is_certain and len(secret.value.strip()) >= _LONG_ENOUGH_FOR_OUTPUTS
        )

    def hide(self, text: str) -> str:
        return _without(self._all, text)

    def hide_in(self, result: Result) -> Result:
        return replace(
            result,
            text=_without(self._in_outputs, result.text),
            error=result.error and self.hide(result.error)[:2000],
            returned_model=_without(self._in_outputs, result.returned_model),
            raw=self.hide(result.raw),
        )


def is_pasted_key(name: str) -> bool:
    """Whether an entry of `api_key_env` seems to be the key itself, not its variable's name."""
    return name not in os.environ and not _VARIABLE_NAME.fullmatch(name)


def _in_environment(variables: Mapping[str, str]) -> Iterator[_Secret]:
    for name, value in variables.items():
        is_certain = bool(_SECRET_NAME.search(name))
        if len(value) >= 8 and (is_certain or _KEY_NAME.search(name)):
            yield _Secret(value, is_certain)


def _in_settings(settings: ModelSettings) -> Iterator[_Secret]:
    for name in settings.api_key_env:
        yield _Secret(name if is_pasted_key(name) else os.environ.get(name, ""))
    for option, value in settings.options.items():
        if is_secret_option(option):
            for name, text in _texts(option, value):
                yield _Secret(text, "headers" not in option or bool(_SIGNS_IN.search(name)))
    try:
        address = urlsplit(settings.api_base or "")
    except ValueError:
        return
    yield _Secret(address.password or address.username or "")
    yield from (_Secret(text) for name, text in parse_qsl(address.query) if _SIGNS_IN.search(name))


def _texts(name: str, value: Json) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value.removeprefix("Bearer ")
    elif isinstance(value, Mapping):
        for inner in value.items():
            yield from _texts(*inner)


def _spellings(values: Iterable[str]) -> list[str]:
    """As they are and as in a URL. Longest first, since one may hold another."""
    found = {value.strip() for value in values} - {""}
    return sorted(found | {quote(value, safe="") for value in found}, key=len, reverse=True)


def _without(values: Iterable[str], text: str) -> str:
    for value in values:
        text = text.replace(value, "[key]")
    return text
