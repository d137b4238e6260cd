"""The variables, headers and installed packages that bear on a call. Only hashes are kept."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.jsonio import digest
from parseval_tui.pipelines.project_files import first_bytes

HEADERS = "the headers"
VARIABLE = "$"
"""What the name of a recipe's part begins with, if that part is a variable."""
PACKAGE = "the installed "

_SERVER = re.compile(r"(\w+?)_(BASE_URL|API_BASE|ENDPOINT|API_VERSION)")
_SETTING = re.compile(
    r"(^|_)(MODEL|PROMPT|SCHEMA|CONFIG|LLM|OCR|ENGINE|BACKEND|PROVIDER|DEPLOYMENT|ENDPOINT|BASE_URL"
    r"|API_BASE|TEMPERATURE|TOKENS|TOP_[PK]|SEED|EFFORT|THINKING|DPI|THRESHOLD|CHUNK)(_|$)"
)
_MACHINES_OWN = re.compile(r"^(XDG|PIP|NPM|GIT|PKG|AWS|DOCKER)_|TIMEOUT|RETR|LOG|CACHE|_HOME$")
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
    """The settings and servers that its code asks for, and those of the clients that it imports."""
    clients = ("openai", "anthropic", "azure", "gemini") if "litellm" in modules else ()
    settings = (
        name for name in variables if _SETTING.search(name) and not _MACHINES_OWN.search(name)
    )
    return _hashed([*settings, *_servers([*modules, *clients])])


def installed_packages(environment: Path, modules: Collection[str]) -> dict[str, str]:
    """Those of a Python environment that the code imports. Upgrading this tool outdates nothing."""
    parts = {}
    for site in (*environment.glob("lib/*/site-packages"), environment / "Lib" / "site-packages"):
        releases = defaultdict(list)
        for info in sorted(site.glob("*.dist-info")):
            named = first_bytes(info / "top_level.txt", 4096).decode(errors="replace").split()
            for module in named or [info.name.partition("-")[0].lower()]:
                releases[module].append(info.name)
        for module in sorted(set(modules) - {"", "parseval_tui"}):
            files = site / f"{module}.py", site / module / "__init__.py"
            code = b"".join(first_bytes(file, 1 << 16) for file in files).decode(errors="replace")
            if code or releases[module]:
                parts[PACKAGE + module] = digest(releases[module] or code)
    return parts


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
