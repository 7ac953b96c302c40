"""Strings, times, tables and other classdef objects."""

import datetime
import pickle
import zoneinfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matcompat
from matcompat import FileFormatError, MatcompatWarning, Struct, load, save
from matcompat._files.mat import values
from matcompat._files.mat.objects import from_objects
from matcompat._files.mat.objects.tables import frame_of_variables, table_of_frame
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
    "internal names": Object.of_class(
        "Options",
        {"Store.Set": Struct({"a.b": 1}), "n": values.InlineInteger(-1)},
    ),
    "members of other classes": ObjectArray.of_class(
        "Shape", cell([point(1), Object.of_class("Disc", {"r": ONE})], (1, 2))
    ),
    "dynamic property": Object.of_class("Bag", {"a": ONE, "__dynamic_property__1": point(3)}),
}


@pytest.mark.parametrize("name", UNCHANGED)
def test_unchanged(file, version, name):
    value = UNCHANGED[name]
    variables = Struct(a=value, b=Object.of_class("Box", {"inside": Struct(value=value)}))
    save(file, version, variables)
    assert_equal(load(file), variables)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda inner: ObjectArray.of_class(
            "Node", cell([Object.of_class("Node", {"a": inner})], (1, 1))
        ),
        lambda inner: [{"a": inner}],
        lambda inner: ["a", inner],
    ],
    ids=["objects", "structs", "cells"],
)
def test_deep_nesting_is_refused_before_the_stack_ends(file, wrap):
    value = "end"
    for _ in range(300):
        value = wrap(value)
    with pytest.raises(ValueError, match="Nesting stops at 200"):
        save(file, x=value)


def test_a_placeholder_among_objects_is_refused_by_its_place(file):
    members = cell([point(1), values.Undecoded("java.io.File", None, "why")], (1, 2))
    box = Object.of_class("Box", {"inside": ObjectArray.of_class("Shape", members)})
    with pytest.raises(ValueError, match=r"'x\.inside'. It was never decoded"):
        save(file, x=box)


@pytest.mark.parametrize("name", ["", "_hidden", "a\0b"])
def test_names_that_no_property_can_have(file, name):
    with pytest.raises(ValueError, match="cannot name a property"):
        save(file, x=Object.of_class("Box", {name: ONE}))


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
        (datetime.timedelta(hours=2), np.timedelta64(7200 * 10**9, "ns")),
        (np.timedelta64(1, "Y"), np.array(31_556_952 * 10**9, "m8[ns]")),
        (np.datetime64("2020-03"), np.datetime64("2020-03-01", "ns")),
        (pd.NaT, np.datetime64("NaT", "ns")),
        (np.ma.array(np.array([1, 2], "M8[ns]"), mask=[0, 1]), np.array([[1, "NaT"]], "M8[ns]")),
    ],
)
def test_other_times(round_trip, value, expected):
    assert_equal(round_trip(value), expected)


@pytest.fixture
def stored(file, monkeypatch):
    """A function that saves a value, and gives the objects in the file as they are stored."""

    def run(value, *options):
        save(file, *options, x=value)
        with monkeypatch.context() as patch:
            patch.setattr(from_objects, "_CONVERTERS", {})
            return load(file).x

    return run


def times_object(matlab_class, number, **properties):
    name = "data" if matlab_class == "datetime" else "millis"
    return Object.of_class(matlab_class, {name: number, **properties})


def table_object(**variables):
    """A table of two rows, with its variables as given."""
    table = table_of_frame(pd.DataFrame(0.0, range(2), list(variables)))
    table.data = cell(list(variables.values()), (1, len(variables)))
    return table


ZONES = {
    "Asia/Tokyo": zoneinfo.ZoneInfo("Asia/Tokyo"),
    "+08:00": datetime.timezone(datetime.timedelta(hours=8), "CST"),
    "-03:30": datetime.timezone(datetime.timedelta(hours=-3.5)),
    "UTC": datetime.UTC,
}


@pytest.mark.filterwarnings("ignore:.*are given in UTC")
@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize(
    "wrap",
    [lambda t: t, pd.Timestamp, lambda t: pd.Series([t, t])],
    ids=["Python", "pandas", "row"],
)
def test_a_time_zone_is_saved_and_survives(round_trip, stored, wrap, zone):
    moment = wrap(datetime.datetime(1970, 1, 2, tzinfo=datetime.UTC).astimezone(ZONES[zone]))
    loaded = round_trip(moment)
    assert np.all(loaded == np.datetime64("1970-01-02"))
    for value in moment, loaded, pickle.loads(pickle.dumps(loaded)):
        assert stored(value).tz == zone
        assert np.all(stored(value).data == 86_400_000)


@pytest.mark.parametrize("zone", ZONES)
def test_a_table_keeps_its_zones_without_a_warning(round_trip, version, zone):
    moments = pd.date_range("2020-03-07", periods=3, tz=ZONES[zone], unit="ns")
    value = pd.DataFrame({"t_1": moments, "t_2": moments[::-1]}, moments.rename("Time"))
    value.attrs = {"VariableColumns": {"t": ["t_1", "t_2"]}}
    loaded = round_trip(value, version)
    pd.testing.assert_frame_equal(loaded, value, check_freq=False)
    assert loaded.attrs == value.attrs


def test_times_beside_a_table_still_warn(round_trip):
    moment = pd.Timestamp("2020-01-02T09:00", tz="Asia/Tokyo")
    with pytest.warns(MatcompatWarning, match="Asia/Tokyo are given in UTC"):
        round_trip({"moment": moment, "table": pd.DataFrame({"t": [moment]})})


def test_a_zone_without_a_name_keeps_the_moment(stored):
    class Summer(datetime.tzinfo):
        def utcoffset(self, moment):
            return moment and datetime.timedelta(hours=1)

    with pytest.warns(MatcompatWarning, match="saved in UTC"):
        saved = stored(datetime.datetime(1970, 1, 1, 1, tzinfo=Summer()))
    assert (saved.tz, saved.data) == ("UTC", 0)


def test_a_table_with_an_unknown_zone_stays_an_object(round_trip):
    times = times_object("datetime", np.zeros((2, 1)), fmt="", tz="Mars/Tharsis")
    with pytest.warns(MatcompatWarning, match="Mars/Tharsis"):
        assert round_trip(table_object(t=times)).matlab_class == "table"


def formatted(number):
    parts = Struct(months=number, days=number, millis=number)
    return {
        "a": times_object("datetime", number, fmt="yyyy-MM-dd", tz=""),
        "b": times_object("duration", number, fmt="hh:mm:ss.SSS"),
        "c": times_object("duration", number, fmt="d"),
        "d": Object.of_class("calendarDuration", {"components": parts, "fmt": "yqmdt"}),
    }


@pytest.mark.parametrize("number", [ONE, np.ones((2, 3)), np.ones((0, 0))], ids=np.shape)
def test_display_formats_survive(round_trip, stored, version, number):
    value = Struct(formatted(number))
    assert_equal(stored(round_trip(value, version), version), value)


def test_display_formats_survive_in_tables(round_trip, stored):
    variables = formatted(np.ones((2, 1)))
    loaded = round_trip(table_object(**variables))
    assert loaded.attrs["VariableFormats"] == {name: v.fmt for name, v in variables.items()}
    assert_equal(stored(loaded).data, cell(list(variables.values()), (1, 4)))
    # A date's format would make MATLAB refuse a duration.
    assert stored(loaded.assign(a=loaded.b)).data[0, 0].fmt == "s"


def test_the_format_of_row_times_survives(round_trip, stored):
    timetable = table_of_frame(pd.DataFrame({"v": [1.0]}, pd.to_timedelta([1], "s")))
    timetable.any["rowTimes"] = times_object("duration", ONE, fmt="mm:ss")
    assert stored(round_trip(timetable)).any.rowTimes.fmt == "mm:ss"


def regular_timetable(start, zone, months=0, days=0):
    timetable = table_of_frame(pd.DataFrame({"v": np.ones(3)}, pd.to_timedelta([1, 2, 3], "s")))
    step = Struct(components=Struct(months=months, days=days, millis=0), fmt="ymdt")
    timetable.any["rowTimes"] = Struct(
        origin=pd.Timestamp(start, tz=zone),
        specifiedAsRate=False,
        stepSize=Object.of_class("calendarDuration", vars(step)),
        sampleRate=np.nan,
    )
    return timetable


def test_calendar_steps_follow_the_calendar_and_the_clock(round_trip):
    ends = round_trip(regular_timetable("2020-01-31T06:00", None, months=1)).index
    assert list(ends.strftime("%m-%d %H")) == ["01-31 06", "02-29 06", "03-31 06"]
    noons = round_trip(regular_timetable("2020-03-07T12:00", "America/New_York", days=1)).index
    assert list(noons.strftime("%d %H%z")) == ["07 12-0500", "08 12-0400", "09 12-0400"]


def test_the_longest_timedelta(stored):
    assert stored(datetime.timedelta.max).millis == 86_400_000 * 10**9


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


def test_custom_properties_survive_and_follow_their_variables(round_trip, stored, version):
    table = table_object(a=np.ones((2, 1)), b=np.ones((2, 1)))
    of_table = Struct(Source="lab", Limits=np.array([[0.0, 9]]))
    of_variables = Struct(
        Digits=np.array([[3.0, 5]]),
        Sensor=np.array([["x1", "x2"]], STRING),
        Note=cell(["p", ONE], (1, 2)),
        Unset=np.empty((0, 0)),
    )
    table.props |= {"CustomProps": of_table, "VariableCustomProps": of_variables}
    loaded = round_trip(table, version)
    assert loaded.attrs["CustomProperties"]["Digits"].to_dict() == {"a": 3, "b": 5}
    assert_equal(stored(loaded, version).props, stored(table, version).props)
    changed = pd.concat([loaded, loaded])[["b", "a"]].assign(c=1).reset_index(drop=True)
    assert_same(stored(changed).props.VariableCustomProps.Digits, [[5, 3, np.nan]])
    assert stored(pickle.loads(pickle.dumps(loaded))).props.CustomProps.Source == "lab"


def test_a_timetable_keeps_custom_properties_and_events(round_trip, stored):
    timetable = table_of_frame(pd.DataFrame({"v": [1.0]}, pd.to_timedelta([1], "s")))
    events = Object.of_class("eventtable", {"any": Struct(data=np.ones((2, 2)))})
    timetable.any |= {"timeEvents": events, "CustomProps": {"Site": "north"}}
    saved = stored(round_trip(timetable)).any
    assert_equal(saved.timeEvents, events)
    assert saved.CustomProps.Site == saved.arrayProps.TableCustomProperties.Site == "north"


@pytest.mark.parametrize(
    ("columns", "index", "expected"),
    [
        (["Row"], None, ["Row_1", "Variables"]),
        (["Row", "Row_1", "Variables"], ["r"], ["Row_2", "Variables_1"]),
        (["id"], pd.Index(["r"], name="id"), ["id_1", "Variables"]),
        (["a"], pd.Index(["r"], name="id"), ["id", "Variables"]),
        (["a"], pd.Index(["r"], name="Properties"), ["Properties_1", "Variables"]),
        (["Time"], pd.to_timedelta([1], "s"), ["Time_1", "Variables"]),
        (["t"], pd.to_timedelta([1], "s").rename("t"), ["t_1", "Variables"]),
    ],
)
def test_no_dimension_has_the_name_of_a_variable(round_trip, stored, columns, index, expected):
    value = pd.DataFrame(np.ones((1, len(columns))), index, columns)
    for table in stored(value), stored(round_trip(value)):
        names = table.any.dimNames if "any" in table else table.props.DimensionNames
        assert names.tolist() == [expected]
    assert list(round_trip(value)) == columns


def test_a_table_from_variables_is_the_table_that_loads(round_trip):
    variables = [np.array([1.0, 2]), np.array(["p", ""], object)]
    value = frame_of_variables(["Row", "b"], variables, 2, descriptions=["Row", "b?"])
    assert value.attrs == {
        "DimensionNames": ["Row_1", "Variables"],
        "VariableDescriptions": {"Row": "Row", "b": "b?"},
    }
    assert_equal(round_trip(value), value)


@pytest.mark.parametrize("name", ["Properties", "RowNames", "VariableNames", ":", "n" * 2049])
def test_names_that_no_variable_may_have(file, name):
    with pytest.raises(ValueError, match=r"cannot save 't'.*Rename"):
        save(file, t=pd.DataFrame({name: [1]}))


def test_a_keyword_is_stored_as_a_name_that_old_releases_refuse(round_trip, stored):
    value = pd.DataFrame({"end": [1.0]})
    table = stored(value)
    assert (table.varnames[0, 0], table.props.VariableNamesOriginal[0, 0]) == ("Var1", "end")
    assert list(round_trip(value)) == ["end"]


def test_outer_blanks_of_categories_and_row_names_are_dropped(round_trip):
    with pytest.warns(MatcompatWarning, match="categories have no outer blanks.*' dry'"):
        assert list(round_trip(pd.Categorical([" dry", "a b"])).ravel()) == ["dry", "a b"]
    with pytest.warns(MatcompatWarning, match="row names have no outer blanks"):
        assert list(round_trip(pd.DataFrame({"a": [1]}, ["r "])).index) == ["r"]


@pytest.mark.parametrize("labels", [["a", "a "], [" "], ["<undefined>"], [1, "1"]])
def test_categories_that_matlab_cannot_have(file, labels):
    with pytest.raises(ValueError, match=r"cannot save 'c'.*categories are distinct"):
        save(file, c=pd.Categorical(labels))


@pytest.mark.parametrize("empty", [np.empty((0, 0)), cell([], (0, 0)), ""], ids=repr)
def test_a_table_of_no_rows_whose_variables_have_no_columns(round_trip, empty):
    table = table_object(a=np.empty((0, 0)), b=empty)
    table.nrows, table.props = 0, {}
    loaded = round_trip(table)
    assert (list(loaded), len(loaded)) == (["a", "b"], 0)
    assert list(round_trip(loaded).dtypes) == list(loaded.dtypes)


def test_objects_in_a_table_keep_their_classes(round_trip, stored):
    shapes = UNCHANGED["members of other classes"].T
    assert_equal(stored(round_trip(table_object(s=shapes))).data[0, 0], shapes)
    table = table_object(c=colours())
    table.nrows = 1
    assert_equal(stored(round_trip(table)).data[0, 0], colours())


def changed(value, **properties):
    return Object.of_class(value.matlab_class, vars(value) | properties)


TABLE = table_object(a=np.ones((2, 1)))
CONTRADICTIONS = {
    "rows": changed(TABLE, nrows=3),
    "names": changed(TABLE, varnames=cell(["a", "b"], (1, 2))),
    "row names": changed(TABLE, rownames=cell(["r"], (1, 1))),
    "units": changed(TABLE, props={"VariableUnits": cell(["m", "s"], (1, 2))}),
    "text": Object.of_class("string", {"any": np.array([[1, 2, 1, 1, 5, 65]], np.uint64)}),
    "strings": Object.of_class("string", {"any": np.array([[1, 2, 2**40, 2**40]], np.uint64)}),
    "codes": Object.of_class(
        "categorical", {"categoryNames": ["a"], "codes": np.uint8(2), "isOrdinal": False}
    ),
    "calendar": Object.of_class(
        "calendarDuration", {"components": {"months": [1, 2], "days": [[1], [2]], "millis": 0}}
    ),
    "map": Object.of_class(
        "containers.Map", {"serialization": {"keys": ["a", "b"], "values": ["c"]}}
    ),
}


@pytest.mark.parametrize("name", CONTRADICTIONS)
def test_an_object_that_contradicts_itself_is_damage(round_trip, version, name):
    with pytest.raises(FileFormatError, match="damaged"):
        round_trip(CONTRADICTIONS[name], version)


def timetable_without_variables(rows):
    timetable = table_of_frame(pd.DataFrame(index=pd.to_timedelta([1], "s")))
    start = np.timedelta64(0, "s")
    row_times = {"origin": start, "stepSize": start, "specifiedAsRate": True, "sampleRate": 1}
    return changed(timetable, any=timetable["any"] | {"numRows": rows, "rowTimes": row_times})


def zoned_table(zone):
    times = Object.of_class("datetime", {"data": [[0], [1]], "tz": zone})
    return changed(TABLE, data=cell([times], (1, 1)))


@pytest.mark.filterwarnings("ignore:.*are given in UTC")
@pytest.mark.parametrize(
    "table",
    [
        changed(TABLE, nrows=0, data=cell([np.empty((0, 2**30))], (1, 1))),
        changed(TABLE, data=cell([np.empty((2**30, 0), "U1")], (1, 1))),
        timetable_without_variables(2**50),
        zoned_table("America"),
        zoned_table("a" * 300),
    ],
    ids=["empty columns", "empty rows", "row times", "a folder of zones", "a long zone"],
)
def test_a_table_that_no_frame_can_hold_keeps_its_properties(round_trip, table):
    with pytest.warns(MatcompatWarning, match="stored properties"):
        assert round_trip(table).matlab_class == table.matlab_class


def test_an_unfamiliar_layout_is_not_damage(round_trip):
    table = Object.of_class("table", {"columns": ONE})
    with pytest.warns(MatcompatWarning, match="stored properties"):
        assert_equal(round_trip(table), table)


@given(texts=st.lists(st.text() | st.just(np.nan), max_size=6), rows=st.sampled_from([1, 2]))
def test_any_strings_come_back(round_trip, texts, rows):
    strings = np.array([texts] * rows, STRING)
    assert_equal(round_trip(strings), strings)


def test_the_types_of_loaded_values_are_public():
    loaded = [*UNCHANGED.values(), values.EmptyRow(), values.Undecoded("java", None, "why")]
    loaded += [
        values.TableProperties(),
        values.FunctionHandle(),
        values.struct_value("", "", [], (0, 0)),
    ]
    assert b"matcompat._" not in pickle.dumps(loaded)
    for name, kind in vars(values).items():
        if isinstance(kind, type) and kind.__module__.startswith("matcompat"):
            assert getattr(matcompat, name) is kind
            assert kind.__module__ == "matcompat"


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
    hide_matio()
    for call in (
        lambda: save(file, x=np.datetime64("2020")),
        lambda: save(file, x=frame()),
    ):
        with pytest.raises(ImportError, match="pip install mat-io"):
            call()
