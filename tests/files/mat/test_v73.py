"""What MATLAB and other programs put in v7.3 files, and what HDF5 lets a file ask for."""

import os
import sys

import h5py
import numpy as np
import pytest

from matcompat import FileFormatError, MatcompatWarning, Struct, load, save
from tests.files.mat.compare import assert_equal
from tests.support import ROOT, assert_same

MATRIX = np.arange(35.0).reshape(5, 7)


@pytest.fixture
def hdf5(file):
    """A function that opens a v7.3 file, which holds `n`, in h5py."""
    save(file, "-v7.3", n=1)
    return lambda: h5py.File(file, "r+")


def variable(group, name, matlab_class="double", **options):
    dataset = group.create_dataset(name, **options)
    dataset.attrs["MATLAB_class"] = np.bytes_(matlab_class)
    return dataset


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dtype": ">f8"},
        {"dtype": "u1"},
        {"chunks": (3, 2)},
        {"chunks": (3, 2), "compression": "gzip"},
        {"chunks": (3, 2), "compression": "gzip", "shuffle": True, "fletcher32": True},
    ],
    ids=str,
)
def test_every_way_to_store_an_array_loads_and_survives_an_append(file, hdf5, options):
    with hdf5() as content:
        variable(content, "x", data=MATRIX.T, **options).attrs["MATLAB_global"] = np.uint8(1)
    assert_same(load(file).x, MATRIX)
    save(file, "-append", n=2)
    assert_equal(load(file), Struct(n=2, x=MATRIX))
    with hdf5() as content:
        assert content["x"].attrs["MATLAB_global"] == 1


def test_an_array_that_can_grow_holds_zeros_where_nothing_was_assigned(file, hdf5):
    with hdf5() as content:
        variable(content, "x", shape=(4, 4), dtype="f8", chunks=(2, 2), maxshape=(None, None))[
            3, 3
        ] = 1
    assert_same(load(file).x, np.diag([0, 0, 0, 1.0]))


@pytest.mark.parametrize("options", [{}, {"chunks": (2, 2)}])
def test_any_other_array_with_missing_data_is_damaged(file, hdf5, options):
    with hdf5() as content:
        variable(content, "x", shape=(4, 4), dtype="f8", **options)
    with pytest.raises(FileFormatError, match=r"damaged.*'x'"):
        load(file)


def test_an_empty_array_that_gives_a_size_with_elements(file, hdf5):
    with hdf5() as content:
        variable(content, "x", data=np.array([9, 9], "u8")).attrs["MATLAB_empty"] = 1
    with pytest.raises(FileFormatError, match=r"damaged.*'x'"):
        load(file)


def test_no_other_file_is_read(file, hdf5, tmp_path):
    (tmp_path / "other").write_bytes(bytes(8))
    with hdf5() as content:
        variable(content, "x", shape=(1, 1), dtype="f8", external=[(tmp_path / "other", 0, 8)])
    with pytest.raises(FileFormatError, match="names another file"):
        load(file)
    with hdf5() as content:
        content["y"] = h5py.ExternalLink(tmp_path / "other", "/")
    with pytest.raises(FileFormatError, match="has a link"):
        load(file, "y")


@pytest.mark.parametrize("levels", [0, 100], ids=["a circle", "2**100 paths"])
def test_references_that_would_make_endless_work(file, hdf5, levels):
    with hdf5() as content:
        inner = variable(content, "#0", "cell", shape=(1, 1), dtype=h5py.ref_dtype)
        inner[0, 0] = content["n" if levels else "#0"].ref
        for level in range(1, levels):
            inner = variable(
                content, f"#{level}", "cell", data=[[inner.ref] * 2], dtype=h5py.ref_dtype
            )
        content["c"] = inner
    for call in (lambda: load(file), lambda: save(file, "-append", n=2)):
        with pytest.raises(FileFormatError, match=r"damaged|nested deeper"):
            call()


def test_a_listed_field_without_data_is_left_out():
    with pytest.warns(MatcompatWarning, match="in 's'.*'b' has no data"):
        assert_equal(load(ROOT / "fixtures/odd-files/listed_field_absent.mat").s, Struct(a=1))


def test_a_value_without_a_class_blocks_nothing(file, hdf5):
    with hdf5() as content:
        content["plain"] = [1, 2]
    with pytest.warns(MatcompatWarning, match="in 'plain'.*no known class"):
        assert load(file).n == 1


def test_an_object_of_another_type_system_blocks_nothing(file, hdf5):
    save(file, "-append", when=np.datetime64("2020", "ns"))
    with hdf5() as content:
        old = variable(content, "f", "dfilt.df2", data=[[content["n"].ref]], dtype=h5py.ref_dtype)
        old.attrs["MATLAB_object_decode"] = 3
    with pytest.warns(MatcompatWarning, match="in 'f'.*only MATLAB can read it"):
        assert load(file).when == np.datetime64("2020")


def test_we_mark_values_as_matlab_does(file):
    save(file, "-v7.3", c=["text", 1])
    with h5py.File(file) as content:
        assert content["#refs#/a"].attrs["MATLAB_class"] == b"canonical empty"
        stored_type = content["c"].attrs.get_id("MATLAB_class").get_type()
        assert (stored_type.get_strpad(), stored_type.get_size()) == (h5py.h5t.STR_NULLTERM, 4)


@pytest.mark.parametrize("options", [[], ["-nocompression"]])
@pytest.mark.parametrize("shape", [(200_001, 3), (3, 100_001), (91, 83, 71)])
def test_h5py_reads_arrays_of_many_chunks(file, shape, options):
    array = np.random.default_rng(0).normal(size=shape)
    array[len(array) // 2 :] = 0
    save(file, "-v7.3", *options, x=array, z=array[..., :2] * 1j, b=array > 0)
    with h5py.File(file) as content:
        assert_same(content["x"][()].T, array)
    assert_equal(load(file), Struct(b=array > 0, x=array, z=array[..., :2] * 1j))


@pytest.mark.skipif(os.name != "posix", reason="Windows words this error itself")
def test_a_file_that_hdf5_has_locked(file, hdf5):
    with hdf5(), pytest.raises(BlockingIOError, match=r"is locked.*f\.mat"):
        load(file)


def test_plain_data_needs_only_h5py(file, hide_matio, monkeypatch):
    hide_matio()
    save(file, "-v7.3", s={"c": ["text", 1]})
    assert load(file).s.c[0, 0] == "text"
    monkeypatch.setitem(sys.modules, "h5py", None)
    for call in (lambda: load(file), lambda: save(file, "-v7.3", x=1)):
        with pytest.raises(ImportError, match=r"'mat' extra.*pip install h5py"):
            call()
