"""Fuzzes the project's own parsers with atheris, which is not among the dev dependencies.

    python -m venv /tmp/fuzz && /tmp/fuzz/bin/pip install atheris -e .
    /tmp/fuzz/bin/python -m scripts.fuzz dates -max_total_time=60

Options after the target go to libFuzzer. Each target's corpus grows in build/fuzz. A failing input
is saved there too, and the same command with that file as its last argument replays it. Keep it as
a test beside the parser's.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

from parseval_tui.errors import ParsevalError

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "build" / "fuzz"
SIDES = "\n====\n"
"""Between the gold and the output of a page."""

_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv")


def numbers(data: bytes) -> None:
    from parseval_tui.scoring.fields.numbers import read_number, show_number

    for value in read_number(_text(data)) or ():
        assert value.is_finite()
        assert value in (read_number(show_number(value)) or (value,))


def money(data: bytes) -> None:
    from parseval_tui.scoring.fields.money import read_money

    read_money(_text(data))


def dates(data: bytes) -> None:
    from parseval_tui.scoring.fields.dates import read_date

    for language in (None, "de_DE"):
        for day in read_date(_text(data), language) or ():
            assert read_date(day.isoformat()) == (day, day)


def pages(data: bytes) -> None:
    from parseval_tui.scoring.markdown import PageTooLarge, explain_page, score_page

    gold, _, output = _text(data).partition(SIDES)
    with suppress(PageTooLarge):
        for rules in ("strict", "omnidocbench"):
            assert all(
                0 <= score <= 1 for score in explain_page(gold, output, rules).scores.values()
            )
        assert set(score_page(gold, gold, "strict").values()) <= {1}


def replies(data: bytes) -> None:
    from parseval_tui.datasets import read_output
    from parseval_tui.datasets.checked_json import UnreadableError
    from parseval_tui.jsonio import canonical
    from parseval_tui.pipelines.judging import read_judgement

    text = _text(data)
    for record_key in (None, "output"):
        canonical(read_output("a", text, "fields", record_key).value)
        canonical(read_output("a", text, "markdown", record_key).value)
    with suppress(UnreadableError):
        read_judgement(text)


def config(data: bytes) -> None:
    from parseval_tui.config.load import parse_config

    with suppress(ParsevalError):
        parse_config(_text(data), FOLDER / "gates.toml")


def datasets(data: bytes) -> None:
    """The first byte picks the kind of file."""
    from parseval_tui.config.schema import DatasetSettings
    from parseval_tui.datasets import load_dataset, load_outputs
    from parseval_tui.model import Dataset, Item

    path = FOLDER / f"input{_SUFFIXES[sum(data[:1]) % len(_SUFFIXES)]}"
    path.write_bytes(data[1:])
    with suppress(ParsevalError):
        load_dataset(DatasetSettings(path=path, strata=("vendor",)), lambda _: 1, ["total"])
    items = Item("a", {"total": "1", "po": {"n": 1}}), Item("b", {})
    with suppress(ParsevalError):
        load_outputs(path, Dataset("fields", items, ""), ignore_unknown=True)


def _text(data: bytes) -> str:
    return data.decode(errors="ignore")


_TABLES = (
    "| a | b |\n|---|:-:|\n| 1 | `2` \\| $x$ |",
    '<table><thead><tr><th colspan="2">a</th></tr></thead><tr><td rowspan=2>1<td>2<br></table>',
    r"\begin{tabular}{|l|r|}\hline \multicolumn{2}{c}{a} \\ \multirow{2}{*}{1} & 2 \end{tabular}",
)
_PROSE = (
    "# Title\n\n- *one* **two** [link](x) ![alt](y) &amp; <b>-1.5%</b>\n\n> 10<sup>2</sup>\n1. a",
    "```markdown\nText $a_1$ and \\(b\\)\n\n$$\\frac{x^{2}}{\\sqrt[3]{y}} \\tag{1}$$\n```",
    "\\[\\begin{array}{cc} \\left( a \\right) & \\text{b} \\end{array}\\]\n\n<!-- note -->",
    "<math><mfrac><mi>x</mi><mn>2</mn></mfrac></math>\n\n    code\n\n---\n[^1]: 中文",
)
_LINE = (
    '{"id": "a", "file": "a.pdf", "page": 1, "meta": {"vendor": "x"}, "gold": {"total": 1.5e3}, '
    '"output": {"total": [1]}, "error": null, "latency_s": 1, "cost_usd": 0.1, "confidence": 0.5, '
    '"abstained": ["po"], "evidence": {"total": {"page": 1, "box": [0, 0, 1, 1], "quote": "1"}}}'
)
_ANNOTATED = (
    '[{"layout_dets": [{"category_type": "text_block", "order": 1, "anno_id": 1, "text": "a"}], '
    '"page_info": {"image_path": "a.jpg", "page_attribute": {}}, "extra": {"relation": []}}]'
)
_MODELS = (
    '[dataset]\npath = "g"\n[pipelines.a]\nmodel = "m"\nrpm = 1\ntimeout_s = 1.5\n'
    'options = {a = 1}\n[pipelines.b]\nroute = [{use = "a"}]\n[fields.a.b]\naliases = {a = "b"}\n'
    'tolerance = 1\n[judge]\nmodel = "m"\nprompt = "~/p"\n[composed]\nf1 = 1\n[keys]\na = "b"'
)
_WORDS = (
    *("null", "true", "[]", "{}", '""', "[[]]", "-1", "0", "NaN", "inf", "1e999999999", "9" * 40),
    *("1979-05-27", "\\ud800", "\\u0000", "²", "٣", "\u00a0", "\r", '"$unresolved"', "```", "$$"),
    *("<table>", "</table>", "<tr>", "<td>", "</td>", " colspan=", " rowspan=", "&#x", "<math>"),
    *("\\begin{", "\\end{", "{tabular}", "\\multicolumn{", "\\frac", "\\left", "\\\\", "|---|"),
)
"""Spliced into inputs. Coverage cannot guide the fuzzer through a regular expression."""

TARGETS: dict[str, tuple[Callable[[bytes], None], tuple[str, ...]]] = {
    "numbers": (numbers, ("1,234.50", "(1 234,5)", "−1.25e3", "12,34,567", "５,-", "١٢٫٥")),
    "money": (money, ("€5", "-$1,234.50 USD", "(5 EUR)", "Rs. 1,00,000/-", "CHF 1'200.–")),
    "dates": (dates, ("2024-04-03T10:00Z", "Mon, 3rd of April '24", "3.4.24", "2024年4月3日")),
    "markdown": (pages, tuple(a + SIDES + b for a in _PROSE for b in _PROSE)),
    "tables": (pages, tuple(a + SIDES + b for a in _TABLES for b in _TABLES)),
    "replies": (
        replies,
        (_LINE, 'So:\n```json\n{"a": [1e5]}\n```', '<think>a</think>{"is_accurate": invalid}'),
    ),
    "config": (config, (_MODELS, (ROOT / "data/pages/gates.toml").read_text(encoding="utf-8"))),
    "datasets": (
        datasets,
        (
            f"\0{_LINE}\n",
            f"\1[{_LINE}]",
            f"\1{_ANNOTATED}",
            '\2sep=;\nTitle\nid;vendor;total;po.n;page\na;x;"1,5";[1];1\n',
            "\3id\ttotal\terror\tlatency_s\tconfidence\tabstained\na\t1\t\t2\t90%\tno\n",
        ),
    ),
}
"""Each target's check and seeds. Any exception that escapes a check is a fault."""


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    program, name, *options = sys.argv
    check, seeds = TARGETS[name]
    corpus = FOLDER / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    # Each check imports what it needs, so that only this is instrumented.
    with atheris.instrument_imports(include=["parseval_tui"]):
        for seed in seeds:
            check(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in _WORDS)
    (words := FOLDER / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    saved = FOLDER / f"{name}-"
    defaults = ["-timeout=60", "-max_len=2048", f"-dict={words}", f"-artifact_prefix={saved}"]
    is_replay = any(not option.startswith("-") for option in options)
    atheris.Setup([program, *defaults, *options, *([] if is_replay else [str(corpus)])], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
