"""The files that a pipeline's outputs depend on, besides its documents."""

import glob
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from itertools import pairwise
from pathlib import Path

from parseval_tui.config.pipelines import (
    CodePipeline,
    ModelPipeline,
    OutputsPipeline,
    PythonPipeline,
    RoutePipeline,
)
from parseval_tui.config.schema import Config
from parseval_tui.datasets import input_files
from parseval_tui.model import Item
from parseval_tui.pipelines.environment import command_environment, installed_packages
from parseval_tui.pipelines.project_files import environment_of, files_below, is_script, portable
from parseval_tui.pipelines.tracing import MOST_IN_A_FOLDER, trace
from parseval_tui.store.store import store_folder

ITEM_PLACEHOLDER = re.compile(r"\{(file|page|id)\}")

_REDIRECTED = re.compile(r"""(>>?)\s*["']?([^\s;&|"']+)""")
_OWN_STREAM = re.compile(r"/dev/std(in|out|err)|/(dev|proc/self)/fd/\d+")
"""To this process these can be a file, but they are another one to the command."""
_QUOTED = re.compile(r"""(["'])(.+?)\1""")
_WORD = re.compile(r"""[^\s=;&|<>"'()]+""")


@dataclass(frozen=True, slots=True)
class Watched:
    files: tuple[Path, ...]
    traced: frozenset[Path]
    """Those of them that were found by reading the command's code."""
    environment: Mapping[str, str]
    writes_unnamed: bool
    """Whether the command may write a file whose name it is given."""
    warnings: tuple[str, ...]


def pipeline_files(config: Config, name: str, items: Sequence[Item] = ()) -> list[Path]:
    """Every file whose change can change what `collect` returns, the documents aside."""
    pipeline = config.pipelines[name]
    files: list[Path | None] = []
    if isinstance(pipeline, OutputsPipeline):
        files += input_files(pipeline.outputs)
    elif isinstance(pipeline, CodePipeline):
        files += watched_files(config, pipeline, items).files
        files += (f for item in items for _, f in item_files(config.folder, pipeline.command, item))
    elif isinstance(pipeline, ModelPipeline):
        files += pipeline.prompt, pipeline.schema
    elif isinstance(pipeline, RoutePipeline):
        files += (f for branch in pipeline.route for f in pipeline_files(config, branch.use, items))
    if config.judge:
        files.append(config.judge.prompt)
    if config.features:
        files += config.features.prompt, config.features.schema
    return [file for file in dict.fromkeys(files) if file is not None]


def watched_files(
    config: Config,
    pipeline: CodePipeline,
    items: Sequence[Item] = (),
    written: Collection[str] = (),
) -> Watched:
    """Those that the command names, and those of `watch` or else all that its code leads to."""
    folder = config.folder
    is_function = isinstance(pipeline, PythonPipeline)
    named = list(_named_files(folder, pipeline.command[1:] if is_function else pipeline.command))
    scripts = [file for file in named if is_script(file)]
    found = trace(folder, pipeline.command, named)
    files, traced = set(named), set[Path]()
    warnings: list[str] = []
    if pipeline.watch is None:
        if not is_function:  # A function's worker says which of them it imported.
            files.update(file for script in scripts for file in _neighbours(script))
        traced = _without_project_data(config, items, found.files - files)
        files = {f for f in files | traced if not is_written(portable(f, folder), written)}
        warnings += (
            f"{portable(each, folder)} has more than {MOST_IN_A_FOLDER:,} files, so they are not "
            "watched. If the outputs depend on them, set `watch`."
            for each in sorted(_without_project_data(config, items, found.crowded))
        )
    for pattern in pipeline.watch or ():
        matches = _matches(folder, pattern)
        files.update(matches)
        if not matches:
            warnings.append(f'No file matches watch = "{pattern}", so it guards nothing.')
    if pipeline.watch is None and pipeline.version is None and not any(map(is_script, files)):
        warnings.append(
            "Cannot tell whether the outputs are outdated: the command names no script. "
            "Set `watch` or `version` on the pipeline."
        )
    environment = command_environment(found.variables, found.modules)
    if pipeline.watch is None and (installed := environment_of(folder, pipeline.command[0])):
        environment |= installed_packages(installed, found.modules)
    return Watched(
        tuple(sorted(files)),
        frozenset(traced & files),
        environment,
        found.writes_unnamed,
        tuple(warnings),
    )


def is_written(name: str, written: Collection[str]) -> bool:
    return name in written or any(fnmatchcase(name, each) for each in written if "*" in each)


def would_watch(pipeline: CodePipeline, name: str, written: Collection[str]) -> bool:
    """Whether a file that is gone or changed might be watched, were it as before."""
    if pipeline.watch is None:
        return not is_written(name, written)
    patterns = (os.path.normpath(pattern).replace("**/", "*") for pattern in pipeline.watch)
    if any(fnmatchcase(name, each) or fnmatchcase(name, f"{each}/*") for each in patterns):
        return True
    words = {
        os.path.normpath(word) for word in (*pipeline.command, *_inner_names(pipeline.command))
    }
    return name in words or ("-m" in words and name.endswith(".py"))


def _without_project_data(
    config: Config, items: Sequence[Item], paths: Collection[Path]
) -> set[Path]:
    """Gold, verdicts and frozen outputs change scores and no output. Documents are in the keys."""
    if not paths:
        return set()
    frozen = (p.outputs for p in config.pipelines.values() if isinstance(p, OutputsPipeline))
    named = config.path, config.dataset.path, config.dataset.meta, config.review.verdicts, *frozen
    own = {Path(os.path.normpath(p)) for p in (*named, store_folder(config.folder)) if p}
    folders = {each for each in own if not config.folder.is_relative_to(each)}
    documents = {item.file for item in items} | {item.source for item in items}
    return {
        path
        for path in paths
        if path.suffix == ".py"
        or not (path in own or path in documents or not folders.isdisjoint(path.parents))
    }


def item_files(folder: Path, command: tuple[str, ...], item: Item) -> list[tuple[str, Path]]:
    """The files that the command names through placeholders, each after the name as written."""
    paths = ((name, expand(name, item)) for name in _item_names(command))
    return [(name, folder / path) for name, path in paths if _is_file(folder, path)]


def expand(argument: str, item: Item) -> str:
    """In one pass, so that braces in an id or a file's name stay as they are."""
    values = {"id": item.id, "file": str(item.file or ""), "page": str(item.page or "")}
    return ITEM_PLACEHOLDER.sub(lambda match: values[match[1]], argument)


def is_log(name: str) -> bool:
    """A command's own log changes with every call, and no output depends on it."""
    return name.endswith(".log")


def _is_file(folder: Path, name: str) -> bool:
    """False also for an argument that is too long or odd to be a path."""
    if _OWN_STREAM.fullmatch(name):
        return False
    return os.path.isfile(os.path.join(folder, name))  # noqa: PTH113, PTH118


def _inner_names(command: tuple[str, ...]) -> Iterator[str]:
    """What could name a file inside an argument: `--config=a.yaml`, `sh -c "python parse.py"`."""
    for argument in command:
        yield from _WORD.findall(argument)
        yield from (match[2] for match in _QUOTED.finditer(argument))
        yield argument.partition("=")[2]


@cache
def _item_names(command: tuple[str, ...]) -> tuple[str, ...]:
    """Their order is part of each stored result's key."""
    written = {name for argument in command for _, name in _REDIRECTED.findall(argument)}
    inner = dict.fromkeys(name for name in _inner_names(command) if not is_log(name))
    names = *command, *(name for name in inner if name not in command and name not in written)
    return tuple(n for n in names if n not in ("{file}", "{page}") and ITEM_PLACEHOLDER.search(n))


def _named_files(folder: Path, command: tuple[str, ...]) -> Iterator[Path]:
    names = [*command, *_inner_names(command)]
    for flag, module in pairwise(word for argument in command for word in _WORD.findall(argument)):
        if flag == "-m":
            stem = module.replace(".", "/")
            names += (root + stem + end for root in ("", "src/") for end in (".py", "/__main__.py"))
    redirected = (found for argument in command for found in _REDIRECTED.findall(argument))
    appended = {name for sign, name in redirected if sign == ">>"}
    for name in dict.fromkeys(names):
        is_shared = not (name in appended or is_log(name) or ITEM_PLACEHOLDER.search(name))
        if is_shared and _is_file(folder, name):
            yield Path(os.path.normpath(folder / name))


def _neighbours(script: Path) -> Iterator[Path]:
    if script.suffix:
        # Python finds a linked script's imports beside its target.
        real = script.resolve() if script.is_symlink() else script
        yield from (file for file in files_below(real.parent) if file.suffix == script.suffix)


def _matches(folder: Path, pattern: str) -> set[Path]:
    found: set[Path] = set()
    store = store_folder(folder)
    for name in glob.iglob(pattern, root_dir=folder, recursive=True):  # noqa: PTH207
        path = Path(os.path.normpath(folder / name))
        if "__pycache__" not in path.parts:
            found.update(files_below(path) if path.is_dir() else [path])
    return {file for file in found if not file.is_relative_to(store)}
