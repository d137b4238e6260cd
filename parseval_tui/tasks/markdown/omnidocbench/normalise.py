"""What OmniDocBench compares of a text, a formula and a table."""

import re
import unicodedata
from collections import Counter

from parseval_tui.tasks.markdown.html_tree import VOID_TAGS, Token, attributes, tokens, unescaped
from parseval_tui.tasks.markdown.latex_text import latex_to_text
from parseval_tui.tasks.markdown.limits import WorkLimit
from parseval_tui.tasks.markdown.scanning import delimited
from parseval_tui.textio import splice

INLINE_MATH = {"$": "$", "\\(": "\\)"}

_STEPS_A_LATEX_CHARACTER = 50
_FORMULA_ARGUMENTS = ("\\tag{", "\\hspace{", "\\begin{", "\\end{", "\\arraycolsep")
# Deleted as plain substrings and in this order, so \leftarrow and \rightarrow end up equal.
_FORMULA_NOISE = (
    r"\mathbf|\mathrm|\mathnormal|\mathit|\mathbb|\mathcal|\mathscr|\mathfrak|\mathsf|\mathtt"
    r"|\textbf|\text|\boldmath|\boldsymbol|\operatorname|\bm|\symbfit|\mathbfcal|\symbf"
    r"|\scriptscriptstyle|\notag|\setlength|\coloneqq|\space|\thickspace|\thinspace|\medspace"
    r"|\nobreakspace|\negmedspace|\quad|\qquad|\enspace|\substackw| |$$|\left|\right|\displaystyle"
)
_TABLE_STYLING = re.compile(r' (?:style|height|width|align|class)="[^"]*"|</?tbody>')


def word_characters(text: str) -> str:
    for escape in ("\\t", "\\n", "\t", "\n", "/t", "/n"):
        text = text.replace(escape, "")
    return re.sub(r"\W+", "", text.replace(" ", ""))


def normalise_text(text: str, budget: WorkLimit) -> str:
    changes = []
    for span in delimited(text, INLINE_MATH, one_line=True):
        latex = re.sub(r"\\[\\_&%^]", "", span.inner)
        if re.search(r"[\\^_]", latex):
            budget.spend(_STEPS_A_LATEX_CHARACTER * len(latex))
            plain = latex_to_text(f"{latex} " if latex.endswith("\\") else latex)
            if plain is not None:
                changes.append((span.start, span.end, plain.strip()))
    return word_characters(splice(text, changes))


def normalise_formula(latex: str) -> str:
    latex = _inside_brackets(latex.strip().strip("$").strip("\n"))
    for opener in _FORMULA_ARGUMENTS:
        latex = _delete(latex, opener, "}")
    latex = latex.strip(".")
    for noise in _FORMULA_NOISE.split("|"):
        latex = latex.replace(noise, "")
    return latex.lower()


def normalise_table(html: str) -> str:
    text = unicodedata.normalize("NFKC", unescaped(_rewritten(html)).replace("\n", ""))
    opening = re.search(r"<table\b[^<>]*>", text)
    if not opening:
        return ""
    inner = text[opening.end() : text.rfind("</table>")]
    inner = re.sub(r"\s+", " ", _TABLE_STYLING.sub("", inner))
    inner = _delete(re.sub(r"</?(?:sup|sub|span|div|p)>", "", inner), "<colgroup>", "</colgroup>")
    return f'<html><body><table border="1" >{inner}</table></body></html>'


def cell_texts(html: str) -> list[str]:
    """The text of each td that holds one unbroken string."""
    texts = []
    inside: list[Token] | None = None
    for token in tokens(html):
        if token[:2] == ("open", "td"):
            inside = []
        elif token[:2] == ("close", "td") and inside:
            depth = len(inside) // 2
            if [t.kind for t in inside] == ["open"] * depth + ["text"] + ["close"] * depth:
                texts.append(unescaped(inside[depth].value).replace("$\\cdot$", "").strip())
            inside = None
        elif inside is not None:
            inside.append(token)
    return texts


def _inside_brackets(latex: str) -> str:
    for line in latex.split("\n"):
        start = line.find("\\[")
        if start >= 0 and (end := re.compile(r"(?<!\\)\\\]").search(line, start + 3)):
            return line[start + 2 : end.start()].strip()
    return latex


def _delete(text: str, opener: str, closer: str) -> str:
    if opener not in text:
        return text
    found = delimited(text, {opener: closer}, one_line=True)
    return splice(text, [(span.start, span.end, "") for span in found])


def _rewritten(html: str) -> str:
    """The HTML as BeautifulSoup writes it back, with th as td and without thead and span."""
    pieces: list[str] = []
    opened: list[str] = []
    counts: Counter[str] = Counter()
    for kind, value, source in tokens(html):
        if kind == "close":
            while counts[value]:
                tag = opened.pop()
                counts[tag] -= 1
                pieces.append("" if counts["math"] else _end_tag(tag))
                if tag == value:
                    break
            continue
        if not counts["math"]:
            pieces.append(_start_tag(value, source) if kind == "open" else _text(value))
        if kind == "open" and value not in VOID_TAGS:
            opened.append(value)
            counts[value] += 1
    return "".join([*pieces, *map(_end_tag, reversed(opened))])


def _text(text: str) -> str:
    if text.strip(" \t\n\f\r"):
        return text
    return "\n" if "\n" in text else " "


def _start_tag(tag: str, source: str) -> str:
    if tag in ("thead", "span"):
        return ""
    found = attributes(source)
    if tag == "math":
        return f"${found.get('alttext', '')}$"
    written = "".join(f' {name}="{value}"' for name, value in sorted(found.items()))
    return f"<{'td' if tag == 'th' else tag}{written}{'/' if tag in VOID_TAGS else ''}>"


def _end_tag(tag: str) -> str:
    return "" if tag in ("thead", "span", "math") else f"</{'td' if tag == 'th' else tag}>"
