"""Strings, times, tables and other classdef objects."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import MatcompatWarning, Struct, load, save
from matcompat._files.mat import values
from matcompat._files.mat.values import Object, ObjectArray, cell
from tests.files.mat.compare import assert_equal
from tests.support import assert_same

STRING = np.dtypes.StringDType(na_object=np.nan)
ONE = np.float64(1)


@pytest.fixture(params=["-v7", "-v7.3"])
def version(request):
    return request.param


def point(x):
    return Object.of_class("geometry.Point", {"x": np.float64(x), "label": "温度"})


def container_map():
    result = values.ContainerMap({ONE: "one", ONE * 2: "two"})
    result.key_type, result.value_type = "double", "char"
    return result


def colours():
    members = [Object.of_class("Colour", {}), Object.of_class("Colour", {})]
    fields = {
        "ValueNames": cell(["red", "blue"], (2, 1)),
        "Values": cell(members, (2, 1)),
        "ValueIndices": np.array([[1, 0, 1]], np.uint32),
        "BuiltinClassName": "",
    }
    return values.Enumeration.of_class("Colour", fields)


UNCHANGED = {
    "strings": np.array([["a😀", np.nan], ["", "温"]], STRING),
    "no strings": np.empty((0, 2), STRING),
    "times": np.array([["2024-02-29T12:00:00.123456789", "NaT", "1700-01-01"]], "M8[ns]"),
    "early time": np.datetime64("1066-10-14T09:00:00.000001"),
    "durations": np.array([[1], [-86_400_000_000_001]], "m8[ns]"),
    "calendar": np.array(
        [[(14, 2, 5), (0, 1, 0)]], [("months", "m8[M]"), ("days", "m8[D]"), ("millis", "m8[ms]")]
    ),
    "map": container_map(),
    "object": point(1),
    "objects": ObjectArray.of_class("geometry.Point", cell([point(1), point(2)], (2, 1))),
    "no objects": ObjectArray.of_class("geometry.Point", cell([], (0, 0))),
    "saveobj": Object.of_class("network", {"numLayers": ONE * 0, "any": Struct(numLayers=2)}),
    "deleted handle": values.DeletedHandle.of_class("Timer", {}),
    "enumeration": colours(),
    "inline properties": Object.of_class(
        "Line", {"Style": values.InlineName("dashed"), "Visible": values.InlineInteger(1)}
    ),
    "dynamic property": Object.of_class("Bag", {"a": ONE, "__dynamic_property__1": point(3)}),
}


@pytest.mark.parametrize("name", UNCHANGED)
def test_unchanged(file, version, name):
    value = UNCHANGED[name]
    variables = Struct(a=value, b=Object.of_class("Box", {"inside": Struct(value=value)}))
    save(file, version, variables)
    assert_equal(load(file), variables)


def test_handles_keep_their_identity(round_trip, version):
    parent = Object.of_class("Node", {})
    parent.child = Object.of_class("Node", {"parent": parent})
    loaded = round_trip(parent, version)
    assert loaded.child.parent is loaded


@given(ticks=st.integers(-(2**62), 2**62))
def test_times_keep_every_nanosecond(round_trip, ticks):
    assert_equal(round_trip(np.datetime64(ticks, "ns")), np.datetime64(ticks, "ns"))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (datetime.date(2020, 1, 2), np.datetime64("2020-01-02", "ns")),
        (pd.Timestamp("2020-01-02T01:00+01:00"), np.datetime64("2020-01-02", "ns")),
        (datetime.timedelta(hours=2), np.timedelta64(7200 * 10**9, "ns")),
        (np.timedelta64(1, "Y"), np.timedelta64(31_556_952 * 10**9, "ns")),
        (np.datetime64("2020-03"), np.datetime64("2020-03-01", "ns")),
        (pd.NaT, np.datetime64("NaT", "ns")),
        (np.ma.array(np.array([1, 2], "M8[ns]"), mask=[0, 1]), np.array([[1, "NaT"]], "M8[ns]")),
    ],
)
def test_other_times(round_trip, value, expected):
    assert_equal(round_trip(value), expected)


@pytest.mark.parametrize(
    "wrap",
    [lambda t: t, lambda t: pd.Series([t]), lambda t: pd.DataFrame({"t": [t]})],
    ids=["scalar", "Series", "DataFrame"],
)
def test_a_time_zone_is_saved(round_trip, wrap):
    with pytest.warns(MatcompatWarning, match="Asia/Tokyo are given in UTC"):
        loaded = round_trip(wrap(pd.Timestamp("2020-01-02T09:00", tz="Asia/Tokyo")))
    assert np.ravel(loaded)[0] == np.datetime64("2020-01-02T00:00")


def test_an_infinite_time_stays_an_object(round_trip):
    forever = Object.of_class("duration", {"millis": np.float64("inf"), "fmt": "s"})
    with pytest.warns(MatcompatWarning, match="stored properties: NumPy has no infinite time"):
        assert_equal(round_trip(forever), forever)


def frame(**options):
    columns = {
        "number": [1.5, np.nan],
        "small": np.array([1, 2], np.int8),
        "flag": [True, False],
        "text (é)": pd.array(["a", None], "str"),
        "kind": pd.Categorical(["low", None], ["low", "high"], ordered=True),
        "when": np.array(["2020-01-01", "NaT"], "M8[ns]"),
        "cell": np.array(["a", ONE], object),
    }
    return pd.DataFrame(columns, **options)


@pytest.mark.parametrize("rows", [2, 1, 0])
@pytest.mark.parametrize("index", [None, pd.Index(np.array([0, 5], "m8[ns]"), name="Since start")])
def test_frames(round_trip, version, index, rows):
    value = frame(index=index).iloc[:rows]
    assert_equal(round_trip(value, version), value)


def test_a_table_keeps_row_names_units_and_wide_variables(round_trip):
    value = pd.DataFrame({"xy_1": [1.0, 2], "xy_2": [3.0, 4], "c": ["ab", "cd"]}, ["p", "q"])
    value = value.astype({"c": object})
    value.attrs = {
        "VariableColumns": {"xy": ["xy_1", "xy_2"]},
        "VariableClasses": {"c": "char"},
        "VariableUnits": {"xy": "m", "c": ""},
        "Description": "Sites",
    }
    assert_equal(round_trip(value), value)
    assert list(round_trip(value[["xy_2", "c"]])) == ["xy_2", "c"]


def test_matio_reads_our_objects(file, version):
    save(file, version, t=frame()[["number", "text (é)"]], s=UNCHANGED["strings"])
    import matio

    loaded = matio.load_from_mat(file)
    pd.testing.assert_frame_equal(loaded["t"], frame()[["number", "text (é)"]])
    assert loaded["s"][0, 0] == "a😀"


def test_missing_integers_become_nan(round_trip):
    loaded = round_trip(pd.DataFrame({"n": pd.array([1, None], "Int64")}))
    assert_same(loaded["n"], [1.0, np.nan])


@pytest.mark.parametrize(
    "value", [pd.DataFrame([[1, 2]], columns=["a", "a"]), pd.DataFrame({"a": [1, 2]}, ["r", "r"])]
)
def test_repeated_labels_are_refused(file, value):
    with pytest.raises(ValueError, match=r"cannot save 't'.*distinct"):
        save(file, t=value)


def test_without_the_extra_objects_become_placeholders(file, hide_matio):
    save(file, a=1, p=UNCHANGED["objects"], s={"when": np.datetime64("2020")}, z=2)
    hide_matio()
    with pytest.warns(MatcompatWarning, match="left undecoded.*pip install mat-io") as caught:
        loaded = load(file)
    assert ["'p'" in str(caught[0].message), "'s'" in str(caught[1].message)] == [True, True]
    assert caught[0].filename == __file__
    assert (loaded.a, loaded.z) == (1, 2)
    assert (loaded.p.matlab_class, loaded.p.shape) == ("geometry.Point", (2, 1))
    assert (loaded.s.when.matlab_class, loaded.s.when.shape) == ("datetime", None)
    assert repr(loaded.p).startswith("<undecoded 2×1 geometry.Point: it needs matcompat's 'mat'")
    with pytest.raises(ValueError, match=r"cannot save 'p'\. It was never decoded"):
        save(file, loaded)


def test_without_the_extra_the_error_names_it(file, hide_matio):
    save(file, "-v7.3", x=1)
    hide_matio()
    for call in (
        lambda: load(file),
        lambda: save(file, "-v7.3", x=1),
        lambda: save(file, x=np.datetime64("2020")),
        lambda: save(file, x=frame()),
    ):
        with pytest.raises(ImportError, match="pip install mat-io"):
            call()
