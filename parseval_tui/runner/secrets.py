"""Keeps keys out of all that is stored or shown: providers and scripts echo them in errors."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, quote, urlsplit

from parseval_tui.config.pipelines import ModelPipeline, ModelSettings
from parseval_tui.config.schema import Config
from parseval_tui.jsonio import Json
from parseval_tui.pipelines.recipes import is_secret_option
from parseval_tui.store.results import Result

_SECRET_NAME = re.compile(r"(API_?KEY|ACCESS_KEY|SECRET|SECRET_KEY|TOKEN|PASSWORD)(_?\d+)?$")
_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]+[0-9]{0,2}")
_LONG_ENOUGH_FOR_OUTPUTS = 12
"""A shorter key may be a stand-in such as "ollama", which a document can hold by right."""


class Secrets:
    def __init__(self, config: Config) -> None:
        found = {v for name, v in os.environ.items() if _SECRET_NAME.search(name) and len(v) >= 8}
        for settings in (config.judge, config.features, *config.pipelines.values()):
            if isinstance(settings, ModelSettings | ModelPipeline):
                found.update(value for value in _in_settings(settings) if len(value) >= 4)
        found = {value.strip() for value in found} - {""}
        self._values = sorted(found | {quote(v, safe="") for v in found}, key=len, reverse=True)

    def hide(self, text: str, shortest: int = 0) -> str:
        for value in self._values:
            if len(value) >= shortest:
                text = text.replace(value, "[key]")
        return text

    def hide_in(self, result: Result) -> Result:
        return replace(
            result,
            text=self.hide(result.text, _LONG_ENOUGH_FOR_OUTPUTS),
            error=result.error and self.hide(result.error)[:2000],
            returned_model=self.hide(result.returned_model, _LONG_ENOUGH_FOR_OUTPUTS),
            raw=self.hide(result.raw),
        )


def is_pasted_key(name: str) -> bool:
    """Whether an entry of `api_key_env` seems to be the key itself, not its variable's name."""
    return name not in os.environ and not _VARIABLE_NAME.fullmatch(name)


def _in_settings(settings: ModelSettings) -> Iterator[str]:
    yield from filter(is_pasted_key, settings.api_key_env)
    yield from (os.environ.get(name, "") for name in settings.api_key_env)
    for name, value in settings.options.items():
        if is_secret_option(name):
            yield from _texts(value)
    try:
        address = urlsplit(settings.api_base or "")
    except ValueError:
        return
    yield address.password or ""
    yield from (value for name, value in parse_qsl(address.query) if "key" in name.lower())


def _texts(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value.removeprefix("Bearer ")
    elif isinstance(value, Mapping):
        for inner in value.values():
            yield from _texts(inner)
