import csv
import datetime as dt
import decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import load, readtable, writetable
from tests.support import corpus_entries

PEOPLE = pd.DataFrame({"name": ["Ana", "Bo"], "age": [31, 4.5]})
WRITTEN_BY_MATLAB = [
    entry for entry in corpus_entries("readers/manifest.json") if "write" in entry["function"]
]


@pytest.fixture
def text_of(tmp_path):
    def write(table, *options):
        writetable(table, tmp_path / "t.csv", *options)
        return (tmp_path / "t.csv").read_bytes().decode()

    return write


@pytest.mark.parametrize("entry", WRITTEN_BY_MATLAB, ids=lambda entry: entry["id"])
def test_the_file_is_matlabs(corpus, text_of, entry):
    table = load(corpus / "readers" / entry["mat"])[entry["variables"][0].removeprefix("s.")]
    expected = (corpus / "readers" / entry["file"]).read_text()
    assert text_of(table, *entry["args"]) == expected


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([np.pi, np.nan, -np.inf], ["3.14159265358979", "NaN", "-Inf"]),
        (np.float32([0.1]), ["0.1"]),
        ([2**63 - 1], ["9223372036854775807"]),
        ([True, False], ["1", "0"]),
        ([1 - 2j], ["1-2i"]),
        (pd.array([2**53 + 1, None], "Int64"), ["9007199254740993", "NaN"]),
        (pd.array([0.1, None], "Float32"), ["0.1", "NaN"]),
        (pd.array([True, None], "boolean"), ["1", "NaN"]),
        (["007", None, "=1", "a,b", 'a "b"'], ["007", "", "=1", '"a,b"', '"a ""b"""']),
        (pd.array(["é", None], "string"), ["é", ""]),
        (pd.Categorical(["low", None]), ["low", ""]),
        (pd.Categorical([1, 2]), ["1", "2"]),
        (pd.to_datetime(["2021-01-31", None]), ["2021-01-31", "NaT"]),
        (pd.to_datetime(["2021-01-31 09:30"]), ["2021-01-31 09:30:00"]),
        (pd.to_datetime(["2021-01-31 09:30:00.25"]), ["2021-01-31 09:30:00.250"]),
        (pd.to_datetime(["2021-01-31 09:30+08:00"]), ["2021-01-31 09:30:00+08:00"]),
        (pd.to_timedelta(["26h", "-1.5s", None]), ["26:00:00", "-00:00:01.500000", "NaN"]),
        (pd.Series(["a", 1 / 3, True, np.zeros((0, 0))]), ["a", "0.333333333333333", "1", ""]),
        ([decimal.Decimal("1.5"), dt.time(9, 30)], ["1.5", "09:30:00"]),
        (pd.period_range("2021-01", periods=1, freq="M"), ["2021-01"]),
        (pd.cut([1], [0, 2]), ['"(0, 2]"']),
    ],
)
def test_each_kind_of_column_as_text(text_of, column, expected):
    lines = text_of(pd.DataFrame({"x": column, "y": 7})).splitlines()
    assert lines == ["x,y", *(f"{text},7" for text in expected)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (("WriteVariableNames", False), "Ana,31\nBo,4.5\n"),
        (("Delimiter", "tab"), "name\tage\nAna\t31\nBo\t4.5\n"),
        (("QuoteStrings", True), '"name","age"\n"Ana",31\n"Bo",4.5\n'),
        (("WriteRowNames", True), "name,age\nAna,31\nBo,4.5\n"),
    ],
)
def test_options(text_of, options, expected):
    assert text_of(PEOPLE, *options) == expected


def test_row_names(text_of):
    named = PEOPLE.set_index("name")
    assert text_of(named.rename_axis(None)) == "age\n31\n4.5\n"
    assert text_of(named.rename_axis(None), "WriteRowNames", True) == "Row,age\nAna,31\nBo,4.5\n"
    assert text_of(named) == "name,age\nAna,31\nBo,4.5\n"
    assert text_of(named, "WriteRowNames", False) == "age\n31\n4.5\n"
    assert text_of(PEOPLE.assign(x=1).set_index(["name", "x"])).startswith("name,x,age\nAna,1,31\n")
    timetable = pd.DataFrame({"v": [1]}, pd.to_datetime(["2021-01-31"]))
    assert text_of(timetable) == "Time,v\n2021-01-31,1\n"


def test_tables_without_rows_or_columns(text_of):
    assert text_of(PEOPLE[:0]) == "name,age\n"
    assert text_of(pd.DataFrame()) == ""


@given(
    st.integers(1, 3).flatmap(
        lambda width: st.lists(
            st.lists(st.text('a1 ,;"\n\r\t%é'), min_size=width, max_size=width), min_size=1
        )
    ),
    st.sampled_from(",; \t"),
)
def test_pythons_csv_reader_gets_the_text_back(tmp_path, rows, delimiter):
    writetable(pd.DataFrame(rows[1:], columns=rows[0]), tmp_path / "t.csv", delimiter=delimiter)
    with open(tmp_path / "t.csv", newline="", encoding="utf-8") as file:
        assert list(csv.reader(file, delimiter=delimiter)) == rows


def test_encoding(tmp_path):
    table, path = pd.DataFrame({"温度": np.zeros(20_000)}), tmp_path / "t.csv"
    for encoding in ("UTF-16", "GBK"):
        writetable(table, path, "Encoding", encoding)
        assert path.read_text(encoding) == "温度\n" + "0\n" * 20_000
    with pytest.raises(ValueError, match=r"writetable: .* has no '温'"):
        writetable(table, path, "Encoding", "windows-1252")
    assert path.read_text("GBK").startswith("温度")


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_appending_writes_the_names_once_and_checks_their_order(tmp_path, name):
    path = tmp_path / name
    writetable(PEOPLE, path, "WriteMode", "append")
    writetable(PEOPLE, path, "WriteMode", "append")
    writetable(PEOPLE, path, "WriteMode", "append", "WriteVariableNames", False)
    with pytest.raises(ValueError, match="are 'name', 'age', but the table's are 'age', 'name'"):
        writetable(PEOPLE[["age", "name"]], path, write_mode="append", write_variable_names=False)
    with pytest.raises(ValueError, match="but the table's are 'age'"):
        writetable(PEOPLE[["age"]], path, write_mode="append")
    read = pd.read_csv(path) if name == "t.csv" else pd.read_excel(path, engine="openpyxl")
    pd.testing.assert_frame_equal(read, pd.concat([PEOPLE] * 3, ignore_index=True))


def test_a_sheet_keeps_each_kind_of_value(tmp_path):
    table = pd.DataFrame(
        {
            "=id": ["007", None],
            "x": [0.1 + 0.2, np.nan],
            "ok": [True, False],
            "day": pd.to_datetime(["2021-01-31", None]),
            "at": pd.to_datetime(["2021-01-31 09:30:15", "1899-01-01 00:00:00"]),
            "took": pd.to_timedelta(["26h", None]),
            "zoned": pd.to_datetime(["2021-01-31 09:30+08:00", None]),
        }
    )
    before = table.copy()
    writetable(table, tmp_path / "t.xlsx", "Sheet", "Data", "Range", "A1")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx", data_only=True)["Data"]
    times = dt.datetime(2021, 1, 31), dt.datetime(2021, 1, 31, 9, 30, 15), dt.timedelta(hours=26)
    assert list(sheet.values) == [
        tuple(table),
        ("007", 0.1 + 0.2, True, *times, "2021-01-31 09:30:00+08:00"),
        (None, None, False, None, "1899-01-01 00:00:00", None, None),
    ]
    assert sheet.column_dimensions["E"].width > 15
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([[1, 2]], "must be a DataFrame, got list"),
        ("a.csv", "the table comes first"),
        (pd.DataFrame({"v": [np.ones(3)]}), "column 'v' holds a 1×3 array"),
        (pd.DataFrame({"v": [{"a": 1}]}), "column 'v' holds a dict"),
        (pd.DataFrame({("a", "b"): [1]}), "several levels"),
    ],
)
def test_refusals_keep_the_old_file(file_of, table, cause):
    path = file_of("old")
    with pytest.raises((TypeError, ValueError), match=f"writetable: .*{cause}"):
        writetable(table, path)
    assert path.read_text() == "old"


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_readtable_gets_the_table_back(tmp_path, name):
    table = pd.DataFrame(
        {
            "who": pd.Series(["Li, Wei", "", 'a "b"'], dtype=object),
            "x": [0.5, np.nan, -np.inf],
            "at": np.array(["2021-01-31T09:30", "2021-02-01", "NaT"], "M8[ns]"),
            "took": np.array([93_600, 1, 2], "m8[s]").astype("m8[ns]"),
        }
    )
    writetable(table, tmp_path / name)
    pd.testing.assert_frame_equal(readtable(tmp_path / name), table, check_dtype=False)
