"""What MATLAB and other programs put in v6 and v7 files, and ours never hold."""

from io import BytesIO

import numpy as np
import pytest
import scipy.sparse

from matcompat import MatcompatWarning, Struct, load, save
from matcompat._files.mat.values import cell
from tests.files.mat.compare import assert_equal
from tests.files.mat.elements import (
    CELL,
    CHAR,
    COMPLEX,
    DOUBLE,
    LOGICAL,
    SPARSE,
    STRUCT,
    compressed,
    element,
    fields,
    mat_file,
    matrix,
    numbers,
    scalar,
)
from tests.support import ROOT

ODD_FILES = ROOT / "fixtures" / "odd-files"
ONE = np.float64(1)
INDICES = numbers([1, 0, 0], "i4"), numbers([0, 0, 1], "i4")

CASES = {
    "doubles stored as bytes": (
        matrix(DOUBLE, (1, 2), numbers([1, 200], "u1")),
        np.array([[1.0, 200]]),
    ),
    "a double stored as int16": (matrix(DOUBLE, (1, 1), numbers([-300], "i2")), ONE * -300),
    "many doubles stored as bytes": (
        matrix(DOUBLE, (600, 500), numbers(np.arange(300_000) % 251, "u1")),
        (np.arange(300_000.0) % 251).reshape(500, 600).T,
    ),
    "complex stored as two types": (
        matrix(DOUBLE | COMPLEX, (1, 1), numbers([2**24 + 1], "i4"), numbers([-3], "i1")),
        np.complex128(2**24 + 1 - 3j),
    ),
    "logical stored as doubles": (
        matrix(DOUBLE | LOGICAL, (1, 2), numbers([2, 0])),
        np.array([[True, False]]),
    ),
    "trailing ones": (matrix(DOUBLE, (2, 1, 1), numbers([1, 2])), np.array([[1.0], [2]])),
    "no bytes": (element(14, b""), np.empty((0, 0))),
    "a blank without bytes": (matrix(CHAR, (1, 1), numbers([], "u2")), " "),
    "UTF-32": (matrix(CHAR, (1, 1), element(18, "😀".encode("utf-32-le"))), "😀"),
    "a wrong size around sound content": (matrix(DOUBLE, (1, 1), numbers([1]), size=999), ONE),
    "sparse with spare room": (
        matrix(SPARSE, (2, 2), *INDICES, numbers([5, 0, 0])),
        scipy.sparse.csc_array([[0, 0], [0, 5.0]]),
    ),
    "logical sparse whose bytes are called doubles": (
        matrix(SPARSE | LOGICAL, (2, 2), *INDICES, element(9, b"\1")),
        scipy.sparse.csc_array([[False, False], [False, True]]),
    ),
    "sparse without rows or content": (matrix(SPARSE, (0, 3)), scipy.sparse.csc_array((0, 3))),
}


@pytest.mark.parametrize("wrap", [bytes, compressed])
@pytest.mark.parametrize("name", CASES)
def test_stored_forms(name, wrap):
    """The repeats take the path that remembers how a value opens."""
    stored, expected = CASES[name]
    content = mat_file(wrap(matrix(CELL, (1, 4), stored, stored, scalar(1), stored, name="c")))
    assert_equal(load(BytesIO(content)).c, cell([expected, expected, ONE, expected], (1, 4)))


@pytest.mark.parametrize("option", ["-v6", "-v7"])
def test_small_values_across_many_windows(round_trip, option):
    items = [
        [ONE * n, "t" * (n % 9), np.arange(n % 5, dtype="u1")[:, None].repeat(2, 1)]
        for n in range(6000)
    ]
    value = cell([item for row in items for item in row], (3, 6000))
    loaded = round_trip(value, option)
    assert repr(loaded.tolist()[:2]) == repr(value.tolist()[:2])
    assert [item.tobytes() for item in loaded[2]] == [item.tobytes() for item in value[2]]


def test_repeated_field_names_lose_nothing():
    struct = matrix(STRUCT, (1, 1), fields("a", "a", "a_1", "a"), *map(scalar, range(4)), name="s")
    with pytest.warns(MatcompatWarning, match="repeated field 'a' is loaded as 'a_[23]'"):
        loaded = load(BytesIO(mat_file(struct)))
    assert_equal(loaded.s, Struct(a=0, a_2=1, a_1=2, a_3=3))


def test_an_unknown_class_blocks_nothing():
    struct = matrix(
        STRUCT, (1, 1), fields("a", "b"), matrix(99, (2, 3), bytes(24)), scalar(2), name="s"
    )
    with pytest.warns(MatcompatWarning, match="in 's'.*unknown class number 99"):
        loaded = load(BytesIO(mat_file(struct)))
    assert (loaded.s.a.shape, loaded.s.b) == ((2, 3), 2)


def test_flags_stored_as_signed_integers():
    assert_equal(load(ODD_FILES / "signed_flags.mat"), Struct(h=np.array([[1.5, 2.5]], np.float32)))


def test_text_stored_at_half_its_width():
    assert_equal(load(ODD_FILES / "half_width_char.mat"), Struct(t="pump", x=7))


def test_a_real_sparse_matrix_without_content(corpus):
    assert list(load(corpus / "objects/sparse_crash.mat")) == ["G", "DEM"]


def test_append_keeps_the_header_that_tells_how_text_is_encoded(file):
    packed = matrix(CHAR, (1, 3), numbers([ord("t"), ord("h"), 0xC3A9], "u2"), name="t")
    file.write_bytes(mat_file(packed, text="MATLAB 5.0 MAT-file, Platform: GLNXA64"))
    for _ in range(2):
        save(file, "-append", korean="\uc3a9")
        assert_equal(load(file), Struct(t="thé", korean="\uc3a9"))


def test_a_variable_that_another_program_took_out(file):
    save(file, "-v6", a=1, b=2, c=3)
    whole = file.read_bytes()
    size = (len(whole) - 128) // 3
    file.write_bytes(whole[: 128 + size] + whole[128 + 2 * size :])
    assert dict(load(file)) == {"a": 1, "c": 3}
