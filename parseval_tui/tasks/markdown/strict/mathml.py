"""A <math> element as LaTeX. Parsers put either LaTeX or presentation MathML inside one."""

import re

from parseval_tui.tasks.markdown.html_tree import attributes, tokens, unescaped

_MAX_DEPTH = 60
_ANNOTATION = re.compile(r"<annotation\b[^<>]{0,99}tex[^<>]{0,99}>([^<]*)", re.I)
_TEMPLATES = {
    "msup": "{0}^{1}",
    "msub": "{0}_{1}",
    "msubsup": "{0}_{1}^{2}",
    "mover": "{0}^{1}",
    "munder": "{0}_{1}",
    "munderover": "{0}_{1}^{2}",
    "mfrac": "\\frac{0}{1}",
    "mroot": "\\sqrt[{1}]{0}",
}
_SEPARATORS = {"mtable": "\\\\", "mtr": "&"}


def math_to_latex(attribute_source: str, inner: str) -> str:
    if not re.search(r"</m[a-z]+>", inner):
        return unescaped(inner.strip() or attributes(attribute_source).get("alttext", ""))
    if annotation := _ANNOTATION.search(inner):
        return unescaped(annotation[1])
    opened: list[tuple[str, str, list[str]]] = [("math", "", [])]
    for kind, value, source in tokens(inner):
        if kind == "open" and len(opened) < _MAX_DEPTH:
            opened.append((value, source, []))
        elif kind == "close" and len(opened) > 1:
            element = _element(*opened.pop())
            opened[-1][2].append(element)
        elif kind == "text" and value.strip():
            opened[-1][2].append(_literal(value))
    return "".join(child for *_, children in opened for child in children)


def _literal(text: str) -> str:
    return re.sub("([{}])", r"\\\1", unescaped(text))


def _element(tag: str, source: str, children: list[str]) -> str:
    template = _TEMPLATES.get(tag)
    if template and len(children) == template.count("{"):
        return "{" + template.format(*children) + "}"
    body = _SEPARATORS.get(tag, "").join(children)
    if tag == "mtable":
        body = f"\\begin{{matrix}}{body}\\end{{matrix}}"
    elif tag == "mfenced":
        marks = {"open": "(", "close": ")", "separators": ","} | attributes(source)
        between = _literal(marks["separators"].strip()[:1])
        body = _literal(marks["open"]) + between.join(children) + _literal(marks["close"])
    elif tag == "msqrt":
        body = f"\\sqrt{{{body}}}"
    return body if tag == "mtr" else f"{{{body}}}"
