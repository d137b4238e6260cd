"""The text that a reader sees in a paragraph or cell of markdown, HTML and inline LaTeX.

Only what is surely markup is taken out. An unknown tag, an unpaired asterisk and a dollar sign
before a price are text, since dropping them could hide an error.
"""

import re

from parseval_tui.tasks.markdown.html_tree import unescaped
from parseval_tui.tasks.markdown.scanning import search_at
from parseval_tui.tasks.markdown.strict.characters import fold
from parseval_tui.tasks.markdown.strict.formula import inline_formula
from parseval_tui.tasks.markdown.strict.mathml import math_to_latex

ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+\s*+/?"""
BLOCK_TAGS = (
    "p|div|h[1-6]|ul|ol|li|dl|dt|dd|blockquote|center|section|article|header|footer|figure"
    "|figcaption|caption|html|body|pre|hr|details|summary|page_number|watermark"
)
DOLLAR_MATH = re.compile(r"\$((?:\\.|[^$\\]){1,2000}+)\$", re.S)

_MAX_DEPTH = 8
_PROSE = re.compile(r"(?<![\\\w])[a-zA-Z]{2,}+\s[a-z]{3,}+\s[a-z]{2}")
_BETWEEN_AMOUNTS = re.compile(r"\A\*\*|<br|\A(?=[^\n]*+\n)[\d\s.,()%—–-]++\Z")
"""What a table's cells have between two currency signs."""
_CLOSES_IN_WORD = re.compile(r"[^\s*]++\*")
_STRUCK_ON = re.compile(r"(?<=[^\s~])~~(\s*+)~~(?=[^\s~])")
_TASK_BOX = re.compile(r"^\[([ xX])\](?= |$)", re.M)
_TABLE_TAGS = "table|thead|tbody|tfoot|tr|td|th|colgroup|col"
_STYLE_TAGS = "b|i|u|s|em|strong|span|font|a|mark|small|big|code|tt|ins|del|strike|img|wbr"
_TARGET = r"""\((?:[^()\n]|\([^()\n]*+\))*+\)"""
_LABEL = r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
_ADDRESS = r"\((?:\)|[^\s()]{0,99}?(?:[/#]|:\D|\.[a-z]{2})|(?i:url|link)\))"
_ASIDE = r"""\((?:[\d.]++/\d|(?![a-z]++://|<)[^\s()]++\s++[^"')])"""
"""A fraction or several words, as in [1](2/3) and [2](and/or 5 more), which address nothing."""
_MARKUP_HINTS = re.compile(r"[\\$`!\[<&*_]")
_MARKUP = re.compile(
    r"\\\((?P<parenthesised>(?:(?!\\[()]).)++)\\\)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~\n])"
    r"|\\(?:text(?:bf|it|rm|tt|sc)?|emph|underline|caption|title|author|(?:sub)*section\*?)"
    r"\s?\{(?P<wrapped>(?:[^{}]|\{[^{}]*+\})*+)\}"
    r"|(?P<dollar>\$)"
    r"|(?<!`)(?P<ticks>`{1,3}+)(?P<code>[^`]++)(?P=ticks)"
    rf"|(?P<image>!{_LABEL}{_TARGET})"
    rf"|(?P<link>{_LABEL})(?!{_ASIDE})(?={_ADDRESS}){_TARGET}"
    r"|\[\^(?P<footnote>\w{1,20})\]:?"
    r"|<(?P<address>(?:https?://|mailto:)[^\s<>]++|[\w.+-]++@[\w.-]++)>"
    r"|<math\b(?P<math_attributes>[^<>]*+)>(?P<math>(?:(?!</?math\b).)*+)</math>"
    r"|<(?P<script>su[pb])>(?P<scripted>(?:(?!</?su[pb]>).)*+)</su[pb]>"
    rf"|<(?P<strike>(?i:del|s|strike)){ATTRIBUTES}>"
    r"(?P<struck>(?:(?!</?(?P=strike)\b).)++)</(?P=strike)>"
    rf"|(?P<gap></?(?i:br|{BLOCK_TAGS}|{_TABLE_TAGS}){ATTRIBUTES}>)"
    rf"|(?P<unseen></?(?i:{_STYLE_TAGS}){ATTRIBUTES}>|<!--(?:(?!<!--|-->).)*+-->)"
    r"|(?P<entity>&#?\w{1,30};)"
    r"|(?P<emphasis>\*++|_++)",
    re.S,
)


def plain_text(markdown: str) -> str:
    text = _render(markdown, 0)
    if "[" in text:
        text = _TASK_BOX.sub(lambda box: "☐" if box[1] == " " else "☑", text)
    # What is struck out keeps its `~~`, once around each stretch.
    return fold(_STRUCK_ON.sub(r"\1", text) if "~~" in text else text)


def is_prose(latex: str) -> bool:
    """Whether it has words outside braces, as the text between two stray dollar signs does."""
    return bool(_PROSE.search(re.sub(r"\{[^{}]*\}", "{}", latex)))


def dollar_math(text: str, start: int) -> re.Match[str] | None:
    """The formula that the dollar sign at `start` opens, unless it is a currency's."""
    found = DOLLAR_MATH.match(text, start)
    if not found:
        return None
    latex, after = found[1], text[found.end() : found.end() + 2]
    spaced = (latex[0].isspace(), latex[-1].isspace())
    if latex[0].isdigit() and (spaced[1] or after[:1].isdigit()) and "\\" not in latex:
        return None
    if is_prose(latex) or _BETWEEN_AMOUNTS.search(latex):
        return None
    if re.search(r"\\[a-zA-Z%]|\^|_\{", latex):
        return found
    if text[start - 1 : start].isdigit() or after[:1].isdigit():
        return found if latex.strip() in ("-", "+", "<", ">", "=") else None
    if spaced == (False, False):
        return found
    is_price = latex.strip()[:1].isdigit() and after.strip()[:1].isdigit()
    return found if all(spaced) and not is_price and not re.search(r"[^\W\d_]{3}", latex) else None


def _render(text: str, depth: int) -> str:
    if depth > _MAX_DEPTH:
        return text
    pieces: list[str] = []
    openers: dict[str, list[int]] = {}
    position = 0
    while found := search_at(_MARKUP, _MARKUP_HINTS, text, position):
        pieces.append(text[position : found.start()])
        position = found.end()
        if found["emphasis"]:
            _emphasise(found, pieces, openers)
        elif not found["dollar"]:
            pieces.append(_content(found, depth + 1))
        elif math := dollar_math(text, found.start()):
            pieces.append(inline_formula(math[1]))
            position = math.end()
        else:
            pieces.append("$")
    return "".join([*pieces, text[position:]])


def _content(found: re.Match[str], depth: int) -> str:
    if found["parenthesised"]:
        return inline_formula(found["parenthesised"])
    if found["math"] is not None:
        return inline_formula(math_to_latex(found["math_attributes"], found["math"]))
    if found["script"]:
        inner = _render(found["scripted"], depth).strip()
        return f"{'^' if found['script'] == 'sup' else '_'}{{{inner}}}" if inner else ""
    if found["strike"]:
        return f"~~{_render(found['struck'], depth)}~~"
    if found["footnote"]:
        return f"^{{{found['footnote']}}}"
    if found["link"]:
        return _render(found["link"][1:-1], depth)
    if found["wrapped"]:
        return _render(found["wrapped"], depth)
    if found["entity"]:
        return unescaped(found[0])
    if found["gap"]:
        return "\n"
    return found["escaped"] or found["code"] or found["address"] or ""


def _emphasise(run: re.Match[str], pieces: list[str], openers: dict[str, list[int]]) -> None:
    """Add a run of emphasis marks to `pieces`, less those that close earlier ones."""
    marks = run[0]
    before = run.string[run.start() - 1 : run.start()] or " "
    after = run.string[run.end() : run.end() + 1] or " "
    opens, closes = not after.isspace(), not before.isspace()
    if marks[0] == "_":
        opens, closes = (
            opens and not re.match(r"[^\W_]|[})\]]", before),
            closes and not after.isalnum(),
        )
    elif marks == "*" and before.isalnum():
        # Inside a word, as in a*b + c*d, it is emphasis only if it ends in that word.
        opens = bool(_CLOSES_IN_WORD.match(run.string, run.end()))
    waiting = openers.setdefault(marks[0], [])
    if len(marks) > 4 or (before.isdigit() and after.isdigit() and marks == "*"):
        opens = closes = False
    while closes and marks and waiting:
        paired = min(len(marks), len(pieces[waiting[-1]]))
        pieces[waiting[-1]], marks = pieces[waiting[-1]][paired:], marks[paired:]
        if not pieces[waiting[-1]]:
            waiting.pop()
    # As in 2**3, a run that follows a digit straight away is an operator or a footnote's star.
    if opens and marks and not (before.isdigit() and not after.isalpha()):
        waiting.append(len(pieces))
    pieces.append(marks)
