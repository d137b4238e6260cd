import random
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from time import process_time

import atheris

from scripts import fuzz
from scripts.fuzz.target import FOLDER, ODD_CHARACTERS, SIDES, Target

MODULES = {
    "values": ("numbers", "money", "dates", "texts", "formatted"),
    "pages": ("markdown", "tables", "annotations"),
    "files": ("json", "replies", "csv", "xlsx", "records"),
    "checks": ("rules", "assertions", "page_checks"),
    "settings": ("config",),
}
MOST_SECONDS = 3
"""Of processor time for one input, instrumented."""

_TOKEN = re.compile(rf'{SIDES}|"[^"\n]{{0,40}}"|\\?\w+|.', re.DOTALL)


def mutate(words: Sequence[str], data: bytes, size: int, seed: int) -> bytes:
    """Mostly by whole tokens, since a changed byte seldom leaves JSON, TOML or XML readable."""
    draw = random.Random(seed)
    tokens = _TOKEN.findall(data.decode(errors="ignore"))
    if not tokens or draw.random() < 0.2:
        return atheris.Mutate(data, size)
    start, source = draw.randrange(len(tokens)), draw.randrange(len(tokens))
    stretch = tokens[source : source + draw.randint(1, 12)]
    alike = [word for word in words if _kind(word) == _kind(tokens[start])]
    taken, put = draw.choice(
        [
            *[(0, [draw.choice(words)]), (1, [draw.choice(alike or words)])] * 2,
            (1, [draw.choice(words)]),
            (draw.randint(1, 8), []),
            (1, stretch[:1]),
            (0, stretch),
        ]
    )
    tokens[start : start + taken] = put
    return "".join(tokens).encode()[:size]


def _kind(token: str) -> tuple[bool, ...]:
    return token[0] == '"', token.strip('"-')[:1].isdigit(), token[0].isalpha()


def run(target: Target, data: bytes) -> None:
    started = process_time()
    target.check(data.decode(errors="ignore"))
    assert process_time() - started < MOST_SECONDS, "too slow"


def main() -> None:
    homes = {name: module for module, names in MODULES.items() for name in names}
    if len(sys.argv) < 2 or sys.argv[1] not in homes:
        sys.exit(f"{fuzz.__doc__}\nTargets: {', '.join(homes)}")
    program, name, *options = sys.argv
    corpus = FOLDER / name
    corpus.mkdir(parents=True, exist_ok=True)
    # The seeds run in here too, for the readers that are imported on first use.
    with atheris.instrument_imports(include=["parseval_tui"]):
        target: Target = import_module(f"scripts.fuzz.{homes[name]}").TARGETS[name]
        for number, seed in enumerate(target.seeds):
            (corpus / str(number)).write_text(seed, encoding="utf-8")
            target.check(seed)
    defaults = ["-timeout=120", "-max_len=2048", f"-artifact_prefix={FOLDER / name}-"]
    is_replay = any(not option.startswith("-") for option in options)
    atheris.Setup(
        [program, *defaults, *options, *([] if is_replay else [str(corpus)])],
        partial(run, target),
        custom_mutator=partial(mutate, (*target.words, *ODD_CHARACTERS)),
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
