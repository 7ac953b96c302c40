import contextlib
import datetime
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matcompat import FileFormatError, MatcompatWarning, load, readmatrix, readtable, save
from matcompat._files.tables import pandas_parser, reader
from tests.files.tables.books import write_book
from tests.support import assert_same

N = np.nan


def columns(frame):
    return {name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (
            "concave points_mean,Sp. Atk,Body length (cm)",
            ["concavePoints_mean", "Sp_Atk", "BodyLength_cm_"],
        ),
        ("x1,x1,x1", ["x1", "x1_1", "x1_2"]),
        ("a,a,a_1", ["a", "a_2", "a_1"]),
        ("for,温度,2theta", ["xFor", "x__", "x2theta"]),
        ("#,Properties," + "z" * 70, ["x_", "Properties_1", "z" * 63]),
    ],
)
def test_repaired_names_keep_their_headings(file_of, header, names):
    frame = readtable(file_of(header + "\n1,2,3\n"))
    assert list(frame) == names
    assert frame.attrs == {"VariableDescriptions": dict(zip(names, header.split(","), strict=True))}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,2\n", {}, {"Var1": [1], "Var2": [2]}),
        (",b \n1,2\n", {}, {"Var1": [1], "b": [2]}),
        ('"a", "b"\n1,2\n', {}, {"a": [1], "b": [2]}),
        ("Title\n\na,b\nkg,m\n1,2\n", {}, {"a": [1], "b": [2]}),
        ("Left,,Right\na,b,c\n1,2,3\n", {}, {"a": [1], "b": [2], "c": [3]}),
        ('"a","b"\n"1",5,6\n', {}, {"Var1": [1], "a": [5], "b": [6]}),
        ("my age my size\n1 2\n", {}, {"Var1": [1], "Var2": [2]}),
        ("a,b\n", {}, {"a": [], "b": []}),
        ("List\nfirst;last\nAnn;Lee\nBo;\n", {}, {"first": ["Ann", "Bo"], "last": ["Lee", ""]}),
        ("a,b\n1,x\n2,y\nz,007\n", {}, {"a": [1, 2, None], "b": ["x", "y", "007"]}),
        (
            "a,b,c\nTRUE,NA,$5\nFALSE,NA,$6\n",
            {},
            {"a": ["TRUE", "FALSE"], "b": [None] * 2, "c": ["$5", "$6"]},
        ),
        ('a,b\n"x, ""y""\nz",1\n w ,2\n', {}, {"a": ['x, "y"\nz', "w"], "b": [1, 2]}),
        ('a,b\n"1,2",1.5\nx,2.5\ny,3\n', {}, {"a": ["1,2", "x", "y"], "b": [1.5, 2.5, 3]}),
        ("v,tel\n1,555 1234\n2,555 98\n", {}, {"v": [1, 2], "tel": ["555 1234", "555 98"]}),
        ('x\n""\n2\n', {}, {"x": [None, 2]}),
        ("a b,c\n1,2\n", {"variable_naming_rule": "preserve"}, {"a b": [1], "c": [2]}),
        ("a b,c\n1,2\n", {"preserve_variable_names": True}, {"a b": [1], "c": [2]}),
        ("a,b\n1,2\n", {"read_variable_names": False}, {"Var1": [1], "Var2": [2]}),
        ("a,b\nc,d\n", {"read_variable_names": False}, {"Var1": ["a", "c"], "Var2": ["b", "d"]}),
        ("9,9\na,b\n1,2\n", {"num_header_lines": 1}, {"a": [1], "b": [2]}),
        ("a,b\n1,2\n3,4\n", {"header_lines": 2}, {"Var1": [3], "Var2": [4]}),
        ("a,b\n1,2\n3,4\n", {"range": "B1:B2"}, {"b": [2]}),
        ("a,b\n1,2\n", {"range": "B:B"}, {"b": [2]}),
        ("a\nND\nND\n1\n", {"treat_as_missing": "ND"}, {"a": [None, None, 1]}),
        ("a\n$5\n", {"trim_non_numeric": True}, {"a": [5]}),
        ("a\n甲\n".encode("gbk"), {"encoding": "windows-936"}, {"a": ["甲"]}),
    ],
)
def test_layouts_and_options(file_of, text, options, expected):
    frame = readtable(file_of(text), **options)
    assert columns(frame) == expected
    assert set(frame.dtypes) <= {np.dtype(float), np.dtype(object)}
    assert frame.attrs == {}


@pytest.mark.parametrize("text", ["nm,400,500\n1,2,3\n", "nm,400,500\nA,2,3\n"])
def test_names_that_are_numbers(file_of, text):
    frame = readtable(file_of(text), "ReadVariableNames", True)
    assert (list(frame), len(frame)) == (["nm", "x400", "x500"], 1)


def test_row_names(file_of):
    frame = readtable(file_of("who,a,b\nAnn,x,1\nBob,y,2\n"), read_row_names=True)
    assert (list(frame.index), frame.index.name, list(frame)) == (["Ann", "Bob"], "who", ["a", "b"])


@given(st.sampled_from(",;\t"), st.sampled_from([6, 40, 3000]), st.integers(0, 99))
@settings(max_examples=15, deadline=None)
def test_quoted_text_of_several_lines_stays_in_its_cell(file_of, delimiter, height, seed):
    words = ["good", "bad,", "5", "1,5", '"so"', "12.5;", "2 3", "\n", "\n", "\n\n"]
    random = np.random.default_rng(seed)
    reviews = [" ".join(["a", *random.choice(words, 9), "z"]) for _ in range(height)]
    expected = {"review": reviews, "stars": random.normal(size=height).round(2).tolist()}
    path = file_of(pd.DataFrame(expected).to_csv(index=False, sep=delimiter).encode())
    assert readtable(path).to_dict("list") == expected
    assert readmatrix(path)[:, 1].tolist() == expected["stars"]


def test_lists_of_numbers_are_text(file_of):
    lists = ["4", "31,171", "4,17,23", "7", "61,13", "5,8,9"]
    path = file_of("ids,x\n" + "".join(f'"{cell}",1.5\n' for cell in lists))
    assert readtable(path).to_dict("list") == {"ids": lists, "x": [1.5] * 6}
    assert_same(readmatrix(path), np.array([[np.nan, 1.5]] * 6))


@pytest.mark.parametrize(
    ("cells", "expected", "format"),
    [
        (["2024-01-31", "", "NA"], ["2024-01-31", "NaT", "NaT"], "yyyy-MM-dd"),
        (
            ["2024-01-31", "2024-02-01T09:30"],
            ["2024-01-31", "2024-02-01T09:30"],
            "yyyy-MM-dd'T'HH:mm",
        ),
        (["2024/1/31 9:30:05.25"], ["2024-01-31T09:30:05.25"], "yyyy/MM/dd HH:mm:ss.SS"),
        (["1/1/2021", "1/13/2021"], ["2021-01-01", "2021-01-13"], "MM/dd/yyyy"),
        (["1/2/2021", "13/2/2021 10:00"], ["2021-02-01", "2021-02-13T10:00"], "dd/MM/yyyy HH:mm"),
        (["1/13/2021 1:05 PM"], ["2021-01-13T13:05"], "MM/dd/yyyy hh:mm a"),
        (["01.02.2024"], ["2024-02-01"], "dd.MM.yyyy"),
        (["31-Jan-2024"], ["2024-01-31"], "dd-MMM-yyyy"),
    ],
)
def test_dates(file_of, cells, expected, format):
    frame = readtable(file_of("t,x\n" + "".join(f"{cell},1\n" for cell in cells)))
    assert_same(frame.t.to_numpy(), np.array(expected, "M8[ns]"))
    assert frame.attrs == {"VariableFormats": {"t": format}}


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "soon"],
        ["2024-13-45"],
        ["2024-01-31T09:30:00+08:00"],
        ["1/2/24"],
        ["May"],
        ["1:00:00", "5 days"],
    ],
)
def test_what_is_not_surely_a_date_stays_text(file_of, cells):
    assert list(readtable(file_of("t,x\n" + "".join(f"{cell},1\n" for cell in cells))).t) == cells


def test_day_or_month_first(file_of):
    path = file_of("t,x\n1/2/2021,1\n")
    with pytest.warns(MatcompatWarning, match="'t'.*month first.*'DateLocale'"):
        assert readtable(path).t[0].month == 1
    assert [readtable(path, date_locale=name).t[0].month for name in ("en_US", "de_DE")] == [1, 2]


def test_a_sheet_and_the_round_trip_through_a_mat_file(tmp_path):
    day = datetime.datetime(2024, 1, 31, 9, 30)
    rows = [
        ["Title"],
        [],
        [None, "Row", "the day", "took", "ok", "x", 2020],
        [None, "Ann", day, datetime.time(5, 13, 22), True, 0.1, "1,5"],
        [None, 7, day.date(), datetime.timedelta(hours=30), False, "#N/A", 2],
        [None, "Cy", None, None, True, 3, 4],
    ]
    frame = readtable(write_book(tmp_path / "a.xlsx", data=rows), "ReadVariableNames", True)
    assert columns(frame) == {
        "Row": ["Ann", "7", "Cy"],
        "theDay": [day, datetime.datetime(2024, 1, 31), None],
        "took": [datetime.timedelta(seconds=18802), datetime.timedelta(hours=30), None],
        "ok": [True, False, True],
        "x": [0.1, None, 3],
        "x2020": [1.5, 2, 4],
    }
    assert "".join(dtype.kind for dtype in frame.dtypes) == "OMmbff"
    save(tmp_path / "a.mat", t=frame)
    loaded = load(tmp_path / "a.mat").t
    pd.testing.assert_frame_equal(loaded, frame, check_exact=True)
    assert loaded.attrs == frame.attrs


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a\n1\n2\n5 kg\n", "'5 kg' in row 4"), ("n,x\na,1\nb,2\nc,4\nall,7\n", "totals.*'1:4'")],
)
def test_warnings(file_of, text, cause):
    with pytest.warns(MatcompatWarning, match=f"readtable: .*{cause}"):
        assert len(readtable(file_of(text))) == text.count("\n") - 1


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("特征1,特征2\n1,2\n".encode("gbk"), {}, "'Encoding'"),
        ("a,b\n甲,2\n".encode("gbk"), {}, "'Encoding'"),
        ("nm,400,500\n1,2,3\n", {}, "'ReadVariableNames'"),
        ("a,b\nx,1\nx,2\n", {"read_row_names": True}, "'x' is repeated"),
        ("a,b\n1,2\n", {"range": "D:E"}, "no table"),
    ],
)
def test_refusals(file_of, content, options, cause):
    with pytest.raises(FileFormatError, match=f"readtable: .*{cause}"):
        readtable(file_of(content), **options)


def test_only_readtable_needs_pandas(file_of):
    code = (
        "import sys; sys.modules['pandas'] = None\n"
        "from matcompat import importdata, readmatrix, readtable, xlsread\n"
        "[read(sys.argv[1]) for read in (importdata, readmatrix, xlsread)]\n"
        "readtable(sys.argv[1])"
    )
    command = [sys.executable, "-c", code, file_of("n,x\na,1\n")]
    assert (
        "ImportError: readtable needs"
        in subprocess.run(command, capture_output=True, text=True).stderr
    )


CELLS = {
    "numbers": ["1", "-2.5", "0.1234567890123456789", "1e-320", "", "NA", "ND", "-inf", " 7 "],
    "labels": ["a", "b c", '"d,e"', ' "f;g"', "", "NA", "True", "12", "é"],
    "dates": ["2024-01-31", "2024-01-31 09:30", "2024-01-31 09:30:05.5", "", "1500-01-01"],
}


@pytest.mark.filterwarnings("ignore::matcompat.MatcompatWarning")
@given(
    st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=4),
    st.sampled_from([",", ";", "\t", " "]),
    st.sampled_from(["", "Title\n\n"]),
    st.randoms(use_true_random=False),
)
def test_pandas_parser_gives_what_the_rules_give(file_of, kinds, delimiter, title, random):
    pools = [random.sample(CELLS[kind], 2) + CELLS[kind][:1] * 3 for kind in kinds]
    rows = [[random.choice(pool) for pool in pools] for _ in range(20)] * 6
    rows[70] = rows[70][: random.choice([1, 4, 4])]
    # One cell may be unlike all that the sample holds.
    rows[50] = [random.choice(CELLS[random.choice(kinds)]), *rows[50][1:]]
    text = title + "".join(
        delimiter.join(row) + "\n" for row in [list("wxyz")[: len(kinds)], *rows]
    )
    path = file_of(text.replace(".", ",") if delimiter == ";" else text)
    results, matrices = [], []
    for least in (0, np.inf):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pandas_parser, "LEAST_FOR_PANDAS", least)
            patch.setattr(reader, "_LARGE_FILE", least)
            patch.setattr(reader, "_LEAST_PER_COLUMN", 0)
            with contextlib.suppress(FileFormatError):
                matrices.append(readmatrix(path))
            try:
                results.append(readtable(path))
            except FileFormatError as error:
                results.append(pd.DataFrame([str(error)]))
    pd.testing.assert_frame_equal(*results, check_exact=True)
    if matrices:
        assert_same(*matrices)


def test_dates_beyond_the_range_of_nanoseconds_stay_dates(tmp_path):
    (tmp_path / "a.csv").write_text("day,n\n1500-03-01,1\n9999-12-31,2\n")
    days = readtable(tmp_path / "a.csv")["day"].to_numpy()
    assert days.astype("M8[D]").astype(str).tolist() == ["1500-03-01", "9999-12-31"]
    assert days.dtype.kind == ("O" if pd.__version__ < "3" else "M")  # pandas 2 leaves them text.
