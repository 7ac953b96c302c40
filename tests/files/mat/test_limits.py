"""Damaged and overstated files, read in a process with little memory and time, and memory use."""

import os
import struct
import subprocess
import sys
import tracemalloc
from io import BytesIO

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from matcompat import FileFormatError, load, save
from tests.files.mat.elements import (
    CELL,
    CHAR,
    DOUBLE,
    SPARSE,
    STRUCT,
    compressed,
    fields,
    mat_file,
    matrix,
    numbers,
    scalar,
)
from tests.support import ROOT

MOST = 2**31 - 1
# Prints how the loading of each file ends. Any other exception, a crash or a hang fails the test.
LOAD_EACH = """
import pathlib, sys, warnings
from matcompat import FileFormatError, MatcompatWarning, load
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
warnings.simplefilter("error", RuntimeWarning)
warnings.simplefilter("ignore", MatcompatWarning)
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    print(path.stem, end=":", flush=True)
    try:
        load(path)
        print("loaded")
    except FileFormatError:
        print("refused")
"""


@pytest.fixture
def outcomes(tmp_path):
    def run(contents):
        for name, content in contents.items():
            (tmp_path / f"{name}.mat").write_bytes(content)
        done = subprocess.run(
            [sys.executable, "-c", LOAD_EACH, tmp_path],
            capture_output=True,
            text=True,
            timeout=120,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        assert done.returncode == 0, done.stdout[-40:] + done.stderr
        return dict(line.split(":") for line in done.stdout.splitlines())

    return run


def saved(*arguments, **variables):
    save(file := BytesIO(), *arguments, **variables)
    return file.getvalue()


def damaged_copies(whole, count, random):
    """Most bytes of a file are zeros or noise, so half of the flips go to the small numbers."""
    content = np.frombuffer(whole, np.uint8)
    small = np.flatnonzero((content > 0) & (content < 32))
    for number in range(count):
        copy = content.copy()
        at = random.choice(small) if number % 2 else random.integers(len(copy))
        if number % 10 == 0:
            copy = copy[:at]
        elif number % 10 < 4:
            size = random.choice([8, 32, 512])
            copy[at - at % size :][:size] = 0
        else:
            copy[at] ^= 1 << random.integers(8)
        yield copy.tobytes()


def test_any_damage_gives_values_or_one_error(outcomes):
    random = np.random.default_rng(0)
    plain = {"x": random.random((3, 4)), "z": [1j, 2], "t": "thé", "sp": scipy.sparse.eye_array(4)}
    nested = plain | {"s": [{"a": True, "c": [1, "a", []]}] * 2, "many": np.arange(3000) % 7}
    objects = {"t": pd.DataFrame({"a": [1.0, 2], "b": ["x", "y"]}), "when": np.datetime64("2020")}
    files = [saved("-v4", plain)]
    for options in (["-v6"], ["-v7"], ["-v7.3"], ["-v7.3", "-nocompression"]):
        files += [saved(*options, nested), saved(*options, objects)]
    found = outcomes(
        {
            f"{kind}_{number}": content
            for kind, whole in enumerate(files)
            for number, content in enumerate(damaged_copies(whole, 100, random))
        }
    )
    assert len(found) == 900
    assert set(found.values()) == {"loaded", "refused"}


def hdf5_declaring(**options):
    file = BytesIO(saved("-v7.3", n=1))
    with h5py.File(file, "r+") as content:
        dataset = content.create_dataset("x", (10**5, 10**5), "f8", **options)
        dataset.attrs["MATLAB_class"] = np.bytes_("double")
    return file.getvalue()


def test_a_file_that_declares_more_than_it_holds(outcomes):
    variables = {
        "numbers": matrix(DOUBLE, (MOST, 1), numbers([1], "u1", size=MOST), name="x"),
        "size": matrix(DOUBLE, (MOST, MOST), numbers([1]), name="x"),
        "empty": matrix(DOUBLE, (0, MOST, MOST, MOST), numbers([]), name="x"),
        "dimensions": matrix(DOUBLE, (1,) * 64 + (0,), numbers([]), name="x"),
        "cell": matrix(CELL, (MOST, MOST // 64), scalar(1), name="x"),
        "structs": matrix(STRUCT, (MOST, 1), fields("a"), scalar(1), name="x"),
        "no fields": matrix(STRUCT, (MOST, 1), fields(), name="x"),
        "blanks": matrix(CHAR, (MOST, 1), numbers([], "u2"), name="x"),
        "sparse": matrix(SPARSE, (0, MOST), name="x"),
        "indices": matrix(SPARSE, (1, 1), numbers([0], "i4", size=2**32 - 4), name="x"),
    }
    contents = {name: mat_file(variable) for name, variable in variables.items()}
    contents |= {f"v7 {name}": mat_file(compressed(each)) for name, each in variables.items()}
    contents |= {
        "v4": struct.pack("<5i2s", 0, MOST, MOST, 0, 2, b"x"),
        "v4 sparse": struct.pack("<5i2s3d", 2, 1, 3, 0, 2, b"x", 1, MOST, 0),
        "hdf5": hdf5_declaring(),
        "hdf5 chunks": hdf5_declaring(chunks=True),
        "hdf5 that can grow": hdf5_declaring(maxshape=(None, None)),
    }
    if sys.platform != "linux":  # Without the cap, such an array of zeros takes no memory.
        del contents["hdf5 that can grow"]
    assert outcomes(contents) == dict.fromkeys(contents, "refused")


def test_damage_that_hdf5_or_scipy_does_not_survive(outcomes):
    ones = bytearray(saved("-v7.3", x=np.ones((500, 500))))
    index = ones.rindex(b"TREE\1")
    ones[index + 64 : index + 576] = bytes(512)
    contents = {
        "spinning heap": (ROOT / "fixtures/odd-files/v73_hang.mat").read_bytes(),
        "list of no kind": saved("-v7.3", s={"a": 1}).replace(b"s\0\0\0\x19\0", b"s\0\0\0\x19\x08"),
        "chunks not in the index": ones,
        "zeroed tag": saved("-v6", x=[1.0, 2, 3])[:-32] + bytes(32),
    }
    assert outcomes(contents) == dict.fromkeys(contents, "refused")


def test_an_overstated_field_name_is_refused_before_hdf5_makes_room_for_it():
    content = bytearray(saved("-v7.3", s={"a": 1}))
    length = content.index(b"MATLAB_fields") + 56
    assert content[length : length + 4] == struct.pack("<I", len("a"))
    content[length + 3] = 0x7F
    with pytest.raises(FileFormatError, match="a size does not match its data"):
        load(BytesIO(content))


@pytest.mark.parametrize("depth", [201, 5000])
def test_nesting_past_the_limit(depth):
    value = scalar(1)
    for _ in range(depth - 1):
        value = matrix(CELL, (1, 1), value)
    file = BytesIO(mat_file(matrix(CELL, (1, 1), value, name="deep"), scalar(2, "b")))
    with pytest.raises(FileFormatError, match="'deep' is nested deeper than 200 levels"):
        load(file)
    assert load(file, "b").b == 2


@pytest.mark.parametrize("dtype", [float, complex, bool])
def test_a_large_array_is_loaded_without_a_second_copy(file, version, dtype):
    array = np.zeros((1000, 32_000 // np.dtype(dtype).itemsize), dtype, order="F")
    save(file, version, s={"x": array})
    tracemalloc.start()
    try:
        loaded = load(file).s.x
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert loaded.nbytes == array.nbytes
    assert peak < 1.5 * array.nbytes
