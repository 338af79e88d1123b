"""Encodings, workbooks, limits and files that are not tables."""

import datetime
import zipfile

import pytest

from bootlib.data import files
from bootlib.data.tables import read_table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("word", ["é", "Müller", "£", "€", "Größe €", "t °C", "µg"])
def test_short_files_decode(save, word, encoding):
    table = read_table(save(f"{word},b\n{word},1\n", encoding))
    assert table.to_dict("list") == {word: [word], "b": [1]}


def test_an_accent_far_down_the_file_decodes(save):
    table = read_table(save("name\n" + ("x" * 99 + "\n") * 3000 + "René\n", "cp1252"))
    assert table.name.iloc[-1] == "René"


def test_workbook_values_keep_their_meaning(workbook):
    rows = [
        [None, "Results"],
        [],
        [None, "id", "day", "x", "typed", "ok"],
        [None, "007", datetime.date(2024, 2, 1), 1.234, "1,5", True],
        [None, "012", datetime.date(2024, 2, 2), 987, "2,5", False],
    ]
    for decimal in (None, ".", ","):
        assert read_table(workbook(a=rows), decimal=decimal).to_dict("list") == {
            "id": ["007", "012"],
            "day": ["2024-02-01", "2024-02-02"],
            "x": [1.234, 987],
            "typed": [1.5, 2.5],
            "ok": [True, False],
        }


def test_thousands_typed_as_text_in_a_workbook(workbook):
    assert read_table(workbook(a=[["x", "y"], ["1.500", "2,5"]])).x[0] == 1500
    with pytest.raises(ValueError, match="decimal="):
        read_table(workbook(a=[["x", "y"], ["1,500", 2.5]]))


def test_an_error_cell_is_named(workbook):
    with pytest.raises(ValueError, match="'x', row 3: '#DIV/0!'"):
        read_table(workbook(a=[["x"], [1], ["#DIV/0!"], [2]]))


def test_sheets(workbook):
    data = [["x"], [0], [0]]
    assert list(read_table(workbook(notes=[["Read me"]], blank=[], a=data)).x) == [0, 0]
    path = workbook(a=data, b=[["x"], [3]])
    assert list(read_table(path, sheet="b").x) == [3]
    for sheet in (None, "c"):
        with pytest.raises(ValueError, match=r"\['a', 'b'\].*sheet="):
            read_table(path, sheet=sheet)


def test_a_damaged_workbook_is_refused(workbook):
    path = workbook(a=[["x"], [1]])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="damaged"):
        read_table(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n", "no rows of data"),
        ("<!DOCTYPE html>\n<html>", "web page"),
        ('{"error": "log in"}', "JSON"),
        ("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "\0" * 99, "old .xls"),
        ('a,b\n1,2\n"3,4\n5,6\n', "Row 3 has a quotation mark"),
    ],
)
def test_what_is_not_a_table_is_refused(save, content, message):
    with pytest.raises(ValueError, match=message):
        read_table(save(content, "latin-1"))


def test_only_files_are_opened(tmp_path):
    with pytest.raises(ValueError, match="Download the file"):
        read_table("https://example.invalid/marks.csv")
    for path in (tmp_path, tmp_path / "marks.csv"):
        with pytest.raises(ValueError, match="There is no file"):
            read_table(path)


@pytest.mark.parametrize(
    ("limit", "size"), [("MAX_BYTES", 12), ("MAX_ROWS", 3), ("MAX_COLUMNS", 2), ("MAX_CELLS", 6)]
)
def test_limits(save, monkeypatch, limit, size):
    path = save("a,b\n1,2\n3,4\n")
    monkeypatch.setattr(files, limit, size)
    assert read_table(path).shape == (2, 2)
    monkeypatch.setattr(files, limit, size - 1)
    with pytest.raises(ValueError, match="limit"):
        read_table(path)


def test_a_workbook_is_measured_unzipped(workbook, monkeypatch):
    path = workbook(a=[["x"], [1]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 3_000_000)
    monkeypatch.setattr(files, "MAX_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="unzips to 3 MB"):
        read_table(path)
