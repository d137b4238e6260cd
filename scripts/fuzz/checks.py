"""Record rules and assertions: read, and then tried. Also the checks that need no rule."""

from contextlib import suppress
from decimal import Decimal

from parseval_tui.checks.assertions.assertion import KEYS, RELATIONS, assertion_of, in_words
from parseval_tui.checks.assertions.checker import faults_of
from parseval_tui.checks.assertions.files import check_texts
from parseval_tui.checks.assertions.readings import READINGS
from parseval_tui.checks.pages.figure_rows import check_figure_rows
from parseval_tui.checks.pages.repetition import check_repetition
from parseval_tui.checks.pages.table_values import check_table_values
from parseval_tui.checks.pages.words import check_words
from parseval_tui.checks.rules.figures import figures
from parseval_tui.checks.rules.record import Lacking, Record
from parseval_tui.checks.rules.syntax import RuleError
from parseval_tui.checks.rules.terms import compile_rule
from parseval_tui.config.load import parse_config
from parseval_tui.errors import InputError
from parseval_tui.jsonio import loads
from parseval_tui.model import Dataset, Item
from parseval_tui.tasks.fields.form import build_form
from parseval_tui.tasks.judge.numbers import numbers_detail
from parseval_tui.tasks.judge.reading import read_output
from parseval_tui.tasks.markdown.limits import PageTooLarge
from parseval_tui.tasks.text_layer import Phrase
from scripts.fuzz.files import JSON_WORDS
from scripts.fuzz.target import FOLDER, SIDES, Target, parts, words

_GOLD = {
    "total": "$5.00",
    "tax": Decimal("0.5"),
    "name": "Ab",
    "due": "2024-03-01",
    "paid": True,
    "tags": ["a", "b"],
    "rows": [{"n": 2, "sku": "x"}, {"n": 3, "sku": "y"}],
}
_ODD = {"total": "1e999999", "tax": 0, "due": "9999-12-31", "tags": 1, "rows": [{"n": "1,234"}, {}]}
_CONFIG = '[dataset]\npath = "g"\n[fields]\ntotal.type = "money"\ndue.type = "date"'
_FORM = build_form(
    parse_config(_CONFIG, FOLDER / "gates.toml"), Dataset("fields", (Item("a", gold=_GOLD),), "")
)


def rules(text: str) -> None:
    with suppress(RuleError):
        rule = compile_rule(text, _FORM)
        for value in (_GOLD, _ODD, {}, None):
            record = Record(_FORM, value, None)
            answer = rule.value(record)
            assert isinstance(answer, bool | Lacking), "neither right nor wrong"
            if answer is False:
                figures(rule, record)


def assertions(text: str) -> None:
    line, page = parts(text, 2)
    try:
        data = loads(line)
    except ValueError:
        return
    for rule_set in READINGS if isinstance(data, dict) else ():
        with suppress(InputError):
            assertion = assertion_of(data)
            check_texts(assertion, rule_set)
            assert assertion_of(assertion.line()) == assertion, "changed by being written"
            in_words(assertion.claim())
            faults_of([assertion], [page], rule_set)
            if rule_set == "strict" and assertion.type in ("present", "order", "table", "math"):
                assert faults_of([assertion], [""], rule_set)[0], "an empty page passes"


def page_checks(text: str) -> None:
    """The first side is both a gold, and a page's text with `|` for each gap."""
    page, markdown = parts(text, 2)
    layer = [
        Phrase(cell.strip(), line, place, not line, (90 * place, line, 90 * place + 50, line + 1))
        for line, cells in enumerate(page.split("\n"))
        for place, cell in enumerate(cells.split("|"))
        if cell.strip()
    ]
    with suppress(PageTooLarge):
        checks = check_words, check_figure_rows, check_repetition
        found = [check(layer, read_output(markdown), True) for check in checks]
        found.append(check_table_values(page, markdown, True))
        assert all(0 <= (each.score or 0) <= 1 for each in found if each), "out of range"
        numbers_detail(layer, markdown)
        same = check_table_values(page, page, False)
        assert same is None or same.score == 1, "unlike itself"


_RULES = (
    "abs(sum(rows.n) - total) <= 0.01 and tax != null",
    "all(rows.n * 2 / tax > round(total, 1)) or not paid",
    "matches(name, '^A[a-z]+$') and unique(rows.sku) and 'a' in tags",
    "due + 30 > '2024-01-01' and min(rows.n) < max(total, 1) <= len(rows)",
    "field('name') in ['x', 'y']",
)
_RULE_WORDS = words(
    "abs round sum min max len all any unique matches field null and or not in true false "
    "total tax name due paid tags rows rows.n rows.sku + - * / % // == != < >= ( ) [ ] , "
    "0 -1 1e999 1e-999 999999999999 0.5 '' '2024-02-30' '(' 1j None"
)
_TABLE = "h\n| | 2024 | 2023 |\n|---|---|---|\n| Net sales | $5 | (6) |\n| Tax | 7 | 8% |"
_PAGE = (
    f"# Title\n\n**Net** sales[^1] rose $x^2$\n\n{_TABLE}\n\n<table><tr><th colspan=2>a<tr><td>5"
)
_CLAIMS = (
    '"present", "text": "net", "case_sensitive": false, "first_n": 20, "max_diffs": 1',
    '"absent", "text": "rose", "last_n": 5',
    '"order", "before": "Title", "after": "sales", "max_diffs": 1',
    '"table", "cell": "5", "top_heading": "a", "left": "Net sales"',
    '"math", "math": "x^{2}"',
    '"baseline", "max_repeats": 3',
    '"format", "text": "Net", "format": "bold"',
    '"footnote", "marker": "1", "appears_before_marker": "sales"',
)
_KEYS = [f'"{key}"' for needed, optional in KEYS.values() for key in (*needed, *optional)]
_MARKUP = words("| --- <td> <tr> <table> rowspan=3 colspan=9 ** $ ^ - ( ) % <br> <sup> 1,2 2024")
TARGETS = {
    "rules": Target(rules, _RULES, _RULE_WORDS),
    "assertions": Target(
        assertions,
        [f'{{"id": "a", "item": "a", "type": {claim}}}{SIDES}{_PAGE}' for claim in _CLAIMS],
        (*JSON_WORDS, *_KEYS, *(f'"{word}"' for word in (*KEYS, *RELATIONS)), *_MARKUP),
    ),
    "page_checks": Target(
        page_checks, [f"{_TABLE}{SIDES}{_PAGE}", f"{_PAGE}{SIDES}{_TABLE}"], _MARKUP
    ),
}
