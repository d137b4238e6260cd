"""Gold, outputs and models' replies, from their text to their scores."""

import json
import traceback
import zipfile
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path

from parseval_tui.config.load import parse_config
from parseval_tui.datasets import load_dataset, load_outputs, read_output
from parseval_tui.datasets.checked_json import UnreadableError, parse
from parseval_tui.datasets.tables import Names
from parseval_tui.datasets.workbook import DamagedSheetError, workbook_rows
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.jsonio import canonical, loads
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.pipelines.judging import read_judgement
from parseval_tui.tasks.fields.scorer import FieldsScorer
from parseval_tui.tasks.table import TASKS
from parseval_tui.tasks.task import Case
from scripts.fuzz.target import FOLDER, SIDES, Target, parts, words

_RULES = """
[dataset]
path = "gold"
strata = ["vendor"]
absent = "null"
[fields]
total = {type = "money", tolerance = 0.01}
keyed = {type = "rows", key = ["k"]}
tags = {order = "set", match = "partial"}
"""
_CONFIG = parse_config(_RULES, FOLDER / "gates.toml")
_ITEMS = Item("a", {"total": "1", "po": {"n": 1}}), Item("b", {})


def text_file(suffix: str, text: str) -> None:
    path = FOLDER / f"input{suffix}"
    path.write_bytes(text.encode())
    _load(path)


def _load(path: Path) -> None:
    """As gold, as the outputs for that gold, and as the outputs for another."""
    with suppress(ParsevalError):
        dataset = load_dataset(replace(_CONFIG.dataset, path=path), lambda _: 1)
        assert len({item.id for item in dataset.items}) == len(dataset.items)
        load_outputs(path, dataset)
    with suppress(ParsevalError):
        outputs = load_outputs(path, Dataset("fields", _ITEMS, ""), ignore_unknown=True)
        for output in outputs.values():
            assert (output.error is None) == isinstance(output.value, dict), "neither nor both"
            assert min(output.latency_s or 0, output.cost_usd or 0) >= 0
            canonical(output.value)


def replies(text: str) -> None:
    for record_key in (None, "output"):
        for task in ("fields", "markdown"):
            canonical(read_output("a", text, TASKS[task], record_key).value)
    with suppress(UnreadableError):
        read_judgement(text)
    try:
        value = parse(text)
    except UnreadableError:
        return
    if "\\ud" not in text.lower():
        expected = json.loads(text, parse_float=Decimal, parse_constant=Decimal)
        assert canonical(value) == canonical(expected), "read otherwise than by json"
    if isinstance(value, dict):
        fenced = read_output("a", f"Here:\n```json\n{text}\n```", TASKS["fields"])
        assert canonical(fenced.value) == canonical(read_output("a", text, TASKS["fields"]).value)


def records(text: str) -> None:
    try:
        gold, output = map(parse, parts(text, 2))
    except UnreadableError:
        return
    if not (isinstance(gold, dict) and isinstance(output, dict)):
        return
    item = Item("a", gold)
    with suppress(ParsevalError):
        scorer = FieldsScorer(_CONFIG, Dataset("fields", (item,), ""), None)
        scorer.score(case := Case(item, Output("a", output)))
        for cell in scorer.cells(case, {}, ""):
            assert cell.score is None or 0 <= cell.score <= 1, "out of range"
        if not any(word in text.lower() for word in ("nan", "inf", "∞", "$")):
            own = scorer.cells(Case(item, Output("a", loads(canonical(gold)))), {}, "")
            assert {cell.score for cell in own} <= {None, 1}, "unlike itself"


_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FRAME = {
    "[Content_Types].xml": f'<Types><Override PartName="/xl/workbook.xml" ContentType="{_TYPE}'
    '.sheet.main+xml"/></Types>',
    "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><sheets>'
    '<sheet name="a" sheetId="1" r:id="r1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="r1" Type="{_RELATIONS}'
    '/worksheet" Target="sheet.xml"/></Relationships>',
}
_FORMATS = ("General", "0.00", "00000", "0%", "yyyy-mm-dd", "d/m/yy h:mm", "h:mm", "[h]:mm", "0E+0")
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><numFmts>'
    + "".join(f'<numFmt numFmtId="{n}" formatCode="{f}"/>' for n, f in enumerate(_FORMATS, 200))
    + "</numFmts><cellXfs>"
    + "".join(f'<xf numFmtId="{n}"/>' for n, _ in enumerate(_FORMATS, 200))
    + "</cellXfs></styleSheet>"
)


def workbook(sheet: str) -> None:
    """The text is the inside of a worksheet, in a workbook that is otherwise sound."""
    path = FOLDER / "input.xlsx"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**_FRAME, "xl/styles.xml": _STYLES}.items():
            archive.writestr(name, content)
        archive.writestr("xl/sheet.xml", f'<worksheet xmlns="{_MAIN}">{sheet}</worksheet>')
    try:
        workbook_rows(path, Names("id"))
    except InputError as refusal:
        # The reader blames the file for any exception, which would hide a fault of its own.
        if (cause := refusal.__context__) and not isinstance(cause, DamagedSheetError):
            raiser = traceback.extract_tb(cause.__traceback__)[-1]
            assert "parseval_tui" not in raiser.filename, repr(cause)
    else:
        _load(path)


def _sheet(*cells: str) -> str:
    def row(number: int, label: str, cell: str) -> str:
        id = f'<c r="A{number}" t="str"><v>{label}</v></c>'
        return f'<row r="{number}">{id}<c r="B{number}" {cell}</c></row>'

    header = row(1, "id", 't="inlineStr"><is><t>total</t></is>')
    body = "".join(row(n + 2, "abc"[n], cell) for n, cell in enumerate(cells))
    merged = '<mergeCells><mergeCell ref="B3:B4"/></mergeCells>'
    return f'<dimension ref="A1:B4"/><sheetData>{header}{body}</sheetData>{merged}'


JSON_WORDS = (
    *("null", "true", "[]", "{}", '""', '" "', "[[]]", "[{}]", "[null]", "-1", "0", "1.0", "NaN"),
    *("Infinity", "1e999999999", "1e-400", "9" * 40, '"1,234"', '"a.b"', '"."', '"²"', '"{}"'),
    *('"\\ud800"', '"\\u0000"', '"\\u003a"', '{"$unresolved": 1}', '{"$abstained": true}'),
    *('{"a": 1}', '[{"k": 1}]', '["a"]', '"id"', '"gold"', '"output"', '"status"', '"k": 1, '),
)
_LINE = (
    '{"id": "a", "file": "a.pdf", "page": 1, "meta": {"vendor": "x"}, "gold": {"total": 1.5e3}, '
    '"output": {"total": [1]}, "error": null, "latency_s": 1, "cost_usd": 0.1, "confidence": 0.5, '
    '"abstained": ["po"], "evidence": {"total": {"page": 1, "box": [0, 0, 1, 1], "quote": "1"}}}'
)
_RECORDS = (
    '{"total": "€5", "po": {"n": 1, "b": true}, "tags": ["a b", "c"], "list": [1, 2]}',
    '{"keyed": [{"k": 1, "v": "a"}, {"k": 2}], "rows": [{"a": 1, "in": [{"b": "x"}]}, {"a": 2}]}',
)
TARGETS = {
    "json": Target(
        partial(text_file, ".json"),
        (
            f"{_LINE}\n",
            f"[{_LINE}]",
            '{"id": "a", "total": 1, "vendor": "x"}\n{"id": 2, "total": "1", "status": "ok"}\n',
            '{"a": {"total": 1}, "b": {"gold": "# text"}}',
            '```json\n{"items": [{"id": "a", "gold": "{\\"total\\": 1}"}]}\n```',
            '[{"layout_dets": [], "page_info": {"image_path": "a.jpg", "page_attribute": {}}}]',
        ),
        JSON_WORDS,
    ),
    "replies": Target(
        replies,
        (
            _LINE,
            'So {name} [1]:\n```json\n{"a": [1e5], "a": [1e5]}\n```',
            '<think>a</think>{"is_accurate": true, "confidence": 0.5, "errors": ["a"]}',
        ),
        (*JSON_WORDS, *'{}[]",:\\', "```", "<think>", "</think>"),
    ),
    "csv": Target(
        partial(text_file, ".csv"),
        (
            'sep=;\nTitle\nid;vendor;total;po.n;page\na;x;"1,5";[1];1\nb;y;1.234;45355;2\n',
            "id\ttotal\terror\tlatency_s\tconfidence\tabstained\na\t1\t\t2\t90%\tno\n",
            ',id,gold,output,evidence,file\n0,a,"{""total"": 1}","{""po"": 2}",{},a.pdf\n',
        ),
        (*',;|"\n .', *words("id ID total Total: verified meta po '=1 1,234 2024-03-04 [] {} 0")),
    ),
    "xlsx": Target(
        workbook,
        [
            *(_sheet(f's="{n}"><v>45355.5</v>', f's="{n}"><v>0.25</v>', ">") for n in range(9)),
            _sheet('t="b"><v>1</v>', "><f>1+1</f><v>2</v>", 't="d"><v>2024-03-04T09:30:00</v>'),
            _sheet('t="e"><v>#N/A</v>', 't="str"><v>a_x000D_</v>', "><f>1+1</f>"),
        ],
        (
            *(f'"{word}"' for word in words("0 1 4 7 -1 1e3 999999999 n b d e s str A0 A1 C2")),
            *('"XFD2"', '"A1:B9"', '"B4:B2"', '"A2:A999999999"', '"B0:B3"', '"ZZZZ1:ZZZZ2"', '""'),
            *words("0 60 -1 1e308 1e999 1e-320 nan inf 2958466 PT1H"),
            *words("id page latency_s [1] _x0000_"),
            *("9" * 400, "<row/>", "<c/>", "<f/>", "<v/>", "<c><v>1</v></c>"),
        ),
    ),
    "records": Target(records, [a + SIDES + b for a in _RECORDS for b in _RECORDS], JSON_WORDS),
}
