"""The pages that show the code's own tables, limits and accounts of its methods."""

import inspect
from collections.abc import Iterator

from parseval_tui import textio
from parseval_tui.analysis.causes.kinds import CAUSES
from parseval_tui.datasets import limits as files
from parseval_tui.gate.doubts import DOUBTS
from parseval_tui.pages import locate
from parseval_tui.review.desk.queues import FINDERS
from parseval_tui.stats import betting, corrected
from parseval_tui.tasks.markdown import limits as pages
from parseval_tui.tasks.markdown import omnidocbench
from parseval_tui.tui.keymap import GROUPS
from scripts.reference.markup import page, table

_KEYS = """\
# Keys

`?` in the console lists the keys of the screen in front.
To change one, name its action in gates.toml:

```toml
[keys]
accept = "1 a"
undo = "ctrl+z"
```

Put spaces between several keys. A key that another action has by default is taken from it. Ctrl-C
always quits. Alt and a key counts as Escape and that key, unless you bind it here."""

_METHODS = {
    "Deciding from a sample": betting,
    "Correcting a judge": corrected,
    "The omnidocbench rules": omnidocbench,
    "Finding a value on its page": locate,
}


def keys_page() -> str:
    sections = []
    for group, actions in GROUPS.items():
        rows = [
            (" ".join(f"`{key}`" for key in action.keys.split()), action.title, f"`{action.id}`")
            for action in actions
        ]
        sections += [f"## {group}", table(("Keys", "Does", "Action"), rows)]
    return page(_KEYS, sections)


def methods_page() -> str:
    sections = [f"## {title}\n\n{inspect.getdoc(module)}" for title, module in _METHODS.items()]
    return page("# Methods", sections)


def codes_page() -> str:
    return page("# Doubts, causes, queues and size limits", [*_codes(), *_limits()])


def _codes() -> Iterator[str]:
    yield "## Doubts"
    yield "Reasons why [a SHIP might not mean what it says](gate.md#doubts)."
    doubts = [
        (f"`{code}`", kind.when, "always" if kind.always_blocks else "with `strict`", kind.remedy)
        for code, kind in DOUBTS.items()
    ]
    yield table(("Code", "When", "Blocks", "Remedy"), doubts)
    yield "## Causes"
    yield "What [`explain`](guide-fix.md) can say of a wrong cell."
    causes = [(f"`{name}`", kind.means, kind.look_at) for name, kind in CAUSES.items()]
    yield table(("Cause", "Means", "Look at"), causes)
    yield "## Queues"
    yield "What `parseval-tui queue NAME` lists for [review](review.md)."
    queues = [
        (f"`{queue.name}`", str(find.__doc__).splitlines()[0], ", ".join(queue.tasks))
        for queue, find in FINDERS.items()
    ]
    yield table(("Queue", "Holds", "In the tasks"), queues)


def _limits() -> Iterator[str]:
    yield "## Size limits"
    of_files = {
        "MiB in one file": textio.MAX_FILE_BYTES // files.MEBIBYTE,
        "MiB in a line, cell, reply or JSON file of a folder": (
            files.MAX_RECORD_CHARS // files.MEBIBYTE
        ),
        "MiB in an xlsx workbook, unpacked": files.MAX_WORKBOOK_BYTES // files.MEBIBYTE,
        "Lists and records inside each other": files.MAX_DEPTH,
        "Columns": files.MAX_COLUMNS,
        "Rows of an xlsx sheet": files.MAX_SHEET_ROWS,
        "Rows above a table's header, apart from empty ones": files.HEADER_SEARCH_ROWS - 1,
    }
    yield table(("Input", "At most"), ((what, f"{most:,}") for what, most in of_files.items()))
    yield "An output that is too large fails its own page, and such a gold is an error."
    of_pages = {
        "Characters of gold, apart from embedded images": pages.MAX_CHARACTERS["gold"],
        "Characters of output": pages.MAX_CHARACTERS["output"],
        "Blocks of gold": pages.MAX_BLOCKS["gold"],
        "Blocks of output": pages.MAX_BLOCKS["output"],
        "Tables on either side": pages.MAX_TABLES,
        "Table cells on either side, whatever their spans": pages.MAX_TABLE_CELLS,
        "Pairs of cells and rows between two unequal tables": pages.MAX_NODE_PAIRS,
        "Pairs of blocks in one matching": pages.MAX_BLOCK_PAIRS,
        f"Comparisons of short strings: {pages.BASE_STEPS:,}, plus "
        f"{pages.STEPS_A_GOLD_CHARACTER:,} for each character of gold": pages.MAX_STEPS,
    }
    yield table(("One page", "At most"), ((what, f"{most:,}") for what, most in of_pages.items()))
