"""Describe and compare loaded values as MATLAB would."""

import sys

import numpy as np
import scipy.sparse

from matcompat import Struct

_CLASS_BY_KIND = {"b": "logical", "U": "char", "O": "cell", "T": "string", "M": "datetime"}
_CLASS_BY_KIND |= {"m": "duration", "V": "calendarDuration"}
_CLASS_BY_NAME = {"float64": "double", "complex128": "double"}
_CLASS_BY_NAME |= {"float32": "single", "complex64": "single"}


def is_pandas(value, name):
    return "pandas" in sys.modules and isinstance(value, getattr(sys.modules["pandas"], name))


def class_of(value):
    if is_pandas(value, "DataFrame"):
        return "timetable" if value.index.dtype.kind in "Mm" else "table"
    if is_pandas(value, "Categorical"):
        return "categorical"
    if hasattr(value, "matlab_class"):
        return value.matlab_class
    if isinstance(value, str):
        return "char"
    name = value.dtype.name
    return _CLASS_BY_KIND.get(value.dtype.kind) or _CLASS_BY_NAME.get(name, name)


def shape_of(value):
    if isinstance(value, str):
        units = len(value.encode("utf-16-le", "surrogatepass")) // 2
        return (0, 0) if type(value) is str and not value else (1, units)
    if isinstance(value, Struct):
        return (1, 1)
    if is_pandas(value, "DataFrame"):
        groups = value.attrs.get("VariableColumns", {}).values()
        return len(value), value.shape[1] - sum(len(group) - 1 for group in groups)
    return value.shape or (1, 1)


def is_identical(actual, expected):
    """A shortcut past NumPy's assertion, which is slow on the many small values of real files."""
    if not isinstance(expected, np.ndarray | np.generic):
        return isinstance(expected, str) and actual == expected
    is_alike = (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    return is_alike and actual.tobytes() == expected.tobytes()


def assert_equal(actual, expected, place="", seen=None):
    """Equal types, classes, shapes, field order and values, at every depth."""
    seen = {} if seen is None else seen
    assert type(actual) is type(expected), place
    assert getattr(actual, "matlab_class", None) == getattr(expected, "matlab_class", None), place
    if isinstance(expected, Struct | dict):
        if id(expected) in seen:  # Handle objects refer to each other.
            return
        seen[id(expected)] = expected
        assert list(actual) == list(expected), place
        for name in expected:
            assert_equal(actual[name], expected[name], f"{place}.{name}", seen)
    elif is_pandas(expected, "DataFrame"):
        assert_equal(actual.attrs, expected.attrs, f"{place}.attrs", seen)
        assert list(actual.dtypes.items()) == list(expected.dtypes.items()), place
        sys.modules["pandas"].testing.assert_index_equal(actual.index, expected.index)
        for name in expected:
            assert_equal(actual[name].to_numpy(), expected[name].to_numpy(), f"{place}.{name}")
    elif is_pandas(expected, "Categorical"):
        assert actual.dtype == expected.dtype, place
        assert list(actual.categories) == list(expected.categories), place
        assert_equal(actual.codes, expected.codes, place)
    elif scipy.sparse.issparse(expected):
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype), place
        assert (actual != expected).nnz == 0, place
    elif isinstance(expected, np.ndarray) and expected.dtype.kind in "OT":
        assert (actual.shape, actual.dtype.kind) == (expected.shape, expected.dtype.kind), place
        assert getattr(actual, "empty_fields", ()) == getattr(expected, "empty_fields", ()), place
        for index in np.ndindex(expected.shape):
            assert_equal(actual[index], expected[index], f"{place}{list(index)}", seen)
    elif not is_identical(actual, expected):
        np.testing.assert_array_equal(actual, expected, place, strict=True)
