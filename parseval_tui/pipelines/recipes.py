"""What determines a result. A recipe is the part all items share; a key adds the item's own.

Settings that cannot change an output (limits, keys, timeouts, prices) are left out, so that
changing them costs no call. So is the project's own path.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

from parseval_tui.config.pipelines import (
    BuiltinPipeline,
    CodePipeline,
    FeatureSettings,
    ModelPipeline,
    ModelSettings,
    PythonPipeline,
)
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.jsonio import digest
from parseval_tui.model import Dataset, Item
from parseval_tui.pipelines import prompts
from parseval_tui.pipelines.environment import (
    HEADERS,
    PACKAGE,
    VARIABLE,
    model_environment,
    settings_digest,
)
from parseval_tui.pipelines.project_files import first_bytes, portable
from parseval_tui.pipelines.watched import item_files, watched_files

Maker: TypeAlias = CodePipeline | BuiltinPipeline | ModelPipeline
"""The pipelines whose outputs a run makes."""

MODEL = "the model"
PROMPT = "the prompt"
PARSER = "the built-in's version"
COMMAND = "the command"
_SCHEMA = "the schema"

_SECRET_OPTIONS = ("api_key", "secret", "credential", "password", "headers", "key_id")
_MODEL_TOKENS = ("per_token", "eos_token", "bos_token", "stop_token", "max_token")


@dataclass(frozen=True, slots=True)
class Recipe:
    parts: Mapping[str, str]
    """The version of each thing, under the name by which a user is told that it changed."""
    question: prompts.ModelQuestion | None = None
    warnings: tuple[str, ...] = ()
    inferred: frozenset[str] = frozenset()
    """The parts that gates.toml does not name: traced files, and the environment."""
    filed_as: str = ""
    """The digest under which its results are stored, if not that of its parts."""
    opened: Mapping[str, str] = field(default_factory=dict)
    """The files that a function was seen to read, and their versions. They are no parts."""
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", self.filed_as or digest(self.parts))

    @property
    def watched(self) -> tuple[str, ...]:
        """Its files, variables and packages. Code comes last, as there is the most of it."""
        names = (
            name
            for name in {**self.parts, **{n: v for n, v in self.opened.items() if v}}
            if is_file_part(name) or name.startswith((VARIABLE, PACKAGE))
        )
        return tuple(sorted(names, key=lambda name: name.endswith(".py")))


def changed_parts(now: Mapping[str, str], before: Mapping[str, str]) -> list[str]:
    return [name for name in {**now, **before} if now.get(name) != before.get(name)]


def listed(names: Iterable[str], most: int = 3) -> str:
    """`a, b, c and 5 more`."""
    *first, last = names = list(names) or ["nothing"]
    if len(names) > most + 1:
        first, last = names[:most], f"{len(names) - most:,} more"
    return f"{', '.join(first)} and {last}" if first else last


def watch_line(pipeline: str, watched: Iterable[str]) -> str:
    return f"{pipeline} watches {listed(watched, most=40)}"


def is_secret_option(name: str) -> bool:
    name = name.lower()
    is_token = name.endswith("_token") and not name.endswith(_MODEL_TOKENS)
    return is_token or any(word in name for word in _SECRET_OPTIONS)


def is_file_part(name: str) -> bool:
    is_setting = name in (MODEL, PROMPT, PARSER, COMMAND, HEADERS, _SCHEMA)
    return not is_setting and not name.startswith(("`", VARIABLE, PACKAGE))


def parse_recipe(
    config: Config,
    dataset: Dataset,
    maker: Maker,
    documents: Documents,
    written: Collection[str] = (),
) -> Recipe:
    """`written` are the files that commands are known to write."""
    parts = {"`version`": maker.version or ""}
    if isinstance(maker, CodePipeline):
        recipe = _command_recipe(config, dataset, maker, documents, written, parts)
    elif isinstance(maker, BuiltinPipeline):
        from parseval_tui.pages.parsers import parser_version

        recipe = Recipe({**parts, PARSER: f"{maker.builtin} {parser_version(maker.builtin)}"})
    else:
        parts["`record_key`"] = maker.record_key or ""
        recipe = _model_recipe(maker, prompts.parse_question(config, dataset, maker), parts)
        environment = model_environment(maker)
        recipe = replace(
            recipe, parts={**recipe.parts, **environment}, inferred=frozenset(environment)
        )
    # Never a digest of release 0.2, whose results may rest on more than the same parts say.
    return replace(recipe, filed_as=digest(recipe.parts, "complete"))


def traced_version(file: Path, documents: Documents) -> str:
    """Empty if it is missing, or a `.env` that holds only keys."""
    if file.name == ".env":
        return settings_digest(first_bytes(file, 1 << 20).decode(errors="replace"))
    return documents.digest(file)


def _command_recipe(
    config: Config,
    dataset: Dataset,
    maker: CodePipeline,
    documents: Documents,
    written: Collection[str],
    settings: Mapping[str, str],
) -> Recipe:
    watched = watched_files(config, maker, dataset.items, written)
    if isinstance(maker, PythonPipeline):
        called = {"`python`": maker.python, "`interpreter`": digest(maker.interpreter)}
    else:
        called = {COMMAND: digest(maker.command)}
    parts = {**settings, **called, **watched.environment}
    inferred = set(watched.environment)
    outside = {Path(argument) for argument in maker.command if Path(argument).is_absolute()}
    for file in watched.files:
        name = file.as_posix() if file in outside else portable(file, config.folder)
        parts[name] = documents.digest(file)
        if file in watched.traced:
            inferred.add(name)
            parts[name] = traced_version(file, documents)
    return Recipe(parts, warnings=watched.warnings, inferred=frozenset(inferred))


def judge_recipe(settings: ModelSettings) -> Recipe:
    return _model_recipe(settings, prompts.judge_question(settings), {})


def features_recipe(settings: FeatureSettings) -> Recipe:
    return _model_recipe(settings, prompts.features_question(settings), {})


def page_key(recipe: Recipe, item: Item, document: str, *more: object) -> str:
    """By content alone: two copies of a page share one call."""
    return digest(recipe.digest, document or item.id, item.page, *more)


def judge_key(recipe: Recipe, item: Item, document: str, markdown: str, repeat: int = 0) -> str:
    return page_key(recipe, item, document, markdown, repeat)


def parse_key(
    recipe: Recipe, maker: Maker, folder: Path, item: Item, documents: Documents, repeat: int = 0
) -> str:
    document = documents.digest(item.file)
    if not isinstance(maker, CodePipeline):
        return page_key(recipe, item, document, repeat)
    # A command sees the item's names, and through them files other than its document.
    contents = [documents.digest(file) for _, file in item_files(folder, maker.command, item)]
    return page_key(recipe, item, document, repeat, item.id, item.file and item.file.name, contents)


def _model_recipe(
    settings: ModelSettings, question: prompts.ModelQuestion, parts: Mapping[str, str]
) -> Recipe:
    options = {key: value for key, value in settings.options.items() if not is_secret_option(key)}
    own = {
        MODEL: settings.model,
        PROMPT: digest(question.prompt),
        _SCHEMA: digest(question.schema, question.shape),
        "`options`": digest(options),
        "`dpi`": str(settings.dpi),
        # Two servers may offer different models under one name.
        "`api_base`": digest(settings.api_base),
    }
    return Recipe({**parts, **own}, question)
