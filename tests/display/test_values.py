"""Containers, text, structs and the other values that a MAT-file holds."""

import contextlib
import datetime
import io
from collections import namedtuple
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from matcompat import Struct, disp, display, load, save
from matcompat._display.values import size_and_class
from matcompat._files.mat.values import ContainerMap, Object, ObjectArray, Undecoded, struct_value
from tests.display.printing import disp_lines, display_lines, display_text

STRING = np.dtypes.StringDType(na_object=np.nan)


def cell(*rows):
    cells = np.empty((len(rows), len(rows[0])), object)
    for i, j in np.ndindex(cells.shape):
        cells[i, j] = rows[i][j]
    return cells


def field(value, **options):
    (line,) = disp_lines({"a": value}, **options)
    return line.removeprefix("    a: ")


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (3, ["     3"]),
        (10**30, ["   1.0000e+30"]),
        ([1, -(10**400)], ["     1  -Inf"]),
        (range(2), ["     0     1"]),
        ([(1,), (2,)], ["     1", "     2"]),
        ([True, 2], ["     1     2"]),
        (np.array([1, 2], ">i2"), ["  1×2 int16 row vector", "   1   2"]),
        ([np.uint8([1]), np.uint8([2])], ["  2×1 uint8 column vector", "   1", "   2"]),
        (np.float16(0.5), ["  single", "    0.5000"]),
        (np.ma.array([1, 2], mask=[0, 1]), ["     1   NaN"]),
        ([1, np.ma.masked], ["     1   NaN"]),
        (np.eye(2).view(np.matrix), ["     1     0", "     0     1"]),
        ("wine", ["    'wine'"]),
        (np.array([list("ab"), list("cd")]), ["  2×2 char array", "    'ab'", "    'cd'"]),
        (np.array(["ab", "c"]), ["  2×2 char array", "    'ab'", "    'c '"]),
        (np.array([["ab", "c"]]), ["  1×2 cell array", "    {'ab'}    {'c'}"]),
        (np.array("wine", STRING), ['    "wine"']),
        (
            np.array([["a", "b"], ["long", np.nan]], STRING),
            ["  2×2 string array", '    "a"       "b"', '    "long"    <missing>'],
        ),
        (np.datetime64("2020-01-02T03:04:00", "ns"), ["  datetime", "    2020-01-02 03:04:00"]),
        (np.array([3720, "NaT"], "m8[s]"), ["  1×2 duration array", "    01:02:00    NaT"]),
        (np.timedelta64(-1500, "ms"), ["  duration", "    -00:00:01.5"]),
        (np.timedelta64(2, "Y"), ["  duration", "    2 years"]),
        (["a", 1], ["  1×2 cell array", "    {'a'}    {[1]}"]),
        ([[1, 2], [3]], ["  1×2 cell array", "    {[1 2]}    {[3]}"]),
        (
            cell([1, "a"], [0.5, np.ones((2, 3))], [None, {}]),
            [
                "  3×2 cell array",
                "    {[       1]}    {'a'       }",
                "    {[  0.5000]}    {2×3 double}",
                "    {0×0 double}    {1×1 struct}",
            ],
        ),
        (
            scipy.sparse.dok_array([[0, 2.0], [0.5, 0]]),
            ["  2×2 sparse double matrix", "   (2,1)       0.5000", "   (1,2)       2.0000"],
        ),
        (scipy.sparse.csc_array((2, 3)), ["  2×3 sparse double matrix", "    All zero"]),
        (scipy.sparse.coo_array([0, 2.0]), ["  1×2 sparse double matrix", "   (1,2)        2"]),
    ],
)
def test_display(x, expected):
    assert display_lines(x) == ["x =", *expected]


def test_disp_prints_text_bare():
    assert disp_lines("two\nlines") == ["two", "lines"]
    assert disp_lines(np.array(["ab", "cd"])) == ["ab", "cd"]


def test_cells_wrap():
    assert disp_lines(["abc", "def", "g"], width=23, compact=True) == [
        "  Columns 1 through 2",
        "    {'abc'}    {'def'}",
        "  Column 3",
        "    {'g'}",
    ]


def test_pandas():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"n": pd.array([1, None]), "ok": [True, False], "x": [3.0, 4.0]})
    assert disp_lines(frame) == ["     1     1     3", "   NaN     0     4"]
    assert display_lines(frame["ok"]) == ["x =", "  1×2 logical array", "   1   0"]
    assert disp_lines(frame["n"]) == disp_lines(frame["n"].array) == ["     1   NaN"]
    assert disp_lines(pd.array([True, None])) == ["     1   NaN"]
    assert disp_lines(frame.assign(x=1j))[1].split()[:3] == ["NaN", "+", "0.0000i"]
    assert display_lines(pd.DataFrame()) == ["x =", "  0×0 empty table"]
    assert field(frame) == "[2×3 table]"
    assert field(frame.set_index(pd.to_timedelta([1, 2], "s"))) == "[2×3 timetable]"
    assert field(pd.Categorical(["a", "b"])) == "[1×2 categorical]"
    assert display_lines(pd.Categorical(["a"] * 2))[1:] == [
        "  1×2 categorical array",
        "    {'a'}    {'a'}",
    ]
    name, heading, *rows = display_lines(pd.DataFrame({"wine": ["red"], "n": [4]}))
    assert (name, heading) == ("x =", "  1×2 table")
    assert [row.split() for row in rows] == [["wine", "n"], ["0", "red", "4"]]


def test_lazy_arrays_are_computed_only_when_printed_alone():
    da = pytest.importorskip("dask.array")
    computed_blocks = []

    def record(block):
        computed_blocks.append(block)
        return block

    lazy = da.ones(2).map_blocks(record, meta=np.empty(0))
    assert repr(Struct(a=lazy, b=[lazy], c=lazy[lazy > 0])).splitlines()[2:] == [
        "    a: [1×2 double]",
        "    b: {[1×2 double]}",
        "    c: [1×? double]",
    ]
    assert not computed_blocks
    assert disp_lines(lazy) == ["     1     1"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (True, "1"),
        (np.int8(-3), "-3"),
        (1 - 2j, "1.0000 - 2.0000i"),
        ([0.5, 1, 2000.5, np.nan], "[0.5000 1 2.0005e+03 NaN]"),
        (np.ones(35), "[" + "1 " * 34 + "1]"),
        (np.ones(36), "[1×36 double]"),
        (np.ones((2, 1), bool), "[2×1 logical]"),
        (None, "[]"),
        (np.empty((0, 0)), "[]"),
        (np.empty((1, 0)), "[1×0 double]"),
        ("", "''"),
        ("a\nb", "'a↵b'"),
        ("a" * 1001, "[1×1001 char]"),
        (np.array(["ab", "cd"]), "[2×2 char]"),
        (np.array(["a", "b"], STRING), '["a" "b"]'),
        (np.empty((0, 0), object), "{}"),
        (cell(["a", 1, np.eye(2)]), "{'a'  [1]  [2×2 double]}"),
        (cell([1], [2]), "{2×1 cell}"),
        (Struct(), "[1×1 struct]"),
        (Struct.of_class("network", {}), "[1×1 network]"),
        (np.empty((1, 3), [("a", object)]), "[1×3 struct]"),
        (scipy.sparse.eye_array(3, dtype=bool), "[3×3 logical]"),
        (Undecoded("string", None, "why"), "[?×? string]"),
        (Undecoded("table", (3, 2), "why"), "[3×2 table]"),
        (ContainerMap(a=1, b=2), "[2×1 containers.Map]"),
        (np.float64, "[1×1 type]"),
        ({1, 2}, "[1×1 set]"),
    ],
)
def test_field(value, expected):
    assert field(value) == expected


def test_a_struct_prints_the_same_everywhere():
    s = Struct(name="wine", n=4)
    body = "  struct with fields:\n\n    name: 'wine'\n       n: 4"
    assert repr(s) == str(s) == body
    assert display_text(s, "s") == f"\ns = \n\n{body}\n\n"
    assert display_text(dict(s), "s", compact=True) == f"s = \n{body}\n"


def test_struct_headings():
    assert repr(Struct()) == "  struct with no fields."
    assert disp_lines({}) == ["  struct with no fields."]
    assert repr(Struct.of_class("network", {"b": 1})).startswith("  network object with fields:")


def test_struct_arrays():
    structs = np.array([(1, "a"), (2, "b")], [("n", object), ("t", object)])
    heading = "  1×2 struct array with fields:"
    assert display_lines(structs) == ["x = ", heading, "", "    n", "    t"]
    assert disp_lines(structs[1]) == ["    n: 2", "    t: 'b'"]


def test_loaded_struct_arrays():
    structs = struct_value("struct", ["n"], [{"n": 1}, {"n": 2}], (2, 1))
    assert disp_lines(structs) == ["  2×1 struct array with fields:", "", "    n"]
    assert field(structs) == "[2×1 struct]"
    empty = struct_value("inline", ["expr"], [], (0, 0))
    assert display_lines(empty) == ["x = ", "  0×0 empty inline array with fields:", "", "    expr"]


def test_a_struct_array_shows_as_disp_prints_it():
    structs = struct_value("struct", "nt", [{"n": 1, "t": "a"}, {"n": 2, "t": "b"}], (1, 2))
    assert repr(structs) == str(structs) == "  1×2 struct array with fields:\n\n    n\n    t"
    assert repr(structs[:, 1:]) == "    n: 2\n    t: 'b'"
    assert repr(structs[:, :0]).startswith("  1×0 empty struct array with")
    assert repr(structs == structs) == "array([[ True,  True]])"


def test_objects_of_several_classes_show_what_they_share():
    members = [Object.of_class("Disc", {"r": 1, "name": ""}), Object.of_class("Dot", {"name": ""})]
    shapes = ObjectArray.of_class("Shape", cell(members))
    assert repr(shapes) == "  1×2 Shape array with fields:\n\n    name"


Point = namedtuple("Point", "x y")


@pytest.mark.parametrize(
    ("value", "heading"),
    [
        ([{"a": 1}, {"a": 2}], "  1×2 struct array with fields:"),
        ([[{"a": 1}], [{"a": 2}]], "  2×1 struct array with fields:"),
        ([{"a": 1}], "  struct with fields:"),
        ([{"a": 1}, {"b": 2}], "  1×2 cell array"),
        ([["a", 1], ["b", 2]], "  2×2 cell array"),
        (Point(1, 2), "  struct with fields:"),
        ([Point(1, 2), Point(3, 4)], "  1×2 cell array"),
        ([[]], "  1×0 empty double row vector"),
        (datetime.date(2020, 1, 2), "  datetime"),
        (datetime.timedelta(1), "  duration"),
        (PurePosixPath("a/b"), "    'a/b'"),
    ],
)
def test_lists_and_tuples(value, heading):
    assert display_lines(value)[1] == heading


NESTS = st.recursive(
    st.sampled_from([1, 2.5, True, 1j, "a", "", None, {"a": 1}, {"b": []}, range(2), np.int8(3)])
    | st.sampled_from([np.ones(2), np.ones((1, 2)), np.float32(1), np.ma.masked]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(st.tuples(inner, inner), max_size=2)
        | st.builds(Point, inner, inner)
    ),
    max_leaves=8,
)


@given(value=NESTS)
def test_a_value_prints_as_it_does_after_save_and_load(tmp_path, value):
    save(tmp_path / "f.mat", x=value)
    assert display_text(value) == display_text(load(tmp_path / "f.mat").x)


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("cp1251", ["[3x3 double]", r"'a\nж\u6e29'"]),
        ("cp1252", ["[3×3 double]", r"'a\n\u0436\u6e29'"]),
        ("gbk", ["[3×3 double]", r"'a\nж温'"]),
        ("utf-8", ["[3×3 double]", "'a↵ж温'"]),
    ],
)
def test_any_encoding_of_the_output_prints(encoding, expected):
    output = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with contextlib.redirect_stdout(output):
        disp({"x": np.eye(3), "t": "a\nж温"})
        display(np.ones((2, 2), bool), "温")
        print(Struct(x=np.eye(3)), Undecoded("table", (3, 2), "why"))
    lines = output.buffer.getvalue().decode(encoding).splitlines()
    assert [line.partition(": ")[2] for line in lines[:2]] == expected
    assert expected[0] in lines[-1]


@pytest.mark.filterwarnings("ignore:.*are given in UTC")
def test_times_in_a_zone(tmp_path):
    moment = datetime.datetime.fromisoformat("2020-01-02T09:00+08:00")
    save(tmp_path / "f.mat", t=moment)
    assert field(moment) == "2020-01-02 09:00:00"
    assert disp_lines(load(tmp_path / "f.mat").t) == ["    2020-01-02 01:00:00 UTC"]


def test_surrogates_print():
    assert disp_lines(np.array([["\ud83d", "\ude00"], ["a", "\ud83d"]])) == ["😀", "a\ufffd"]
    assert repr(Struct(a="\ud83d")).endswith("a: '\ufffd'")


@pytest.mark.parametrize("name", ["keys", "items", "values", "dtype", "shape", "matlab_class"])
def test_fields_named_like_attributes(name):
    s = Struct({name: "a"})
    assert repr(s) == f"  struct with fields:\n\n    {name}: 'a'"
    assert disp_lines(s) == [f"    {name}: 'a'"]


def test_values_that_hold_themselves():
    s = Struct(items_=[])
    s.items_ += [s.items_, s.items_]
    s.me = s
    assert repr(s).splitlines()[2:] == [
        "    items_: {2×2 cell}",
        "        me: [1×1 struct]",
    ]


def test_text_is_measured_in_utf16_units():
    assert size_and_class("a😀") == ((1, 3), "char")


@pytest.mark.parametrize(
    ("column", "summary"),
    [
        (pd.Series(["a", "b"]), "{1×2 cell}"),
        (pd.Series([1, None], dtype="Int64"), "[1×2 double]"),
        (pd.Series([1, 2], dtype="Int64"), "[1×2 int64]"),
        (pd.Series(pd.date_range("2020", periods=2, tz="UTC")), "[1×2 datetime]"),
    ],
)
def test_a_series_has_the_class_that_save_gives_it(column, summary):
    assert repr(Struct(v=column)).endswith(f"v: {summary}")
