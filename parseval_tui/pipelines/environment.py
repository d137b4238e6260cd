"""The environment variables and headers that decide who answers a call. Only hashes are kept."""

import os
import re
from collections.abc import Collection, Iterable, Mapping

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.jsonio import digest

HEADERS = "the headers"
VARIABLE = "$"
"""What the name of a recipe's part begins with, if that part is a variable."""

_SERVER = re.compile(r"(\w+?)_(BASE_URL|API_BASE|ENDPOINT|API_VERSION)")
_SETTING = re.compile(r"(^|_)(MODEL|PROMPT|TEMPERATURE|DEPLOYMENT|ENDPOINT|BASE_URL|API_BASE)(_|$)")
_SECRET = re.compile(r"auth|key|token(?!s)|secret|passw|cookie|sig|credential", re.IGNORECASE)
_SIGN_IN = re.compile(r"(?<=//)[^/@]*@|\?.*")
_PROVIDERS = {"gpt": "openai", "chatgpt": "openai", "o": "openai", "claude": "anthropic"}


def model_environment(settings: ModelSettings) -> dict[str, str]:
    """The provider's address where `api_base` does not give it, and headers that are no keys."""
    provider = re.split(r"[^a-z]", settings.model.lower().removeprefix("hosted_"))[0]
    parts = {} if settings.api_base else _hashed(_servers([_PROVIDERS.get(provider, provider)]))
    headers = {
        name.lower(): value
        for option, given in settings.options.items()
        if "headers" in option and isinstance(given, Mapping)
        for name, value in given.items()
        if not _SECRET.search(name)
    }
    return {**parts, HEADERS: digest(headers)} if headers else parts


def command_environment(variables: Iterable[str], modules: Collection[str]) -> dict[str, str]:
    """The models and servers that its code asks for, and those of the clients that it imports."""
    clients = ("openai", "anthropic", "azure", "gemini") if "litellm" in modules else ()
    return _hashed([*filter(_SETTING.search, variables), *_servers([*modules, *clients])])


def settings_digest(text: str) -> str:
    """Of a `.env` file, so that a new key outdates nothing."""
    lines = (line.partition("=") for line in text.splitlines() if not line.startswith("#"))
    settings = {n: _SIGN_IN.sub("", v) for n, _, v in lines if v and not _SECRET.search(n)}
    return digest(settings) if settings else ""


def _servers(providers: Iterable[str]) -> list[str]:
    words = {provider.rpartition("_")[2].upper() for provider in providers}
    found = (match for name in os.environ if (match := _SERVER.fullmatch(name)))
    return [match[0] for match in found if not words.isdisjoint(match[1].split("_"))]


def _hashed(names: Iterable[str]) -> dict[str, str]:
    values = {name: os.environ.get(name) for name in sorted(names) if not _SECRET.search(name)}
    return {
        VARIABLE + name: digest(_SIGN_IN.sub("", value).rstrip("/") if "://" in value else value)
        for name, value in values.items()
        if value
    }
