import csv
import datetime
import io
from decimal import Decimal
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parseval_tui.datasets import load_outputs
from parseval_tui.errors import InputError
from parseval_tui.textio import read_text
from tests.datasets.files import dataset_at, golds, write

CLEAN = 'id,country,zip,name\n001,NA,01234,"Café, Inc"\n002,id,,x\n'
GOLD = {
    "001": {"country": "NA", "zip": "01234", "name": "Café, Inc"},
    "002": {"country": "id", "zip": None, "name": "x"},
}
SEMICOLONS = "id;country;zip;name\n001;NA;01234;Café, Inc\n002;id;;x\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
        "Invoices, March, 2024\n\nID;77\n" + SEMICOLONS + ";;;\n;;;\n",
        CLEAN.replace("id,country,zip,name", " ID , Country ,ZIP,Name "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace('Inc"', 'Inc"  '),
        CLEAN.replace("002", "id,country,zip,name\n002"),
        ',id,country,zip,name\n0,001,NA,01234,"Café, Inc"\n1,002,id,,x',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_table_saved_another_way_is_the_same_gold(tmp_path, text, encoding):
    assert golds(dataset_at(write(tmp_path / "GOLD.CSV", text, encoding), GOLD["001"])) == GOLD


@given(st.lists(st.text(' ab,;"\n\t', min_size=1).map(lambda text: f"x{text}x"), min_size=1))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, cells):
    for separator in ",;\t":
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([("id", "a"), *enumerate(cells)])
        dataset = dataset_at(write(tmp_path_factory.getbasetemp() / "g.csv", text.getvalue()))
        assert [item.gold["a"] for item in dataset.items] == cells


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("doc_id,total\na,1\n", 1, 'no column "id".*"doc_id"'),
        ("id,total,Total\na,1,2\n", 1, 'two columns are named "total"'),
        ("id,total\na,12,50\n", 2, "column 3 holds '50' but has no name"),
        ('id,total\na,"12\nb,13\n', 2, "Close the quote"),
        ('id,total\na,"1\n2"\n,EUR\n', 4, '"id" is empty'),
        ("id,total\na,1\nTotal,1\n", 3, "row of totals"),
        ("id,name,total\na,x,1\nb,y", 3, "cut off"),
        ("id,total\na,1\nExported in March\n", 3, "a note"),
        ("id,rows\na,[{'n': 1}]\n", 2, "double quotes"),
    ],
)
def test_a_bad_table_is_an_error_with_its_line_and_cause(tmp_path, text, line, message):
    with pytest.raises(InputError, match=message) as raised:
        dataset_at(write(tmp_path / "gold.csv", text), ["total"])
    assert raised.value.line == line


@pytest.mark.parametrize(("text", "encoding"), [("Москва", "cp1251"), ("北京市公司", "gbk")])
def test_another_legacy_encoding_is_refused_rather_than_garbled(tmp_path, text, encoding):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        dataset_at(write(tmp_path / "gold.csv", f"id,city\na,{text}\n", encoding))


def test_utf8_with_a_damaged_byte_is_not_read_as_cp1252(tmp_path):
    path = tmp_path / "gold.csv"
    path.write_bytes("id,city\na,Köln\nb,Malmö\n".encode() + b"c,\xc3\n")
    with pytest.raises(InputError, match="Save it as UTF-8") as raised:
        dataset_at(path)
    assert raised.value.line == 4


def test_a_cell_of_json_is_parsed_and_brackets_in_a_text_are_not(tmp_path):
    path = write(tmp_path / "gold.tsv", 'id\ttags\trows\tnote\na\t["A|B"]\t[{"n": 1}]\t[sic]\n')
    assert golds(dataset_at(path)) == {"a": {"tags": ["A|B"], "rows": [{"n": 1}], "note": "[sic]"}}


def test_decimal_commas_in_a_column_settle_its_ambiguous_numbers(tmp_path):
    text = "id;kg;pieces\na;12,5;1,234\nb;1,234;5\nc;1.234;6\n"
    assert [*golds(dataset_at(write(tmp_path / "gold.csv", text))).values()] == [
        {"kg": "12,5", "pieces": "1,234"},
        {"kg": Decimal("1.234"), "pieces": "5"},
        {"kg": 1234, "pieces": "6"},
    ]


def test_decimal_commas_on_one_side_of_an_undeclared_field_ask_for_its_type(tmp_path):
    dataset = dataset_at(write(tmp_path / "gold.csv", "id;total\na;12,5\n"))
    path = write(tmp_path / "out.csv", "id,total\na,12.5\n")
    with pytest.raises(InputError, match='type = "number"'):
        load_outputs(path, dataset)
    assert load_outputs(path, dataset, known_fields=["total"])["a"].value == {"total": "12.5"}


def test_headers_match_the_other_side_whatever_their_case(tmp_path):
    record = {"total": "1", "vendor": {"name": "x"}}
    dataset = dataset_at(write(tmp_path / "gold.jsonl", [{"id": "a", "gold": record}]))
    outputs = load_outputs(write(tmp_path / "out.csv", "Id,TOTAL ,Vendor.Name\na,1,x\n"), dataset)
    assert outputs["a"].value == {"total": "1", "vendor.name": "x"}

    dataset = dataset_at(write(tmp_path / "gold.csv", "ID,Total\na,1\n"))
    outputs = load_outputs(write(tmp_path / "out.jsonl", [{"id": "a", "total": "1"}]), dataset)
    assert outputs["a"].value == {"Total": "1"}


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("value", "shown_as", "seen"),
    [
        (0.1 + 0.2, "General", Decimal("0.3")),
        (12.5, "0.00", Decimal("12.50")),
        (12.345, "#,##0.00", Decimal("12.345")),
        (1200.0, "General", 1200),
        (1234, "00000", "01234"),
        (0.19, "0%", "19%"),
        (datetime.datetime(2024, 3, 4), "dd/mm/yyyy", "2024-03-04"),
        (datetime.datetime(2024, 3, 4, 9, 30), "yyyy-mm-dd hh:mm", "2024-03-04 09:30:00"),
        (datetime.time(9, 30), "hh:mm", "09:30"),
        (datetime.timedelta(hours=37.5), "[h]:mm", "37:30"),
        (datetime.timedelta(hours=2), "[h]:mm:ss", "2:00:00"),
        (False, "General", False),
        (" NA ", "@", "NA"),
    ],
)
def test_a_workbook_cell_arrives_as_it_is_seen(tmp_path, value, shown_as, seen):
    path = tmp_path / "gold.xlsx"
    book = workbook(path, [["Read me"]], [["Title"], [], ["ID", "a"], [7, value]])
    book.worksheets[1]["B4"].number_format = shown_as
    book.save(path)
    (item,) = dataset_at(path).items
    assert (item.id, item.line, repr(item.gold["a"])) == ("7", 4, repr(seen))


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ([[["id", "a"], [1, "=1+1"]]], "formula in B2 has no saved result"),
        ([[["id", "a"], [1, 2], ["=A2+1", "=B2"]]], "formula in A3 has no saved result"),
        ([[["id", "a"], [1, 2]], [["id", "a"], [2, 3]]], "several sheets"),
    ],
)
def test_a_workbook_with_no_one_reading_is_refused(tmp_path, sheets, message):
    workbook(tmp_path / "gold.xlsx", *sheets)
    with pytest.raises(InputError, match=message):
        dataset_at(tmp_path / "gold.xlsx")


@pytest.mark.parametrize("name", ["gold.xlsx", "gold.xls"])
def test_a_damaged_or_old_workbook_says_how_to_save_it(tmp_path, name):
    with pytest.raises(InputError, match=r"Save it .*as xlsx"):
        dataset_at(write(tmp_path / name, "not a workbook"))


@pytest.mark.parametrize(
    ("number", "message"), [(2, "row 2 is out of order"), (999_999_999, "over 100 rows")]
)
def test_a_row_with_an_impossible_number_is_refused(tmp_path, monkeypatch, number, message):
    monkeypatch.setattr("parseval_tui.datasets.workbook.MAX_SHEET_ROWS", 100)
    workbook(tmp_path / "sound.xlsx", [["id", "a"], [1, 2], [3, 4]])
    with ZipFile(tmp_path / "sound.xlsx") as sound, ZipFile(tmp_path / "gold.xlsx", "w") as damaged:
        for name in sound.namelist():
            damaged.writestr(name, sound.read(name).replace(b'row r="3"', b'row r="%d"' % number))
    with pytest.raises(InputError, match=message):
        dataset_at(tmp_path / "gold.xlsx")


def test_a_cell_merged_down_several_rows_counts_in_each(tmp_path):
    path = tmp_path / "gold.xlsx"
    book = workbook(path, [["id", "vendor"], ["a", "acme"], ["b"], ["c"]])
    book.active.merge_cells("B2:B3")
    book.save(path)
    assert [item.gold["vendor"] for item in dataset_at(path).items] == ["acme", "acme", None]


@pytest.mark.parametrize(("gold", "output"), [("45355", "2024-03-04"), ("4 March 2024", "45355")])
def test_a_date_saved_as_a_serial_number_is_named_as_the_cause(tmp_path, gold, output):
    dataset = dataset_at(write(tmp_path / "gold.csv", f"id,due\na,{gold}\n"))
    with pytest.raises(InputError, match="45355, a spreadsheet's number"):
        load_outputs(write(tmp_path / "out.csv", f"id,due\na,{output}\n"), dataset)
    assert load_outputs(write(tmp_path / "out.csv", "id,due\na,45356\n"), dataset)["a"].value


def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path):
    path = write(tmp_path / "page.md", "\x1b[2Jab")  # UTF-16, to a detector
    assert read_text(path) == "\x1b[2Jab"
