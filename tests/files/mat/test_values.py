"""What each kind of Python value becomes in a file, and what comes back."""

import copy
import pickle
from collections import namedtuple
from pathlib import PurePosixPath

import dask.array
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from matcompat import MatcompatWarning, Struct, load, save
from matcompat._files.mat.values import EmptyRow, StructArray, cell
from tests.files.mat.compare import assert_equal
from tests.support import assert_same

ONE, TWO, NAN = np.float64(1), np.float64(2), np.nan
EMPTY = np.empty((0, 0))
DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]


def row(*items):
    return cell(items, (1, len(items)))


def chars(*rows):
    return np.array([list(text) for text in rows])


def structs(*elements, matlab_class="struct"):
    return StructArray.of_class(
        matlab_class, row(*(Struct.of_class(matlab_class, fields) for fields in elements))
    )


class Settings(Struct):
    __slots__ = ()


CONVERSIONS = {
    "int": (4, np.float64(4)),
    "int of 64 bits": (2**63, np.float64(2**63)),
    "int beyond 64 bits": (10**30, np.float64(1e30)),
    "bool": (False, np.False_),
    "complex": (1 + 2j, np.complex128(1 + 2j)),
    "None": (None, EMPTY),
    "empty list": ([], EMPTY),
    "list": ([1, 2.5], np.array([[1, 2.5]])),
    "range": (range(2), np.array([[0.0, 1.0]])),
    "nested list": ([[1, 2, 3], (4, 5, 6)], np.array([[1.0, 2, 3], [4, 5, 6]])),
    "list of bools": ([True, False], np.array([[True, False]])),
    "list of int8": ([np.int8(1), np.int8(2)], np.array([[1, 2]], np.int8)),
    "list of rows": ([np.ones(2), np.zeros(2)], np.array([[1.0, 1], [0, 0]])),
    "ragged list": ([[1, 2], [1]], row(np.array([[1.0, 2.0]]), ONE)),
    "list of text": (["a", "bcd"], row("a", "bcd")),
    "mixed list": ([1, "a"], row(ONE, "a")),
    "mixed rows": ([[1, "a"], [2, "b"]], cell([ONE, TWO, "a", "b"], (2, 2))),
    "list of dicts": ([{"a": 1}, {"a": 2}], structs({"a": ONE}, {"a": TWO})),
    "unlike dicts": ([{"a": 1}, {"b": 2}], row(Struct(a=1), Struct(b=2))),
    "nested dict": ({"q": {"r": 2.5}}, Struct(q=Struct(r=np.float64(2.5)))),
    "Struct subclass": (Settings(ymin=-1), Struct(ymin=-1)),
    "named tuple": (namedtuple("Point", "x y")(1, 2), Struct(x=1, y=2)),
    "named tuples": ([namedtuple("P", "x")(1)] * 2, row(Struct(x=1), Struct(x=1))),
    "ranges": ([range(2), range(2)], np.array([[0.0, 1], [0, 1]])),
    "sparse dict": (scipy.sparse.dok_array([[0, 3.0]]), scipy.sparse.csc_array([[0, 3.0]])),
    "records": (np.array([(1,), (2,)], [("a", float)]), structs({"a": ONE}, {"a": TWO})),
    "path": (PurePosixPath("a/b"), "a/b"),
    "1-D": (np.arange(3.0), np.array([[0.0, 1, 2]])),
    "empty 1-D": (np.ones(0), np.ones((1, 0))),
    "trailing ones": (np.ones((2, 3, 1)), np.ones((2, 3))),
    "half": (np.float16(0.5), np.float32(0.5)),
    "long double": (np.longdouble(2), TWO),
    "swapped": (np.array([[1, 2]], ">i4"), np.array([[1, 2]], np.int32)),
    "masked": (np.ma.array([1, 2], mask=[0, 1]), np.array([[1, NAN]])),
    "masked single": (np.ma.array([1, 2], "f4", mask=[1, 0]), np.array([[NAN, 2]], "f4")),
    "matrix": (np.ones((2, 1)).view(np.matrix), np.ones((2, 1))),
    "Dask": (dask.array.ones((3, 2), chunks=2), np.ones((3, 2))),
    "Series": (pd.Series([1.0, 2.0]), np.array([[1.0, 2.0]])),
    "nullable Series": (pd.Series([1, None], dtype="Int64"), np.array([[1, NAN]])),
    "text Series": (pd.Series(["a", "b"]), row("a", "b")),
    "array of text": (np.array(["ab", "c"]), chars("ab", "c ")),
    "array of bytes": (np.array([b"ab", b"c"]), chars("ab", "c ")),
    "grid of text": (np.array([["ab", "c"]]), row("ab", "c")),
    "int sparse": (scipy.sparse.coo_matrix([[0, 3]]), scipy.sparse.csc_array([[0, 3.0]])),
}

UNCHANGED = {
    "column": np.ones((3, 1)),
    "empty": np.empty((0, 3), np.int8),
    "empty logical": np.empty((0, 0), bool),
    "no text": "",
    "empty row of text": EmptyRow(),
    "no rows of text": np.empty((0, 3), "U1"),
    "awkward text": "\ufeff a\0\ud800 \0",
    "any script": "été 温度 a😀b",
    "char matrix": chars("é\0", "温 "),
    "N-D char": np.full((2, 3, 2), "x"),
    "cell of one": row(ONE),
    "cell of structs": row(Struct(a=1), Struct(a=2)),
    "empty cell": np.empty((0, 2), object),
    "no fields": Struct(),
    "array of no fields": structs({}, {}),
    "empty struct": StructArray.of_class("struct", np.empty((0, 1), object), ("b", "a")),
    "field order": Struct({"z": 1, "end": 2, "values": 3, "keys": 4, "f" * 63: 5}),
    "old-style object": Struct.of_class("network", {"b": Struct(), "a": ONE}),
    "old-style objects": structs({"a": ONE}, {"a": TWO}, matlab_class="polynom"),
    "function handle's kin": Struct(function_handle="sin"),
    "logical sparse": scipy.sparse.csc_array([[True, False]]),
    "empty logical sparse": scipy.sparse.csc_array((2, 2), dtype=bool),
    "complex sparse": scipy.sparse.csc_array([[0, 1j, complex(2, np.inf)]]),
}


@pytest.mark.parametrize("name", CONVERSIONS)
def test_conversion(round_trip, name):
    value, expected = CONVERSIONS[name]
    assert_equal(round_trip(value), expected)


@pytest.mark.parametrize("name", UNCHANGED)
def test_unchanged(round_trip, version, name):
    value = UNCHANGED[name]
    assert_equal(round_trip(value, version), value)
    assert_equal(round_trip({"inner": row(value)}, version), Struct(inner=row(value)))


SHAPES = npst.array_shapes(min_dims=2, max_dims=4, min_side=0, max_side=3).filter(
    lambda shape: shape != (1, 1) and (len(shape) == 2 or shape[-1] != 1)
)
NAMES = st.from_regex(r"[A-Za-z][A-Za-z0-9_]{0,8}", fullmatch=True)
VALUES = st.recursive(
    # An empty array is never complex in v7.3.
    npst.arrays(st.sampled_from(DTYPES), SHAPES).map(lambda x: x if x.size else x.real)
    | st.text()
    | st.floats().map(np.float64),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: row(*items))
        | st.dictionaries(NAMES, inner, max_size=3).map(Struct)
    ),
    max_leaves=6,
)


@given(value=VALUES)
def test_any_value_comes_back(round_trip, version, value):
    assert_equal(round_trip(value, version), value)


@pytest.mark.parametrize("order", ["C", "F", "strided"])
@pytest.mark.parametrize("shape", [(200_000, 3), (3, 200_000), (90, 80, 70)])
def test_arrays_of_many_blocks(file, order, shape):
    array = np.random.default_rng(0).normal(size=shape)
    array[len(array) // 2 :] = array[len(array) // 2 :].round(1)
    array = array[::-1] if order == "strided" else np.asarray(array, order=order)
    save(file, x=array, z=array[..., :2] * 1j)
    assert_same(scipy.io.loadmat(file)["x"], array)
    loaded = load(file)
    assert_same(loaded.x, array)
    assert_same(loaded.z, array[..., :2] * 1j)
    assert loaded.x.flags.writeable


@pytest.mark.parametrize("kind", ["noise", "walk", "mixed", "small integers", "repeated columns"])
def test_files_are_nearly_as_small_as_scipys(file, tmp_path, kind):
    random = np.random.default_rng(0)
    noise = random.normal(size=(2000, 300))
    array = {
        "noise": noise,
        "walk": (noise.cumsum(axis=0) / 20).round(2),
        "mixed": np.where(np.arange(300) % 65 < 5, noise, noise.round(2)),
        "small integers": (np.tile(noise, 4) * 300).astype(np.int16),
        "repeated columns": np.repeat(noise[:, :1], 300, axis=1),
    }[kind]
    save(file, x=array)
    scipy.io.savemat(tmp_path / "scipy.mat", {"x": array}, do_compression=True)
    assert file.stat().st_size <= 1.2 * (tmp_path / "scipy.mat").stat().st_size
    assert_same(scipy.io.loadmat(file)["x"], array)


@pytest.mark.parametrize("option", ["-v6", "-v7", "-nocompression"])
def test_octave_reads_what_we_write(file, octave, hide_matio, option):
    hide_matio()
    sparse = scipy.sparse.csr_array([[0, 3]])
    texts = ["café", "温度", "a😀b", "été ok"]
    save(file, option, n=4, t=texts, sp=sparse, s=[{"a": True}, {"a": np.complex64(1j)}])
    printed = octave(
        "load f.mat; printf('%g|%s|%s|%s|%s|%g|%s|%s|%s', 1/n, t{:}, full(sp(2)),"
        "class(s(1).a), class(s(2).a), mat2str(size(s)))"
    )
    assert printed == "0.25|café|温度|a😀b|été ok|3|logical|single|[1 2]"


@pytest.mark.parametrize("option", ["-v6", "-v7"])
def test_we_read_what_octave_writes(file, octave, option):
    octave(
        "t = false; text = 'été 温度'; rows = ['ét'; 'abc']; s = struct('a', {1, int8(2)});"
        f"c = {{[]}}; sp = sparse([0 2]); save {option} f.mat t text rows s c sp"
    )
    expected = Struct(
        t=np.False_,
        text="été 温度",
        rows=chars("ét ", "abc"),
        s=structs({"a": ONE}, {"a": np.int8(2)}),
        c=row(EMPTY),
        sp=scipy.sparse.csc_array([[0, 2.0]]),
    )
    assert_equal(load(file), expected)


def test_we_read_the_text_that_scipy_writes(file):
    scipy.io.savemat(file, {"a": "été ok", "b": "a😀b", "c": np.array(["é", "温"])})
    assert_equal(load(file), Struct(a="été ok", b="a😀b", c=chars("é", "温")))


@pytest.mark.parametrize("options", [{}, {"struct_as_record": False}])
def test_what_loadmat_returns_can_be_saved(file, round_trip, options):
    save(file, s={"a": "text", "b": [1, 2]})
    saved = round_trip(scipy.io.loadmat(file, **options)["s"])
    assert_equal(saved[0, 0] if options else saved, Struct(a="text", b=np.array([[1.0, 2.0]])))


def test_v4(file, octave):
    variables = Struct(
        x=np.array([[1, complex(2, np.inf)], [3, 4]]),
        n=3,
        t="café",
        rows=chars("ab", "cd"),
        none="",
        sp=scipy.sparse.csc_array([[0, 2.0], [0, 0]]),
    )
    save(file, "-v4", variables)
    assert scipy.io.matlab.matfile_version(file) == (0, 0)
    assert_equal(load(file), variables)
    assert (
        octave("load f.mat; printf('%s %g', rows(1, :), real(x(2, 1))); save -v4 g.mat rows n")
        == "ab 3"
    )
    assert_equal(load(file.with_name("g.mat")), Struct(rows=variables.rows, n=3))


def test_v4_holds_only_doubles(file):
    scipy.io.savemat(file, {"x": np.array([[200, 2]], np.uint8)}, format="4")
    assert_same(load(file).x, [[200.0, 2.0]])


def test_struct_arrays_are_indexed_as_in_matlab(round_trip):
    s = round_trip([{"name": "a"}, {"name": "b"}])
    assert s[0, 1].name == "b"
    s[0, 1].name = "c"
    assert_equal(round_trip(s[:, ::-1]), structs({"name": "c"}, {"name": "a"}))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_loaded_values_can_be_copied(duplicate):
    assert_equal(duplicate(UNCHANGED), UNCHANGED)


def test_inputs_are_not_modified(file):
    unsorted = scipy.sparse.csc_array(([1.0, 0.0, 2.0], [2, 1, 0], [0, 3]), shape=(3, 1))
    save(file, x=unsorted)
    assert unsorted.indices.tolist() == [2, 1, 0]
    assert_same(load(file).x.toarray(), [[2.0], [0.0], [1.0]])


def test_many_fields(round_trip, version):
    value = Struct({f"field{'_' * 40}{number}": number for number in range(100, 0, -1)})
    assert_equal(round_trip(value, version), value)


def test_names_that_only_recent_releases_allow(file, version):
    name = "n" * 2048
    with pytest.warns(MatcompatWarning, match="older MATLAB releases allow only 63"):
        save(file, version, {name: {name: 1}})
    assert load(file)[name][name] == 1
