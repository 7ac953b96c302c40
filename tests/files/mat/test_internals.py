"""The private names of SciPy and mat-io that we use, and the faults that make us use them.

When a test of a fault fails, the library has mended it, and our detour can go.
"""

import inspect
import re
import struct
import subprocess
import sys

import numpy as np
import pytest
import scipy.io

from matcompat import load, save
from matcompat._files.mat import matio_internals, scipy_internals
from tests.files.mat.compare import assert_equal
from tests.support import ROOT, assert_same

HOOKS = {
    scipy_internals.Reader: ["array_from_header", "read_numeric"],
    scipy_internals._Writer: [
        *("write", "write_header", "write_element", "write_regular_element", "write_bytes")
    ],
    matio_internals.StoreReader: [
        *("check_prop_for_opaque", "get_default_properties", "check_unknowns")
    ],
    matio_internals._StoreWriter: ["serialize_nested_props"],
    matio_internals.Hdf5Reader: ["read_h5_data"],
    matio_internals.Hdf5Writer: ["write_variable", "get_compression_kwargs", "_next_refname"],
}


@pytest.mark.parametrize("subclass", HOOKS, ids=lambda subclass: subclass.__name__)
def test_we_override_exactly_the_methods_that_we_mean_to(subclass):
    ours = {name for name, item in vars(subclass).items() if inspect.isfunction(item)}
    assert ours & set(dir(subclass.__base__)) - {"__init__"} == set(HOOKS[subclass])


def test_private_names_stay_in_their_modules():
    private = re.compile(r"^\s*(from|import) (scipy\.io\.matlab[. ].*_|matio\.)", re.MULTILINE)
    sources = (ROOT / "matcompat").rglob("*.py")
    users = {path.name for path in sources if private.search(path.read_text(encoding="utf-8"))}
    assert users == {"scipy_internals.py", "matio_internals.py"}


def with_class(file, value, class_number):
    """Save `value` as stored data under another class, as MATLAB does to spare bytes."""
    scipy.io.savemat(file, {"x": value})
    content = bytearray(file.read_bytes())
    (flags,) = struct.unpack_from("=I", content, 144)
    struct.pack_into("=I", content, 144, flags & ~0xFF | class_number)
    return content


def test_doubles_stored_as_small_integers(file):
    file.write_bytes(with_class(file, np.array([[1, 2]], np.uint8), 6))
    assert scipy.io.loadmat(file)["x"].dtype == np.uint8
    assert_same(load(file).x, [[1.0, 2.0]])


def test_complex_doubles_stored_as_int32(file):
    single = np.complex64(1 + 2j)
    content = with_class(file, single, 6)
    content[-16:] = struct.pack("=IiIi", 4 << 16 | 5, 2**24 + 1, 4 << 16 | 5, -3)
    file.write_bytes(content)
    assert scipy.io.loadmat(file)["x"].real.item() == 2**24
    assert_equal(load(file).x, np.complex128(2**24 + 1 - 3j))


def test_an_element_of_no_bytes_is_an_empty_double(file):
    save(file, "-v6", x={"a": None})
    content = bytearray(file.read_bytes()[:-56] + struct.pack("=II", 14, 0))
    struct.pack_into("=I", content, 132, len(content) - 136)
    file.write_bytes(content)
    assert scipy.io.loadmat(file)["x"]["a"][0, 0].shape == (1, 0)
    assert_same(load(file).x.a, np.empty((0, 0)))


def test_importing_matio_leaves_no_warning_and_no_pandas_option_changed(file):
    code = (
        "import pandas, warnings, matcompat\n"
        "def option():\n"
        "    with warnings.catch_warnings(action='ignore'):\n"
        "        return pandas.get_option('future.infer_string')\n"
        "with warnings.catch_warnings(action='ignore'):\n"
        "    pandas.set_option('future.infer_string', False)\n"
        f"matcompat.save({str(file)!r}, '-v7.3', x=1)\n"
        "assert option() is False"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)
