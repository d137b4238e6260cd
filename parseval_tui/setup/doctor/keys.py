"""Whether each model has a key. Only a variable's name is ever shown, and nothing is sent."""

import os
import re
from collections.abc import Iterator
from datetime import date

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.config.schema import Config
from parseval_tui.llm.catalogue import price, retirement
from parseval_tui.pipelines.recipes import is_secret_option
from parseval_tui.runner.secrets import is_pasted_key
from parseval_tui.setup.doctor.diagnosis import Diagnosis

# Asking litellm would take seconds, and for some providers it would start a login.
_USUAL_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "deepseek": ("DEEPSEEK_API_KEY",),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "groq": ("GROQ_API_KEY",),
    "mistral": ("MISTRAL_API_KEY",),
    "openai": ("OPENAI_API_KEY",),
    "openrouter": ("OPENROUTER_API_KEY",),
    "xai": ("XAI_API_KEY",),
}
_BARE_NAMES = {"gpt-": "openai", "claude-": "anthropic"}
_TOPIC = "keys"


def check_keys(config: Config) -> Iterator[Diagnosis]:
    tables = {**config.pipelines, "[judge]": config.judge, "[features]": config.features}
    models = {name: table for name, table in tables.items() if isinstance(table, ModelSettings)}
    if not models:
        yield Diagnosis(_TOPIC, "ok", "no model is used, so none is needed")
    for name, settings in models.items():
        if any(is_secret_option(option) and "headers" not in option for option in settings.options):
            remedy = "Export it, and name its variable in api_key_env."
            yield Diagnosis(_TOPIC, "warning", f"{name}: a key is written in gates.toml.", remedy)
        elif not settings.api_key_env:
            yield _check_usual(name, settings)
        yield from (_check_variable(name, variable) for variable in settings.api_key_env)
        if price(settings) is None:
            text = f"{name}: the price of {settings.model} is not known, so costs show as n/a."
            remedy = "Check its spelling, or set input_cost_per_token and output_cost_per_token."
            yield Diagnosis("price", "warning", text, remedy)
        if (day := retirement(settings.model)) and day <= date.today():
            text = f"{name}: {settings.model} is deprecated since {day}, so calls may fail."
            yield Diagnosis("model", "warning", text, "Choose a newer model.")


def _check_variable(name: str, variable: str) -> Diagnosis:
    key = os.environ.get(variable, "").strip()
    if is_pasted_key(variable):
        text = f"{name}: api_key_env holds what looks like a key, not the name of a variable."
        remedy = "Export the key, and write its variable's name here."
        return Diagnosis(_TOPIC, "fault", text, remedy)
    if not key:
        remedy = f"Export {variable}, or take it from api_key_env."
        return Diagnosis(_TOPIC, "fault", f"{name}: {variable} is not set.", remedy)
    if not re.fullmatch(r"[!#-&(-~]+", key):
        text = f"{name}: {variable} holds a quote, a space or a character that is not ASCII."
        return Diagnosis(_TOPIC, "warning", text, "Copy the key again, with nothing around it.")
    return Diagnosis(_TOPIC, "ok", f"{name}: {variable} is set (not tried)")


def _check_usual(name: str, settings: ModelSettings) -> Diagnosis:
    model = settings.model
    bare = (provider for start, provider in _BARE_NAMES.items() if model.startswith(start))
    variables = _USUAL_VARIABLES.get(next(bare, model.partition("/")[0]), ())
    for variable in variables:
        if os.environ.get(variable, "").strip():
            return _check_variable(name, variable)
    if settings.api_base:
        return Diagnosis(_TOPIC, "ok", f"{name}: no key is named, and its api_base may need none")
    if not variables:
        remedy = "If it needs a key, name the variable in api_key_env. `run --limit 1` tries it."
        return Diagnosis(_TOPIC, "warning", f"{name}: cannot tell how {model} signs in.", remedy)
    remedy = f"Export {variables[0]}, or name another variable in api_key_env."
    return Diagnosis(_TOPIC, "fault", f"{name}: {variables[0]} is not set.", remedy)
