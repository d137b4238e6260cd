"""docs/python.md, from the source of `Project`, its parts and the types that they name."""

import ast
import dataclasses
import inspect
import re
import sys
from collections.abc import Iterator
from itertools import zip_longest

from parseval_tui import errors
from parseval_tui.analysis.analyst import Analyst
from parseval_tui.config.edit import ClauseEdit, FieldEdit, NewClause
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.labelling.desk import LabellingDesk
from parseval_tui.project import Project
from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.runner.runs import Runs
from scripts.reference.markup import page, table

_INTRODUCTION = """\
# From Python

```python
from parseval_tui import FieldEdit, Project

with Project.load("gates.toml") as project:
    print(project.gate().answer)  # "ship", "no-ship" or "undecided"

    worst = project.score().fields[0]
    for cell in project.evaluate().cells(worst.name, show="wrong"):
        print(cell.id, cell.gold, cell.output, cell.reason)

    tried = project.analysis.what_if([FieldEdit("total", "weight", 9)])
    print(*tried.draft.diff, sep="\\n")  # project.analysis.save(tried.draft) would write it
```

What this page lists is public and typed. Other modules may change between releases, but import
paths that were public once keep working. Every error is a `ParsevalError`."""

_PARTS = {
    "project": Project,
    "project.evaluate()": Evaluation,
    "project.runs": Runs,
    "project.analysis": Analyst,
    "project.review": ReviewDesk,
    "project.labelling": LabellingDesk,
}
_OF_EVALUATION = ("ground", "scoreboard", "decision", "workload", "cell_lines", "cell", "cells")
"""Its other methods serve the parts above."""
_NAME_ONLY = ("Workspace", "Variant", "Config", "Rubric", "Places", "Dossier", "Records", "Rewrite")
"""Types that lead into the inner workings, or into all of docs/config.md."""


def python_page() -> str:
    named: dict[type, None] = dict.fromkeys((FieldEdit, ClauseEdit, NewClause))
    sections = [text for path, part in _PARTS.items() for text in _part(path, part, named)]
    raised = [
        (f"`{name}`", _doc(error.__doc__))
        for name, error in vars(errors).items()
        if inspect.isclass(error) and issubclass(error, errors.ParsevalError)
    ]
    sections += ["## Errors", "In `parseval_tui.errors`.", table(("Error", "About"), raised)]
    return page(_INTRODUCTION, [*sections, "## Types", *_types(named)])


def _part(path: str, part: type, named: dict[type, None]) -> Iterator[str]:
    yield f"## {path}"
    yield inspect.cleandoc(part.__doc__ or "")
    lines = []
    for method in _methods(part):
        if part is not Evaluation or method.name in _OF_EVALUATION:
            lines.append(_line(_signature(method), ast.get_docstring(method)))
            named |= _types_in(_signature(method), part)
    yield "\n".join(lines)


def _types(named: dict[type, None]) -> Iterator[str]:
    """The named types, and those that their attributes name in turn."""
    sections: dict[type, str] = {}
    while waiting := [kind for kind in named if kind not in sections]:
        for kind in waiting:
            node = _source(kind)
            members = list(_attributes(node))
            members += [(_signature(one), ast.get_docstring(one)) for one in _methods(kind)]
            named |= _types_in(" ".join(member for member, _ in members), kind)
            bases = [base for base in kind.__bases__ if dataclasses.is_dataclass(base)]
            named |= dict.fromkeys(bases)
            about = f"In `{kind.__module__}`. {_doc(ast.get_docstring(node))}".strip()
            about += "".join(f" It also has all of `{base.__name__}`." for base in bases)
            lines = "\n".join(_line(*member) for member in members)
            sections[kind] = f"### {kind.__name__}\n\n{about}\n\n{lines}".strip()
    yield from sorted(sections.values())


def _source(kind: type) -> ast.ClassDef:
    module = ast.parse(inspect.getsource(sys.modules[kind.__module__]))
    classes = (node for node in module.body if isinstance(node, ast.ClassDef))
    return next(node for node in classes if node.name == kind.__name__)


def _methods(kind: type) -> list[ast.FunctionDef]:
    functions = (node for node in _source(kind).body if isinstance(node, ast.FunctionDef))
    return [node for node in functions if not node.name.startswith("_")]


def _attributes(node: ast.ClassDef) -> Iterator[tuple[str, str | None]]:
    for line, below in zip_longest(node.body, node.body[1:]):
        if isinstance(line, ast.AnnAssign) and not ast.unparse(line.target).startswith("_"):
            doc = ast.literal_eval(below.value) if isinstance(below, ast.Expr) else None
            yield f"{ast.unparse(line.target)}: {ast.unparse(line.annotation)}", doc


def _signature(method: ast.FunctionDef) -> str:
    returns = ast.unparse(method.returns) if method.returns else "None"
    if any("property" in ast.unparse(decorator) for decorator in method.decorator_list):
        return f"{method.name}: {returns}"
    arguments = re.sub(r"^(self|cls)(, )?", "", ast.unparse(method.args)).replace("=", " = ")
    return f"{method.name}({arguments}) -> {returns}"


def _types_in(text: str, owner: type) -> dict[type, None]:
    names = vars(sys.modules[owner.__module__])
    found = (names.get(word) for word in re.findall(r"\w+", text) if word not in _NAME_ONLY)
    return {
        kind: None
        for kind in found
        if inspect.isclass(kind) and (dataclasses.is_dataclass(kind) or issubclass(kind, tuple))
    }


def _line(code: str, doc: str | None) -> str:
    return f"- `{code}`" + (f"<br>{_doc(doc)}" if doc else "")


def _doc(text: str | None) -> str:
    return " ".join((text or "").split())
