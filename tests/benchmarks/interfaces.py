"""Lists, pandas, estimators, Dask and the command line, each beside its own peer."""

import subprocess
import sys
from functools import partial

import dask.array as da
import numpy as np
import pandas as pd
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import matcompat as mc
from matcompat._arrays import size_text
from matcompat.estimators import MapMinMax, MapStd, ZScore
from tests.benchmarks.arrays import (
    SQUARE,
    TALL,
    close,
    data,
    in_both_orders,
    numpy_minmax,
    numpy_zscore,
)
from tests.benchmarks.timing import Case
from tests.support import WINE

SCRIPT = """
import sys, numpy as np, scipy.io
table = np.loadtxt(sys.argv[1], delimiter=",")
x = table[:, 1:]
z = (x - x.mean(0)) / x.std(0, ddof=1)
scipy.io.savemat(sys.argv[2], {"z": z, "label": table[:, :1]}, do_compression=True)
"""


def lists():
    for shape in [(178, 13), (77_000, 13)]:
        rows = data(shape).tolist()
        peers = {"NumPy": lambda rows=rows: numpy_zscore(np.array(rows))}
        yield Case("zscore of lists", size_text(shape), partial(mc.zscore, rows), peers, close)


def frames():
    for shape in [(178, 13), TALL, SQUARE]:
        frame = pd.DataFrame(data(shape))
        yield from _frame_cases(size_text(shape), frame)
    frame = pd.DataFrame(data(TALL))
    yield from _frame_cases("770000×13, with an int column", frame.astype({0: int}))
    yield from _frame_cases("770000×13, nullable", frame.astype("Float64"))
    yield from _frame_cases("Series of 10000000", pd.Series(data(10_000_000)))


def _frame_cases(label, frame):
    peers = {"pandas": lambda: (frame - frame.mean()) / frame.std()}
    yield Case("zscore of pandas", label, partial(mc.zscore, frame), peers, _close_frames)
    peers = {"pandas": lambda: (frame - (low := frame.min())) * (2 / (frame.max() - low)) - 1}
    rows = frame.T if frame.ndim == 1 or frame.dtypes.eq("float64").all() else None
    if rows is not None:
        agree = lambda ours, theirs: _close_frames(ours[0].T, theirs)  # noqa: E731
        yield Case("mapminmax of pandas", label, partial(mc.mapminmax, rows), peers, agree)
        both_ways = lambda: mc.mapminmax(frame.T, nargout=1).T  # noqa: E731
        yield Case("mapminmax with pandas' two transposes", label, both_ways, peers, _close_frames)
    ours = partial(mc.normalize, frame, "range", [-1, 1])
    yield Case("normalize range of pandas", label, ours, peers, _close_frames)


def _close_frames(ours, theirs):
    close(ours, theirs.astype(float))


def estimators():
    for label, x in in_both_orders((178, 13), TALL, SQUARE):
        pairs = [
            (MapMinMax(), MinMaxScaler((-1, 1)), close),
            (ZScore(1), StandardScaler(), close),
            (MapStd(), StandardScaler(), None),
        ]
        for ours, theirs, agree in pairs:
            for method in ("fit_transform", "transform"):
                calls = [partial(getattr(scaler.fit(x), method), x) for scaler in (ours, theirs)]
                size = "small" if x.size < 1e4 else "large"
                name = f"{type(ours).__name__} {label}"
                peers = {type(theirs).__name__: calls[1]}
                yield Case(f"{method}, {size}", name, calls[0], peers, agree)


def lazy_arrays():
    for shape, chunks in [((4_000_000, 13), (250_000, 13)), ((7_000, 7_000), (1_750, 1_750))]:
        x = da.from_array(data(shape), chunks=chunks).persist()
        label = f"{size_text(shape)} in 16 chunks"
        for work, ours, theirs in [
            ("zscore", mc.zscore, numpy_zscore),
            ("mapminmax", lambda x: mc.mapminmax(x.T)[0].T, numpy_minmax),
            ("std", mc.std, lambda x: x.std(0, ddof=1)),
        ]:
            calls = [lambda f=f, x=x: f(x).persist() for f in (ours, theirs)]
            yield Case(f"{work} of Dask", label, calls[0], {"Dask": calls[1]}, close, traced=False)


def processes(folder):
    def python(*arguments):
        return partial(
            subprocess.run, [sys.executable, *arguments], check=True, capture_output=True
        )

    # An installed package has its bytecode compiled.
    python("-m", "compileall", "-q", *mc.__path__)()
    peers = {"import numpy": python("-c", "import numpy")}
    yield Case("import matcompat", "", python("-c", "import matcompat"), peers, traced=False)
    ours = python("-c", "from matcompat import mapminmax, zscore")
    yield Case("import two functions", "", ours, peers, traced=False)

    np.savetxt(folder / "large.csv", data((200_000, 14)), fmt="%.6g", delimiter=",")
    for label, file in [("wine.data", WINE), ("200000×14", folder / "large.csv")]:
        ours = python("-m", "matcompat", "zscore", file, "--label-column=1", "-o", folder / "a.mat")
        peers = {"NumPy and SciPy script": python("-c", SCRIPT, file, folder / "b.mat")}
        yield Case("matcompat zscore", label, ours, peers, traced=False)
