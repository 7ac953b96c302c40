"""Paths and checks that the tests share."""

import functools
import json
import os
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from matcompat import MatcompatWarning, load

ROOT = Path(__file__).parent.parent
WINE = ROOT / "fixtures" / "wine.data"

_corpus = os.environ.get("MATCOMPAT_CORPUS")
CORPUS = Path(_corpus).resolve() if _corpus and Path(_corpus).is_dir() else None


def corpus_entries(name):
    """The entries of a JSON list in the corpus. Without the corpus: none, so pytest skips."""
    return json.loads((CORPUS / name).read_text(encoding="utf-8")) if CORPUS else []


def assert_same(actual, expected):
    """Equal values, shape and dtype, with NaN equal to NaN."""
    np.testing.assert_array_equal(np.asarray(actual), np.asarray(expected), strict=True)


def ordered_sum(values):
    """Python's own sum is compensated from 3.12 on, so it cannot be the reference."""
    total = 0.0
    for value in values:
        total += value
    return total


def matlab_sum(values, elements):
    """Current MATLAB's sum of a column, in an array of this many elements."""
    if len(values) < 44:
        return ordered_sum(values)
    size = 4096 if elements >= 100_000 else len(values)
    blocks = [values[start : start + size] for start in range(0, len(values), size)]
    return ordered_sum(
        ordered_sum(ordered_sum(block[lane::4]) for lane in range(4)) for block in blocks
    )


def layouts(x):
    """The values of x in every memory layout that callers bring, all read-only."""
    spaced = np.zeros([2 * size for size in x.shape], x.dtype)[(slice(None, None, 2),) * x.ndim]
    spaced[...] = x
    found = {
        "C": x.copy("C"),
        "Fortran": x.copy("F"),
        "strided": spaced,
        "reversed": np.flip(np.flip(x).copy()),
        "rolled axes": np.moveaxis(np.moveaxis(x, 0, -1).copy(), -1, 0),
        "byte-swapped": x.astype(x.dtype.newbyteorder()),
    }
    for each in found.values():
        each.flags.writeable = False
    return found


def measurements(shape, seed=0):
    """Doubles with an offset and full mantissas, so that the order of operations shows."""
    return np.random.default_rng(seed).normal(50, 20, shape)


def matrices(min_side=1, max_side=8, dims=(2, 2)):
    shapes = hnp.array_shapes(
        min_dims=dims[0], max_dims=dims[1], min_side=min_side, max_side=max_side
    )
    return hnp.arrays(float, shapes, elements=st.integers(-(10**9), 10**9).map(lambda n: n / 997))


def workspace_checks(*kinds):
    """The corpus checks of these kinds, as pytest parameters (file, check)."""
    return [
        pytest.param(entry["file"], check, id=f"{entry['file']}-{number}")
        for entry in corpus_entries("workspaces/manifest.json")
        for number, check in enumerate(entry["checks"])
        if check["kind"] in kinds
    ]


@functools.cache
def corpus_workspace(folder, file):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MatcompatWarning)
        return load(CORPUS / folder / file)


def saved(file, expression):
    """A value of a corpus workspace, by a MATLAB expression such as values.net or X'."""
    value = corpus_workspace("workspaces", file)
    for name in expression.rstrip("'").split("."):
        value = value[name]
    return value.T if expression.endswith("'") else value
