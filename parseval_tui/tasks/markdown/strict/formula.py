"""LaTeX as tokens, such that formulas which are typeset alike have the same ones."""

import re
import string

from parseval_tui.tasks.markdown.latex_text import symbol
from parseval_tui.tasks.markdown.strict.characters import fold

ROW_END = "\\\\"

_MAX_DEPTH = 60
_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[a-zA-Z]+\*?\}|\\\\(?:\[-?[\d.]+ ?[a-z]{2}\])?"
    r"|\\operatorname\*|\\[a-zA-Z]+|\\.|\s+|.",
    re.S,
)
_UNSEEN = re.compile(
    r"\\(?:label|[hv]?phantom|(?:text)?color|vspace)\s*\{[^{}]*\}|\\(?:left|right)\s*\."
)
_GAP = re.compile(r"\\hspace\*?\s*\{[^{}]*\}|\\m?kern\s*-?[\d.]+\s*[a-z]{2}")


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_SIZES = " ".join(f"{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in " lrm")
_SILENT = _commands(
    f"{_SIZES} left right middle displaystyle textstyle scriptstyle scriptscriptstyle limits"
    " nolimits nonumber notag rm bf it sf tt boldmath ! /"
)
_SPACES = _commands(", ; : > quad qquad enspace thinspace space") | {"\\ ", "\\\n", "~"}
_PROSE = _commands("text textrm textbf textit textsf texttt textnormal textup mbox hbox emph")
_STYLES = _PROSE | _commands(
    "mathrm mathit mathbf mathsf mathtt mathnormal boldsymbol bm pmb symbf operatorname"
    " operatorname* mathop mathrel mathbin mathord ensuremath"
)
_FUNCTIONS = _commands(
    "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth log ln lg exp min max sup"
    " inf lim liminf limsup det dim ker deg gcd arg hom Pr mod"
)
_ARGUMENTS = dict.fromkeys(_commands("frac binom overset underset"), 2) | dict.fromkeys(
    _commands(
        "sqrt hat bar tilde vec dot ddot check breve acute grave underline overbrace underbrace"
        " boxed mathbb mathcal mathfrak mathscr substack pmod"
    ),
    1,
)
_SYNONYMS = {
    f"\\{name}": same
    for same, names in {
        "\\frac": "dfrac tfrac cfrac",
        "\\binom": "dbinom tbinom",
        "\\hat": "widehat",
        "\\tilde": "widetilde",
        "\\bar": "overline",
        "\\vec": "overrightarrow",
        "\\overset": "stackrel",
        "\\mod": "bmod",
        "\\{": "lbrace",
        "\\}": "rbrace",
        "[": "lbrack",
        "]": "rbrack",
        "|": "vert lvert rvert mid",
        "‖": "| Vert lVert rVert",
        "≤": "le leq leqslant",
        "≥": "ge geq geqslant",
        "≠": "ne neq",
        "<": "lt",
        ">": "gt",
        "→": "to rightarrow",
        "←": "gets leftarrow",
        "∧": "land wedge",
        "∨": "lor vee",
        "¬": "lnot neg",
        "∅": "emptyset varnothing",
        "…": "dots ldots cdots dotsc dotsb",
        "'": "prime",
        ":": "colon",
        "%": "%",
        "#": "#",
        "$": "$",
    }.items()
    for name in names.split()
} | {
    f"\\var{name}": f"\\{name}"
    for name in re.findall(r"\w+", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
}
# Environments that only lay rows out, where `&` marks no cell.
_ROWS = re.compile(r"(?:equation|displaymath|align|flalign|gather|multline|split|eqnarray).*")
_FENCES = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": ("\\{", "\\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": ("‖", "‖"),
    "cases": ("\\{", ""),
    "dcases": ("\\{", ""),
}


def formula_rows(latex: str) -> list[tuple[str, ...]]:
    """The tokens of each line of a display formula."""
    tokens = [token for token in _parse(latex) if token]
    rows: list[list[str]] = [[]]
    for place, token in enumerate(tokens):
        if token == ROW_END:
            rows.append([])
        elif token != " " or _parts_digits(tokens, place):
            rows[-1].append(token)
    return [tuple(row) for row in rows if row]


def inline_formula(latex: str) -> str:
    """A formula as the text that it would be without LaTeX, as far as there is one."""
    return as_text(_parse(latex)).replace("\\{", "{").replace("\\}", "}").replace("\\_", "_")


def as_text(tokens: list[str] | tuple[str, ...]) -> str:
    return "".join(f"{t} " if t[:1] == "\\" and t[1:].isalpha() else t for t in tokens)


def _parts_digits(tokens: list[str], place: int) -> bool:
    around = tokens[place - 1 : place + 2 : 2]
    return len(around) == 2 and all(token.isdigit() for token in around)


def _parse(latex: str) -> list[str]:
    latex = _GAP.sub(r"\\,", _UNSEEN.sub("", fold(latex)))
    latex = re.sub(r"\\not\s*=", "≠", latex)
    parser = _Parser(_TOKEN.findall(latex))
    tokens: list[str] = []
    for token in parser.sequence("", 0, prose=False):
        if token != " " or tokens[-1:] != [" "]:
            tokens.append(token)
    return tokens


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._waiting = tokens[::-1]

    def sequence(self, closer: str, depth: int, prose: bool) -> list[str]:
        """Tokens up to one that starts with `closer`."""
        result: list[str] = []
        numerator: list[str] | None = None
        while self._waiting:
            token = self._waiting.pop()
            if closer and token.startswith(closer):
                break
            if token == "\\over" and numerator is None:
                numerator, result = result, []
            elif token in ("^", "_") and depth < _MAX_DEPTH:
                result += self._scripts(token, depth + 1)
            else:
                result += self._atom(token, depth, prose)
        if numerator is None:
            return result
        return ["\\frac", "{", *numerator, "}", "{", *result, "}"]

    def _peek(self) -> str:
        while self._waiting and self._waiting[-1].isspace():
            self._waiting.pop()
        return self._waiting[-1] if self._waiting else ""

    def _argument(self, depth: int, prose: bool = False) -> list[str]:
        if self._peek() in ("", "}"):
            return []
        return self._atom(self._waiting.pop(), depth + 1, prose)

    def _scripts(self, mark: str, depth: int) -> list[str]:
        """A subscript and a superscript, in that order whichever was written first."""
        scripts = {mark: self._argument(depth)}
        if self._peek() in {"^", "_"} - {mark}:
            other = self._waiting.pop()
            scripts[other] = self._argument(depth)
        lower, upper = scripts.get("_"), scripts.get("^")
        tokens = ["_", "{", *lower, "}"] if lower else []
        if upper and set(upper) == {"'"}:
            return upper + tokens
        if upper == ["∘"]:
            return [*tokens, "°"]
        return [*tokens, "^", "{", *upper, "}"] if upper else tokens

    def _atom(self, token: str, depth: int, prose: bool) -> list[str]:
        if token.isspace():
            return [" "] if prose else []
        if depth >= _MAX_DEPTH:
            return [token]
        if token == "{":
            return self.sequence("}", depth + 1, prose)
        if token in _SPACES:
            return [" "]
        if token.startswith(ROW_END):
            return [ROW_END]
        if token.startswith("\\begin") and token.endswith("}"):
            return self._environment(token[token.index("{") + 1 : -1], depth + 1)
        if token.startswith("\\"):
            return self._command(_SYNONYMS.get(token, token), depth)
        return [] if prose and token == "$" else [token]

    def _command(self, name: str, depth: int) -> list[str]:
        if name in _SILENT:
            return []
        if name in _STYLES:
            return self._argument(depth, prose=name in _PROSE)
        if name in _FUNCTIONS:
            return list(name[1:])
        if name == "\\textcircled":
            return ["(", *self._argument(depth), ")"]
        tokens = [name]
        if name == "\\sqrt" and self._peek() == "[":
            self._waiting.pop()
            tokens += ["[", *self.sequence("]", depth + 1, prose=False), "]"]
        if name in _ARGUMENTS:
            for _ in range(_ARGUMENTS[name]):
                tokens += ["{", *self._argument(depth), "}"]
            return tokens
        if name[-1] not in string.ascii_letters:
            return list(fold(name)) if name == "…" else tokens
        if character := symbol(name):
            return list(fold(character))
        # Braces after a command that is not known here may hold its arguments.
        while self._peek() == "{":
            tokens += ["{", *self._argument(depth), "}"]
        return tokens

    def _environment(self, name: str, depth: int) -> list[str]:
        if name.startswith(("array", "subarray", "alignat", "alignedat")) and self._peek() == "{":
            self._argument(depth)
        body = self.sequence("\\end", depth, prose=False)
        while body and body[-1] in (ROW_END, " "):
            body.pop()
        if _ROWS.fullmatch(name):
            return [token for token in body if token != "&"]
        if name == "array" and "&" not in body:
            return body
        left, right = _FENCES.get(name, ("", ""))
        # A matrix is one formula, so its rows must not be taken for the display's lines.
        cells = ["⏎" if token == ROW_END else token for token in body]
        return [token for token in (left, *cells, right) if token]
