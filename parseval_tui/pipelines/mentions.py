"""What one file of a command mentions: modules, paths and variables. It is read, never run."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

_WORD = re.compile(r"""[^\s=:,;&|<>"'`()\[\]]+""")
_QUOTED = re.compile(r"""(["'])([^"'\n]{1,200})\1""")
_SHELL_VALUE = re.compile(r"\$\([^()]*\)|\$\{[^{}]*\}|\$\w+")
_MODULE_FLAG = re.compile(r"-m\s+[\"']?([\w.]+)")
_WRITTEN = re.compile(
    r"""(?:(?<![=-])>>?|\btee(?: -a)?|(?:write|append)File(?:Sync)?\()\s*["']?([^\s;&|"',)]+)"""
)
_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9_]{2,}\b")
_BLANK = re.compile(r"\{[^{}]*\}|%[sd]")
_DOTTED = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+(?=:|$)")
_WRITE_MODE = re.compile(r"[rbt]*[wax+][bt+]*")

_WRITES_ITSELF = frozenset({"write_text", "write_bytes", "touch", "mkdir", "unlink"})
_WRITES_FIRST = re.compile(r"makedirs|mkdir|to_(csv|json|parquet|pickle)|savefig|\w*FileHandler")
_WRITES_SECOND = frozenset({"replace", "rename", "move", "copy", "copyfile"})
_JOINS = frozenset({"join", "Path", "PurePath", "joinpath", "glob", "rglob"})
_SAME_PATH = frozenset({"str", "fspath", "abspath", "realpath", "normpath", "expanduser"})
_IMPORTS = frozenset({"import_module", "__import__", "run_module", "iter_modules", "walk_packages"})
_MOST_SPELLINGS = 16
_DEEPEST = 8


@dataclass(frozen=True, slots=True)
class Mentions:
    """In a path, `*` stands for what is only known when the command runs."""

    modules: frozenset[str] = frozenset()
    """With leading dots where the import is relative."""
    files: frozenset[str] = frozenset()
    folders: frozenset[str] = frozenset()
    """Those of `files` that, if they are folders, may be read as a whole."""
    written: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    imports_by_name: bool = False
    """It picks modules as it runs, so any of its package may be one."""
    writes_unnamed: bool = True
    """It may write a file whose name it is given."""


def text_mentions(text: str) -> Mentions:
    """Of a shell script, a settings file or a language that is not parsed here."""
    plain = _SHELL_VALUE.sub("*", text)
    joined = plain.replace('"', "")
    words = {*_WORD.findall(plain), *_WORD.findall(joined)}
    words.update(match[2] for match in _QUOTED.finditer(plain))
    paths = frozenset(_BLANK.sub("*", word) for word in words)
    return Mentions(
        modules=frozenset(_MODULE_FLAG.findall(text)),
        files=paths,
        folders=frozenset(path for path in paths if "/" in path),
        written=frozenset(_WRITTEN.findall(joined)),
        variables=frozenset(_VARIABLE.findall(text)),
    )


def python_mentions(source: str) -> Mentions:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Module(ast.parse(source)).mentions()
    except (SyntaxError, ValueError, RecursionError):
        # It may be written for a later Python than this one.
        found = text_mentions(source)
        imported = re.findall(r"\b(?:from|import)\s+([\w.]+)", source)
        return Mentions(frozenset(imported), found.files, imports_by_name=True)


class _Module:
    def __init__(self, tree: ast.Module) -> None:
        self._nodes = list(ast.walk(tree))
        self._parents = {c: node for node in self._nodes for c in ast.iter_child_nodes(node)}
        self._values: dict[tuple[ast.AST | None, str], list[ast.expr]] = defaultdict(list)
        """What a name is given, by its function. None is the module, and `.name` an attribute."""
        self._uses: dict[str, list[ast.Name]] = defaultdict(list)
        self._functions = {n.name: n for n in self._nodes if isinstance(n, ast.FunctionDef)}
        for node in self._nodes:
            self._bind(node)

    def mentions(self) -> Mentions:
        files: set[str] = set()
        folders: set[str] = set()
        written: set[str] = set()
        modules, by_name = set(self._imported()), False
        for node in self._nodes:
            if isinstance(node, ast.Call):
                written.update(path for each in _targets(node) for path in self._paths(each))
                if _called(node) in _IMPORTS:
                    by_name = True
                    names = self._paths(node.args[0]) if node.args else ()
                    modules.update(name.partition("*")[0].rstrip(".") for name in names)
            if not isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call):
                continue
            if self._may_be_read(node):
                paths = self._paths(node)
                if not self._is_piece(node):
                    files.update(paths)
                    folders.update(paths if self._may_be_folder(node) else ())
                elif isinstance(node, ast.Constant):
                    files.update(path for path in paths if "*" not in path)
        modules.update(match[0] for path in files if (match := _DOTTED.match(path)))
        modules.update(self._run_as_modules())
        # A command line in one string names its files as a shell script does.
        files.update([word for path in files if " " in path for word in path.split()])
        return Mentions(
            frozenset(modules - {""}),
            frozenset(files),
            frozenset(folders),
            frozenset(written),
            frozenset(filter(_VARIABLE.fullmatch, files)),
            imports_by_name=by_name,
            writes_unnamed="subprocess" in modules
            or any("*" in path.rpartition("/")[2] for path in written),
        )

    def _imported(self) -> Iterator[str]:
        for node in self._nodes:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                prefix = f"{module}." if node.module else module
                yield from (module, *(prefix + alias.name for alias in node.names))

    def _run_as_modules(self) -> Iterator[str]:
        for node in self._nodes:
            if isinstance(node, ast.List | ast.Tuple):
                words = [str(e.value) for e in node.elts if isinstance(e, ast.Constant)]
                yield from _MODULE_FLAG.findall(" ".join(words))

    def _bind(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                self._uses[name].append(node)
            case (
                ast.Assign(targets=[target], value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                if isinstance(target, ast.Name):
                    self._values[self._function_of(node), target.id].append(value)
                elif isinstance(target, ast.Attribute):
                    self._values[None, f".{target.attr}"].append(value)
            case ast.Call(
                func=ast.Attribute(attr="add_argument"), args=[*_, ast.Constant(value=str(flag))]
            ):
                defaults = (each.value for each in node.keywords if each.arg == "default")
                self._values[None, "." + flag.lstrip("-").replace("-", "_")] += defaults
            case ast.Call(func=ast.Name(id=name)) if name in self._functions:
                function = self._functions[name]
                for parameter, value in zip(function.args.args, node.args, strict=False):
                    self._values[function, f"({parameter.arg})"].append(value)

    def _function_of(self, node: ast.AST) -> ast.AST | None:
        parent = self._parents.get(node)
        while parent and not isinstance(parent, ast.FunctionDef | ast.AsyncFunctionDef):
            parent = self._parents.get(parent)
        return parent

    def _given(self, name: ast.Name) -> list[ast.expr]:
        """Its last value above this line; else a parameter's arguments, or the module's values."""
        function = self._function_of(name)
        own = self._values.get((function, name.id), ())
        if above := [value for value in own if (value.end_lineno or 0) < name.lineno]:
            return [max(above, key=lambda value: value.lineno)]
        arguments = self._values.get((function, f"({name.id})"))
        return arguments or self._values.get((None, name.id), [])

    def _paths(self, node: ast.AST, depth: int = 0) -> set[str]:
        """The texts that an expression may come to."""
        pieces, between = _pieces(node)
        if depth > _DEEPEST:
            return {"*"}
        if pieces:
            spellings = product(*(sorted(self._paths(piece, depth + 1)) for piece in pieces))
            return {between.join(each) for each in islice(spellings, _MOST_SPELLINGS)}
        values: list[ast.expr] = []
        match node:
            case ast.Constant(value=str(text)) if len(text) < 300 and "\n" not in text:
                return {_BLANK.sub("*", text)}
            case ast.Name():
                values = self._given(node)
            case ast.Attribute(attr=name):
                values = self._values.get((None, f".{name}"), [])
        values = values[:_MOST_SPELLINGS]
        return {path for value in values for path in self._paths(value, depth + 3)} or {"*"}

    def _may_be_read(self, node: ast.AST) -> bool:
        """Neither a docstring, nor a flag of which it is only asked whether it is there."""
        parent = self._parents[node]
        if isinstance(parent, ast.Attribute):
            return parent.attr != "exists"
        is_asked = isinstance(parent, ast.Call) and _called(parent) in ("exists", "isfile")
        return not is_asked and not isinstance(parent, ast.Expr)

    def _is_piece(self, node: ast.AST) -> bool:
        parent = self._parents[node]
        if isinstance(parent, ast.Attribute):
            parent = self._parents[parent]
        return node in _pieces(parent)[0]

    def _may_be_folder(self, node: ast.AST) -> bool:
        """A key such as "data" is no folder. Nor is one read whole if it only begins paths."""
        match self._parents[node]:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                uses = self._uses[name]
                return not uses or not all(map(self._is_piece, uses))
            case ast.Call() as call:
                is_key = _called(call) in ("get", "pop", "setdefault") and node in call.args[:1]
                return not is_key and _called(call) not in ("print", "insert", "append", "chdir")
            case ast.Subscript() | ast.Compare():
                return False
            case ast.Dict(keys=keys):
                return node not in keys
        return True


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _pieces(node: ast.AST) -> tuple[list[ast.expr], str]:
    """The parts of which an expression puts a path together, and what stands between them."""
    match node:
        case ast.BinOp(op=ast.Div()):
            return [node.left, node.right], "/"
        case ast.BinOp(op=ast.Add()):
            return [node.left, node.right], ""
        case ast.JoinedStr():
            return node.values, ""
        case ast.FormattedValue():
            return [node.value], ""
        case ast.Call(func=ast.Attribute(value=owner, attr="resolve" | "absolute" | "format")):
            return [owner], ""
        case ast.Call(func=ast.Attribute(value=owner, attr="joinpath" | "glob" | "rglob")):
            return [owner, *node.args], "/**/" if _called(node) == "rglob" else "/"
        case ast.Call() if _called(node) in _JOINS | _SAME_PATH:
            return node.args, "/"
    return [], ""


def _targets(call: ast.Call) -> list[ast.expr]:
    """The paths that a call writes."""
    name, named = _called(call), {each.arg: each.value for each in call.keywords}
    owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    library = getattr(owner[0], "id", "") if owner else ""
    if name == "open":
        for at, mode in enumerate([*call.args[:2], named.get("mode")]):
            if isinstance(mode, ast.Constant) and _WRITE_MODE.fullmatch(str(mode.value)):
                return owner if at == 0 or not call.args else call.args[:1]
        return call.args[:1] if library == "shelve" else []
    if name in _WRITES_ITSELF and library != "os":
        return owner
    if name in _WRITES_SECOND and library in ("os", "shutil"):
        return call.args[1:2]
    if name == "basicConfig" and "filename" in named:
        return [named["filename"]]
    return call.args[:1] if _WRITES_FIRST.fullmatch(name) else []
