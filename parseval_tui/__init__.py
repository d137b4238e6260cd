"""May this document parser ship? Scores, review and a release gate."""

import sys
from importlib import import_module
from typing import Any

from parseval_tui.errors import ParsevalError
from parseval_tui.renamed import OldPaths

__version__ = "0.3.0"

# Imported on first use, since every worker process and the console's first paint import this file.
_HOMES = {
    "Project": "parseval_tui.project",
    **dict.fromkeys(("Edit", "FieldEdit", "ClauseEdit", "NewClause"), "parseval_tui.config.edit"),
}
__all__ = ["ParsevalError", *_HOMES]

sys.meta_path.append(OldPaths())


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
