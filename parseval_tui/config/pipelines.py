"""The tables of gates.toml that say where outputs come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from parseval_tui.config.keys import key
from parseval_tui.jsonio import Json

VendorName: TypeAlias = Literal[
    "azure", "textract", "documentai", "reducto", "openai-batch", "anthropic-batch", "label-studio"
]


@dataclass(frozen=True, slots=True, kw_only=True)
class PipelineSettings:
    """The keys that every kind of pipeline takes."""

    format: VendorName | None = key("Whose replies the outputs are.", None)
    rename: Mapping[str, str] = key("Maps this pipeline's dotted keys onto the gold's.", {})
    record_key: str | None = key("The key that holds the record, if not `output`.", None)
    version: str | None = key("Any text. Changing it makes earlier outputs outdated.", None)


@dataclass(frozen=True, slots=True, kw_only=True)
class OutputsPipeline(PipelineSettings):
    outputs: Path = key("Frozen outputs: a file or a folder.")
    id_key: str | None = key("The key or column that holds the id, if not `id`.", None)
    ignore_unknown: bool = key("Pass over outputs whose id is not in the dataset.", False)


@dataclass(frozen=True, slots=True, kw_only=True)
class CommandPipeline(PipelineSettings):
    command: tuple[str, ...] = key(
        "A program and its arguments, with `{file}`, `{page}` and `{id}`. No shell."
    )
    watch: tuple[str, ...] | None = key("Globs of the files that the outputs depend on.", None)
    concurrency: int | None = key(
        "Commands at a time. Default: one a core, shared between pipelines.", None, low=1
    )
    timeout_s: float = key("Seconds until a command and its children are ended.", 300.0, above=0)
    retries: int = key("Further attempts after a failure, within one run.", 0, low=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class PythonPipeline(PipelineSettings):
    python: str = key("A file and a function in it, as `parse.py:parse`. It is imported once.")
    interpreter: str | None = key("The python that runs it. Default: this tool's own.", None)
    watch: tuple[str, ...] | None = key("Globs of the files that the outputs depend on.", None)
    concurrency: int | None = key("Worker processes. Default: one a core.", None, low=1)
    timeout_s: float = key("Seconds until a call and its worker are ended.", 300.0, above=0)
    retries: int = key("Further attempts after a failure, within one run.", 0, low=0)

    @property
    def file(self) -> str:
        return self.python.rpartition(":")[0].replace("\\", "/")

    @property
    def function(self) -> str:
        return self.python.rpartition(":")[2]

    @property
    def command(self) -> tuple[str, ...]:
        """One that would depend on the same files."""
        return self.interpreter or "{python}", self.file, "{file}"


CodePipeline: TypeAlias = CommandPipeline | PythonPipeline
"""The pipelines that run the user's own code."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BuiltinPipeline(PipelineSettings):
    builtin: Literal["pymupdf", "pymupdf4llm"] = key("A parser that needs no key.")
    concurrency: int | None = key("Pages at a time. Default: one a core.", None, low=1)
    timeout_s: float = key("Seconds until a page is given up.", 300.0, above=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelSettings:
    """How to call a model: shared by model pipelines, the judge and page features."""

    model: str = key("Any litellm model name.")
    prompt: Path | None = key(
        "A file with your prompt, to which the reply's shape is added. Each task has a default.",
        None,
    )
    api_key_env: tuple[str, ...] = key("Environment variables with keys, used in rotation.", ())
    api_base: str | None = key("The provider's address, if not its usual one.", None)
    options: Mapping[str, Json] = key("Passed on to litellm: `temperature`, `thinking`…", {})
    dpi: int = key(
        "The resolution of page images. One over both A3 and 9 megapixels is shrunk.",
        150,
        low=36,
        high=600,
    )
    concurrency: int | None = key(
        "The most calls at a time. Default: 8, or a sixth of `rpm` a key, from 4 to 128.",
        None,
        low=1,
    )
    timeout_s: float = key("Seconds until a call is given up.", 120.0, above=0)
    retries: int = key("Further attempts after a fault or an unreadable reply.", 3, low=0)
    rpm: int | None = key("Requests a minute, for each key.", None, low=1)
    tpm: int | None = key("Tokens a minute, for each key.", None, low=1)
    rpd: int | None = key("Requests in 24 hours, across runs, for each key.", None, low=1)
    max_cost_usd: float | None = key("A run pauses when it has spent this.", None, low=0)
    input_cost_per_token: float | None = key("The price, where litellm lacks it.", None, low=0)
    output_cost_per_token: float | None = key("The price, where litellm lacks it.", None, low=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgeSettings(ModelSettings):
    criteria: Mapping[str, str] = key(
        "Further things to judge in the same call, a sentence each. Each is a field, `judge:NAME`.",
        {},
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class FeatureSettings(ModelSettings):
    schema: Path | None = key("A JSON Schema that replaces the default page features.", None)


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelPipeline(ModelSettings):
    schema: Path | None = key("A JSON Schema of the record. Default: the gold's empty form.", None)
    rename: Mapping[str, str] = key("Maps this pipeline's dotted keys onto the gold's.", {})
    record_key: str | None = key("The key of the reply that holds the record.", None)
    version: str | None = key("Any text. Changing it makes earlier outputs outdated.", None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Branch:
    use: str = key("The pipeline whose output is taken.")
    where: Mapping[str, Json] = key("Meta or page features to match. Left out: any item.", {})


@dataclass(frozen=True, slots=True, kw_only=True)
class RoutePipeline:
    route: tuple[Branch, ...] = key("Branches, of which the first that matches is taken.")


Pipeline: TypeAlias = (
    OutputsPipeline | CodePipeline | BuiltinPipeline | ModelPipeline | RoutePipeline
)

PIPELINE_KINDS: Mapping[str, type[Pipeline]] = {
    "outputs": OutputsPipeline,
    "command": CommandPipeline,
    "python": PythonPipeline,
    "builtin": BuiltinPipeline,
    "model": ModelPipeline,
    "route": RoutePipeline,
}
