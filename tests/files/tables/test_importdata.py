import numpy as np
import pytest

from matcompat import FileFormatError, MatcompatWarning, Struct, importdata, save
from tests.files.tables.books import write_book
from tests.support import assert_same

N = np.nan
DATA = [[1, 2.5], [3, 4]]


def text_fields(imported):
    assert_same(imported.data, DATA)
    assert all(value.dtype == object for name, value in imported.items() if name != "data")
    return {name: value.tolist() for name, value in imported.items() if name != "data"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2.5\n3 4\n", DATA),
        ("1;2,5\n3;4\n", DATA),
        ("1,2.5,NaN\n3,4,NaN\nNaN,NaN,NaN\n", DATA),
        ("1 2.5\n3 4\nend of the run\n", DATA),
        ("1,2.5\n3,4\nthe,end\n", DATA),
        ("1,,3\n4,5\n", [[1, N, 3], [4, 5, N]]),
    ],
)
def test_numbers_only_give_a_matrix(file_of, text, expected):
    assert_same(importdata(file_of(text)), expected)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("a b\n1 2.5\n3 4\n", {"textdata": [["a", "b"]], "colheaders": [["a", "b"]]}),
        (
            "Day 1\na,b\n1,2.5\n3,4\n",
            {"textdata": [["Day 1", ""], ["a", "b"]], "colheaders": [["a", "b"]]},
        ),
        ("Run\nof the day\n1 2.5\n3 4\n", {"textdata": [["Run"], ["of the day"]]}),
        ("Results\nx,1,2.5\ny,3,4\n", {"textdata": [["Results"], ["x"], ["y"]]}),
        ("x,1,2.5\ny,3,4\n", {"textdata": [["x"], ["y"]], "rowheaders": [["x"], ["y"]]}),
        ("n,a,b\nx,1,2.5\ny,3,4\n", {"textdata": [["n", "a", "b"], ["x", "", ""], ["y", "", ""]]}),
    ],
)
def test_numbers_beside_text(file_of, text, fields):
    assert text_fields(importdata(file_of(text))) == fields


@pytest.mark.parametrize("text", ["one line\nand another\n", "5.1,setosa\n4.9,setosa\n"])
def test_other_text_gives_its_lines(file_of, text):
    assert importdata(file_of(text)).tolist() == [[line] for line in text.splitlines()]


def test_reading_stops_at_a_line_of_text(file_of):
    with pytest.warns(MatcompatWarning, match="stopped at the text in row 3"):
        assert_same(importdata(file_of("1,2.5\n3,4\nsecond,run\n5,6\n")), DATA)


def test_delimiter_and_header_lines(file_of):
    path = file_of("7\t8\n1\t2.5\n3\t4\n")
    assert importdata(path, nargout=3)[1:] == ("\t", 0)
    imported, delimiter, lines = importdata(path, "\\t", 1, nargout=3)
    assert (text_fields(imported)["colheaders"], delimiter, lines) == ([["7", "8"]], "\t", 1)
    with pytest.raises(ValueError, match=r"importdata: .*whole number"):
        importdata(path, "", -1)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls"])
def test_sheets(tmp_path, name):
    def imported(rows):
        return importdata(write_book(tmp_path / name, data=rows))

    assert_same(imported(DATA), DATA)
    assert imported([["a"], ["b"]]).tolist() == [["a"], ["b"]]
    header, labels = [["a", "b"]], [["x"], ["y"]]
    assert text_fields(imported(header + DATA)) == {"textdata": header, "colheaders": header}
    labelled = [label + row for label, row in zip(labels, DATA, strict=True)]
    assert text_fields(imported(labelled)) == {"textdata": labels, "rowheaders": labels}
    assert list(imported([["n", "a", "b"], *labelled])) == ["data", "textdata"]


def test_mat_files(tmp_path):
    save(tmp_path / "one.mat", x=DATA)
    save(tmp_path / "two.mat", x=DATA, name="wine")
    assert_same(importdata(tmp_path / "one.mat"), DATA)
    several = importdata(tmp_path / "two")
    assert isinstance(several, Struct)
    assert (list(several), several.name) == (["x", "name"], "wine")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [(b"\x89PNG", "a.png", "Images"), ("温度\n1\n".encode("gbk"), "a.txt", "'Encoding'")],
)
def test_refusals(file_of, content, name, cause):
    with pytest.raises(FileFormatError, match=f"importdata: .*{cause}"):
        importdata(file_of(content, name))
