"""The values behind the files in fixtures/0202759, each as `load` gives it."""

import numpy as np
import pandas as pd
import scipy.sparse

from matcompat import Struct
from matcompat._files.mat import values
from matcompat._files.mat.values import Object, ObjectArray, StructArray, cell
from tests.network.builder import network, port

ONE, TWO = np.float64(1), np.float64(2)
STRING = np.dtypes.StringDType(na_object=np.nan)
CALENDAR = [("months", "m8[M]"), ("days", "m8[D]"), ("millis", "m8[ms]")]

# Three variables in rows, of which the last is constant.
X = np.array([[1.0, 2, 3], [10, 30, 50], [5, 5, 5]])
FITS = {
    "mapminmax": (X,),
    "mapstd": (X,),
    "removeconstantrows": (X,),
    "removerows": (X, [2]),
    "fixunknowns": ([[1, np.nan, 3], [4, 5, 6]],),
    "processpca": ([[3, -3, 0, 0], [0, 0, 1, -1]], 0.2),
}


def row(*numbers):
    return np.array([numbers], float)


def column(*numbers):
    return row(*numbers).T


def min_max_settings(xmin, xmax, gain, xoffset):
    rows, xrange = np.size(xmin), xmax - xmin
    fields = Struct(name="mapminmax", xrows=rows, xmax=xmax, xmin=xmin, xrange=xrange, yrows=rows)
    return Struct(
        fields, ymax=1, ymin=-1, yrange=2, gain=gain, xoffset=xoffset, no_change=np.False_
    )


SETTINGS = {
    "mapminmax": min_max_settings(
        column(1, 10, 5), column(3, 50, 5), column(1, 0.05, 1), column(1, 10, -1)
    ),
    "mapstd": Struct(
        Struct(xmean=column(2, 30, 5), xstd=column(1, 20, 0), xrows=3, yrows=3, ymean=0, ystd=1),
        **Struct(gain=column(1, 0.05, 1), xoffset=column(2, 30, 0), no_change=np.False_),
    ),
    "removeconstantrows": Struct(
        Struct(max_range=0, keep=row(1, 2), remove=row(3), value=row(5), xrows=3, yrows=2),
        **Struct(constants=row(5), no_change=np.False_),
    ),
    "removerows": Struct(
        xrows=3, yrows=2, remove_ind=row(2), keep_ind=row(1, 3), no_change=np.False_
    ),
    "fixunknowns": Struct(
        Struct(xrows=2, yrows=3, unknown=row(1), known=row(2), shift=row(0, 1)),
        **Struct(xmeans=column(2, 5), xknown=row(2), xunknown=row(1), yknown=row(3)),
        **Struct(yunknown=row(1), yflags=row(2), no_change=np.False_),
    ),
    "processpca": Struct(
        Struct(name="processpca", xrows=2, maxfrac=0.2 * ONE, yrows=1, transform=row(1, 0)),
        **Struct(inverseTransform=column(1, 0), no_change=np.False_),
    ),
}


def scaled_network():
    """Inputs span 0 to 10 and targets 100 to 200. The one weight is 0.5, and the bias 0.25."""
    inputs = port(1, [("mapminmax", min_max_settings(ONE * 0, ONE * 10, ONE * 0.2, ONE * 0))])
    targets = min_max_settings(ONE * 100, ONE * 200, ONE * 0.02, ONE * 100)
    outputs = {0: port(1, [("mapminmax", targets)])}
    return network([inputs], {(0, 0): [[0.5]]}, {}, {0: [0.25]}, ["purelin"], outputs)


V4 = Struct(
    number=np.float64(0.1),
    matrix=np.array([[1, np.nan, -0.0], [np.inf, 1e-310, 1 / 3]]),
    complex=np.array([[1 + 2j], [-3j]]),
    empty=np.empty((0, 0)),
    latin="café",
    chars=np.array([list("ab "), list("cde")]),
    sparse=scipy.sparse.csc_array([[0, 2.5], [0, 0], [-1, 0]]),
)

PLAIN = Struct(
    V4,
    integers=Struct(
        {
            name: np.array([[np.iinfo(name).min, np.iinfo(name).max]], name)
            for name in ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
        }
    ),
    single=np.float32([[0.1, 2]]),
    single_complex=np.complex64(0.1 - 1j),
    logical=np.array([[True], [False]]),
    pages=np.arange(24.0).reshape(2, 3, 4),
    # Large enough to be compressed in v7.3 too.
    large=np.arange(1400.0).reshape(70, 20) // 100,
    no_rows=np.empty((0, 3), np.int8),
    text="été 温度 a😀b",
    no_text="",
    empty_row=values.EmptyRow(),
    logical_sparse=scipy.sparse.csc_array([[True, False]]),
    complex_sparse=scipy.sparse.csc_array([[0, 1j]]),
    cells=cell([ONE, "a", cell([TWO], (1, 1)), Struct(n=1)], (2, 2)),
    no_cells=cell([], (0, 2)),
    struct=Struct({"z": 1, "end": Struct(), "keys": "k", "f" * 63: 2}),
    structs=StructArray.of_class("struct", cell([Struct(a=1), Struct(a="b")], (2, 1))),
    no_structs=StructArray.of_class("struct", cell([], (0, 1)), ("b", "a")),
    old_object=Struct.of_class("polynom", {"c": row(1, 0, -2)}),
    old_objects=StructArray.of_class(
        "polynom", cell([Struct.of_class("polynom", {"c": c}) for c in (ONE, TWO)], (1, 2))
    ),
    handle=values.FunctionHandle.of_class(
        "function_handle", {"function_handle": Struct(function="sin", type="simple", file="")}
    ),
)


def point(x):
    return Object.of_class("geometry.Point", {"x": np.float64(x), "label": "温度"})


def container_map():
    result = values.ContainerMap({ONE: "one", TWO: "two"})
    result.key_type, result.value_type = "double", "char"
    return result


def family():
    parent = Object.of_class("Node", {})
    parent.child = Object.of_class("Node", {"parent": parent})
    return parent


OBJECTS = Struct(
    strings=np.array([["a😀", np.nan], ["", "温"]], STRING),
    times=np.array([["2024-02-29T12:00:00.123456789", "NaT"]], "M8[ns]"),
    early_time=np.datetime64("1066-10-14T09:00:00.000001"),
    durations=np.array([[1], [-86_400_000_000_001]], "m8[ns]"),
    calendar=np.array([[(14, 2, 5), (0, 1, 0)]], CALENDAR),
    map=container_map(),
    point=point(1),
    points=ObjectArray.of_class("geometry.Point", cell([point(1), point(2)], (2, 1))),
    family=family(),
    saveobj=Object.of_class("Model", {"layers": ONE * 0, "any": Struct(layers=2)}),
    deleted=values.DeletedHandle.of_class("Timer", {}),
    colours=values.Enumeration.of_class(
        "Colour",
        {
            "ValueNames": cell(["red", "blue"], (2, 1)),
            "Values": cell([Object.of_class("Colour", {}), Object.of_class("Colour", {})], (2, 1)),
            "ValueIndices": np.array([[1, 0, 1]], np.uint32),
            "BuiltinClassName": "",
        },
    ),
    line=Object.of_class(
        "Line", {"Style": values.InlineName("dashed"), "Visible": values.InlineInteger(1)}
    ),
    bag=Object.of_class("Bag", {"a": ONE, "__dynamic_property__1": point(3)}),
)


def pandas_values():
    columns = {
        "xy_1": [1.5, np.nan],
        "xy_2": [3.0, 4.0],
        "small": np.int8([1, 2]),
        "flag": [True, False],
        "text (é)": pd.array(["a", None], "str" if pd.__version__ >= "3" else "string"),
        "kind": pd.Categorical(["low", None], ["low", "high"], ordered=True),
        "when": np.array(["2020-01-01", "NaT"], "M8[ns]"),
        "mixed": np.array(["a", ONE], object),
    }
    table = pd.DataFrame(columns, ["p", "q"])
    table.attrs = {"VariableColumns": {"xy": ["xy_1", "xy_2"]}}
    timetable = pd.DataFrame({"v": [1.0, 2.0]}, pd.Index(np.array([0, 5], "m8[ns]"), name="Since"))
    timetable.attrs = {"VariableUnits": {"v": "m/s"}, "Description": "Speeds", "UserData": TWO}
    kinds = pd.Categorical.from_codes(np.array([[1, -1, 0]]), ["dry", "sweet"])
    return Struct(table=table, timetable=timetable, kinds=kinds)
