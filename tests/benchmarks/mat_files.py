"""load and save beside SciPy's loadmat and savemat."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.io import loadmat, savemat

from matcompat import Struct, load, save
from tests.benchmarks.timing import Case

LARGEST_SIZE_RATIO = 1.1


def cases(folder: Path, megabytes: int = 100):
    for data, variables in _workspaces(megabytes):
        ours, theirs = folder / "ours.mat", folder / "scipy.mat"
        save_theirs = partial(savemat, theirs, variables, do_compression=True)
        yield Case(
            "save",
            data,
            partial(save, ours, variables),
            {"savemat": save_theirs},
            partial(_check_files, ours, theirs),
        )
        # Both read SciPy's file, which is compressed as MATLAB compresses.
        save_theirs()
        yield Case(
            "load",
            data,
            partial(load, theirs),
            {"loadmat": partial(loadmat, theirs)},
            _check_values,
        )


def _workspaces(megabytes):
    random = np.random.default_rng(0)
    shape = (megabytes * 10**6 // 8 // 50, 50)
    yield f"{megabytes} MB, random", {"x": random.standard_normal(shape)}
    drift = random.normal(0, 0.05, shape).cumsum(axis=0)
    yield f"{megabytes} MB, measured to 2 decimals", {"x": (20 + drift).round(2)}
    quarter = (shape[0] // 4, 50)
    yield f"{megabytes // 4} MB, to 4 decimals", {"x": random.standard_normal(quarter).round(4)}
    yield f"{megabytes // 4} MB, counts", {"x": random.integers(0, 1000, quarter).astype(float)}
    yield f"{megabytes // 4} MB, complex", {"x": random.standard_normal(quarter).view(complex)}
    yield f"{megabytes // 4} MB, in a struct", {"s": {"x": random.standard_normal(quarter)}}
    yield "178×13 and 178×1", {"x": random.random((178, 13)), "label": np.ones((178, 1))}
    yield "struct of 2,000 fields", {"s": {f"f{n}": random.random((1, 3)) for n in range(2000)}}


def _check_files(ours, theirs, _our_result, _their_result):
    assert ours.stat().st_size <= LARGEST_SIZE_RATIO * theirs.stat().st_size
    _check_values(load(theirs), loadmat(ours))


def _check_values(loaded, from_scipy):
    assert list(loaded) == [name for name in from_scipy if not name.startswith("__")]
    for name, value in loaded.items():
        if isinstance(value, Struct):
            record = from_scipy[name][0, 0]
            _check_values(value, {field: record[field] for field in record.dtype.names})
        else:
            np.testing.assert_array_equal(value, from_scipy[name], strict=True)
