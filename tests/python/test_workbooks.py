"""Workbooks through tx.read_table: as a library writes them, and as XML that is written here."""

import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import texelate as tx


def save(path, rows, start=(1, 1), **sheets):
    book = openpyxl.Workbook()
    for r, row in enumerate(rows, start[0]):
        for c, value in enumerate(row, start[1]):
            book.active.cell(r, c, value)
    for name, more in sheets.items():
        sheet = book.create_sheet(name)
        for row in more:
            sheet.append(row)
    book.save(path)
    return path


def with_part(path, text, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(save(path, [["a"]])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()} | {part: text}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return path


def columns(*arguments, **options):
    return tx.read_table(*arguments, **options).fillna(-1).to_dict("list")


def test_a_table_anywhere_on_its_sheet(tmp_path):
    rows = [
        ["Sales"],
        [],
        ["Größe\nin cm", "name", "n"],
        [1.234, 'a "b",\tc', 1],
        [],
        [None, "=", 2],
        [0.1 + 0.2, "x", "#N/A"],
    ]
    wanted = {"Größe in cm": [1.234, -1, 0.1 + 0.2], "n": [1, 2, -1], "name": ['a "b",\tc', "=", "x"]}
    found = columns(save(tmp_path / "t.xlsx", rows, start=(3, 28)))
    assert found == wanted | {"Größe in cm": pytest.approx(wanted["Größe in cm"], 1e-15)}
    assert columns(tmp_path / "t.xlsx", decimal=",") == found


def test_sheets_go_by_name_or_position(tmp_path):
    path = save(tmp_path / "t.xlsx", [], First=[["a"], [1]], Second=[["b"], [2]])
    assert columns(path) == {"a": [1]} and "read the sheet 'First' of" in tx.read_table(path).attrs["notes"][0]
    assert columns(path, sheet="second") == columns(path, sheet="3") == {"b": [2]}
    with pytest.raises(tx.FileError, match="no sheet 'Third'; the sheets are 'Sheet', 'First', 'Second'"):
        tx.read_table(path, sheet="Third")
    with pytest.raises(tx.FileError, match="read the sheet 'Sheet' of 'Sheet', 'Data'; --sheet chooses another"):
        tx.read_table(save(path, [["A cover"]], Data=[["a"], [1]]))


@pytest.mark.parametrize("mac", [False, True])
def test_dates_and_truth_values_are_text_unless_parsed(mac, tmp_path):
    book = openpyxl.Workbook()
    if mac:
        book.epoch = CALENDAR_MAC_1904
    book.active.append(["n", "day", "at", "ok"])
    book.active.append([0.5, datetime.datetime(1970, 2, 1, 12), datetime.time(6), True])
    book.active["A2"].number_format = '0.0% "days"'
    book.save(tmp_path / "t.xlsx")
    assert columns(tmp_path / "t.xlsx") == {
        "n": [0.5],
        "day": ["1970-02-01 12:00:00"],
        "at": ["06:00:00"],
        "ok": ["TRUE"],
    }
    assert columns(tmp_path / "t.xlsx", parse=["day", "at", "ok"]) == {
        "n": [0.5],
        "day": [31.5],
        "at": [0.25],
        "ok": [1],
    }


def test_cells_as_other_programs_write_them(tmp_path):
    names = "<x:c t='inlineStr'><x:is><x:r><x:t>a</x:t></x:r><x:r><x:t>b</x:t></x:r>"
    names += "<x:rPh><x:t>-</x:t></x:rPh></x:is></x:c>"
    rows = f"<x:row>{names}<x:c t='str'><x:f>B9</x:f><x:v>c</x:v></x:c></x:row>"
    rows += "<x:row><x:c/><x:c><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>"
    rows += "<x:row><x:c><x:v>1E-3</x:v></x:c></x:row>"
    path = with_part(tmp_path / "t.xlsx", f"<x:worksheet xmlns:x='x'><x:sheetData>{rows}</x:sheetData></x:worksheet>")
    assert columns(path) == {"ab": [-1, 0.001], "c": [2, -1]}


def test_a_message_names_the_sheets_row(tmp_path):
    with pytest.raises(tx.FileError, match=r"line 5, column 1 \('a'\): '1,234' is not a number"):
        tx.read_table(save(tmp_path / "t.xlsx", [["a"], [1], [2], ["1,234"], [3]], start=(2, 1)))
    with pytest.raises(tx.FileError, match="formula in row 2, column 1 has no stored result"):
        tx.read_table(save(tmp_path / "t.xlsx", [["a"], ["=1+1"]]))


@pytest.mark.parametrize(
    ("xml", "error", "words"),
    [
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", tx.FileError, "not a workbook's XML"),
        ("<a>" * 200 + "</a>" * 200, tx.FileError, "not a workbook's XML"),
        ("<a><row r='2'/><row r='1'/></a>", tx.FileError, "out of order"),
        ("<a><row><c t='s'><v>9</v></c></row></a>", tx.FileError, "text that the workbook lacks"),
        (
            "<a><row><c><v>1</v></c></row><row r='999999'><c r='XFD999999'><v>1</v></c></row></a>",
            tx.LimitError,
            "limit",
        ),
        ("<a>" + " " * 5_000_000 + "</a>", tx.LimitError, "a text of over"),
    ],
    ids=range(6),
)
def test_a_damaged_or_swollen_sheet_is_refused(xml, error, words, tmp_path):
    with pytest.raises(error, match=words):
        tx.read_table(with_part(tmp_path / "t.xlsx", xml))


def test_other_archives_and_parts_past_the_limit_are_refused(tmp_path):
    path = with_part(tmp_path / "t.xlsx", "<a>" + "<b/>" * 5_000_000 + "</a>", "xl/workbook.xml")
    with pytest.raises(tx.LimitError, match=r"workbook\.xml unpacks to over the limit"):
        tx.read_table(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(tx.FileError, match="cut short"):
        tx.read_table(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("x.npy", "")
    with pytest.raises(tx.FileError, match=r"no \.xlsx workbook"):
        tx.read_table(path)


def test_several_files_keep_their_names(tmp_path):
    (tmp_path / "b.csv").write_text("Y;X\n4;3\n")
    paths = [save(tmp_path / "a.xlsx", [["x", "y"], [1, 2]]), tmp_path / "b.csv"]
    assert columns(paths) == {"x": [1, 3], "y": [2, 4], "file": ["a.xlsx", "b.csv"]}
