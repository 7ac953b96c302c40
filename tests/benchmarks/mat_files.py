"""load and save beside SciPy's loadmat and savemat, and in v7.3 beside mat-io."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.io import loadmat, savemat

from matcompat import load, save
from matcompat._files.mat.extra import require_matio
from tests.benchmarks.timing import Case
from tests.files.mat.compare import assert_equal

LARGEST_SIZE_RATIO = 1.2


def cases(folder: Path, megabytes: int = 50):
    require_matio("This benchmark")
    from matio import load_from_mat, save_to_mat

    ours, theirs = folder / "ours.mat", folder / "theirs.mat"
    compressed = partial(savemat, do_compression=True)
    simplified = partial(loadmat, simplify_cells=True)
    large, small = dict(_large(megabytes)), dict(_small())
    some = {data: large[data] for data in list(large)[:3]}
    for label, options, workspaces, savers, loaders in [
        ("", [], large, {"savemat": compressed}, {"loadmat": loadmat}),
        ("", [], small, {"savemat": compressed}, {"loadmat, simplified": simplified}),
        (" -v6", ["-v6"], some, {"savemat": savemat}, {"loadmat": loadmat}),
        (" -v7.3", ["-v7.3"], some | small, {"mat-io": save_to_mat}, {"mat-io": load_from_mat}),
    ]:
        for data, variables in workspaces.items():
            saves = {name: partial(call, theirs, variables) for name, call in savers.items()}
            check = partial(_check_files, ours, theirs)
            yield Case(f"save{label}", data, partial(save, ours, *options, variables), saves, check)
            # Both read the peer's file, which is compressed as MATLAB compresses.
            next(iter(saves.values()))()
            loads = {name: partial(call, theirs) for name, call in loaders.items()}
            yield Case(f"load{label}", data, partial(load, theirs), loads, _check_arrays)


def _large(megabytes):
    random = np.random.default_rng(0)
    shape = (megabytes * 10**6 // 8 // 50, 50)
    yield f"{megabytes} MB, random", {"x": random.standard_normal(shape)}
    quarter = (shape[0] // 4, 50)
    walks = {name: (20 + random.normal(0, 0.05, quarter).cumsum(0)).round(2) for name in "abcd"}
    yield f"{megabytes} MB in 4 variables, to 2 decimals", walks
    yield f"{megabytes // 4} MB, in a struct", {"s": {"x": random.standard_normal(quarter)}}
    yield (
        f"{megabytes} MB in 8 variables, random",
        {n: random.random(quarter)[::2] for n in "abcdefgh"},
    )
    yield f"{megabytes // 4} MB, to 4 decimals", {"x": random.standard_normal(quarter).round(4)}
    yield f"{megabytes // 4} MB, counts", {"x": random.integers(0, 1000, quarter).astype(float)}
    yield f"{megabytes // 4} MB, complex", {"x": random.standard_normal(quarter).view(complex)}


def _small():
    random = np.random.default_rng(0)
    yield "178×13 and 178×1", {"x": random.random((178, 13)), "label": np.ones((178, 1))}
    yield "struct of 2,000 fields", {"s": {f"f{n:04}": random.random((1, 3)) for n in range(2000)}}
    trials = np.empty((1, 1000), [("number", object), ("name", object), ("xyz", object)])
    trials[0] = [(float(n), f"trial {n}", random.random((1, 3))) for n in range(1000)]
    yield "1,000 structs of 3 fields", {"trials": trials}
    yield "cell of 3,000 numbers", {"c": random.random((1, 3000)).astype(object)}


def _check_files(ours, theirs, _our_result, _their_result):
    assert ours.stat().st_size <= LARGEST_SIZE_RATIO * theirs.stat().st_size
    assert_equal(load(ours), load(theirs))


def _check_arrays(loaded, from_peer):
    assert list(loaded) == [name for name in from_peer if not name.startswith("__")]
    for name, value in loaded.items():
        if isinstance(value, np.ndarray) and value.dtype != object:
            np.testing.assert_array_equal(value.squeeze(), from_peer[name].squeeze(), strict=True)
