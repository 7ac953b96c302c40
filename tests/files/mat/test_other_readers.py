"""SciPy, mat-io and libmatio read our files as they read MATLAB's. test_corpus.py asks Octave."""

import ctypes.util
import shutil
import subprocess
import sys
import warnings

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from matcompat import load, save
from matcompat._files.mat.extra import require_matio
from tests.files.mat.compare import assert_equal
from tests.support import corpus_entries

pytestmark = pytest.mark.filterwarnings("ignore:.*are given in UTC")

FILES = [entry["file"] for entry in corpus_entries("classes/manifest.json")]
WITH_OBJECTS = ("datetime", "string", "table", "function_handles")
PLAIN_FILES = [name for name in FILES if not any(word in name for word in WITH_OBJECTS)]
UNREADABLE = {
    ("SciPy", "v7_char_unicode.mat"),
    ("SciPy", "v6_nested_big_endian.mat"),  # In SciPy 1.15.0.
    ("mat-io", "v6_nested_big_endian.mat"),
}
VERSIONS = {"v6": "-v6", "v7": "-v7", "v73": "-v7.3"}


@pytest.fixture
def both(corpus, file):
    """A function that gives the paths of a file of MATLAB's and of ours with its variables."""

    def paths(name):
        original = corpus / "classes" / name
        save(file, load(original), VERSIONS[name.partition("_")[0]])
        return original, file

    return paths


@pytest.fixture
def matdump():
    if shutil.which("matdump") is None:
        pytest.skip("matdump is not installed")

    def run(*arguments):
        done = subprocess.run(["matdump", *arguments], capture_output=True, timeout=60)
        return done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")

    return run


def as_lists(value):
    """What another reader gives, without the types that MATLAB stored its numbers in."""
    if scipy.sparse.issparse(value):
        return "sparse", as_lists(value.toarray())
    if isinstance(value, dict):
        return {name: as_lists(item) for name, item in value.items() if name[0] != "_"}
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.names, as_lists(value.ravel().tolist())
    if isinstance(value, list | tuple):
        return list(map(as_lists, value))
    return "NaN" if value != value else value


@pytest.mark.parametrize("reader", ["SciPy", "mat-io"])
@pytest.mark.parametrize("name", PLAIN_FILES)
def test_python_readers(both, name, reader):
    require_matio("This test")
    read = scipy.io.loadmat if reader == "SciPy" else sys.modules["matio"].load_from_mat
    original, ours = both(name)
    with warnings.catch_warnings(action="ignore"):
        try:
            expected = as_lists(read(original))
        except (NotImplementedError, TypeError, ValueError):
            assert (reader, name) in UNREADABLE or (reader == "SciPy" and "v73" in name)
            return
        found = as_lists(read(ours))
    # MATLAB packs this text in a way that they may garble.
    assert found.keys() == expected.keys()
    assert [key for key in found if found[key] != expected[key]] in ([], ["accented_string"])


@pytest.mark.parametrize("name", [name for name in FILES if name in PLAIN_FILES or "v73" in name])
def test_matdump_prints_ours_as_it_prints_the_original(both, matdump, name):
    original, ours = both(name)
    variables = [variable for variable in load(ours) if variable != "accented_string"]
    assert matdump("-d", ours, *variables) == matdump("-d", original, *variables)


@pytest.mark.parametrize("version", ["-v4", "-v6", "-v7", "-v7.3"])
def test_matdump_reads_numbers_and_text(file, matdump, version):
    save(file, version, x=[[1, 2.5], [3, 4]], t="pump", many=np.full((1, 2000), 7.0))
    printed, errors = matdump("-d", file, "x", "t", "many")
    assert errors == ""
    assert "1 2.5 \n3 4" in printed
    assert "pump" in printed
    assert "7 " * 2000 in printed


def test_matdump_reads_containers_and_what_was_appended(file, matdump, version):
    save(file, version, s={"name": "wine", "c": [1, "red"]}, n=1)
    save(file, "-append", n=[{"a": "first"}, {"a": "second"}])
    printed, errors = matdump("-d", file)
    assert errors == ""
    assert all(word in printed for word in ("wine", "red", "first", "second"))


def test_scipy_reads_v4(file):
    sparse = scipy.sparse.csc_array([[0, 2j], [3, 0], [0, 0]])
    save(file, "-v4", z=[[1j, 2]], t="pump", sp=sparse)
    found = scipy.io.loadmat(file, spmatrix=False)
    assert (found["z"].tolist(), found["t"].tolist()) == ([[1j, 2]], ["pump"])
    assert_equal(found["sp"].toarray(), sparse.toarray())
    assert_equal(load(file).sp, sparse)


@pytest.mark.parametrize("deleted", ["a", "c"])
def test_a_variable_that_libmatio_deleted(file, matdump, version, deleted):
    save(file, version, a=1, b=2, c=3)
    code = f"""
import ctypes
matio = ctypes.CDLL({ctypes.util.find_library("matio")!r})
matio.Mat_Open.restype = ctypes.c_void_p
file = ctypes.c_void_p(matio.Mat_Open({bytes(file)!r}, 1))
assert matio.Mat_VarDelete(file, {deleted.encode()!r}) == 0
matio.Mat_Close(file)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert set(load(file)) == {"a", "b", "c"} - {deleted}
