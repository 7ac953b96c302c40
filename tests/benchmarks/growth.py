"""Files of ten times the size, beside ten files of the usual size. Linear growth is 1x."""

from functools import partial

import numpy as np

from matcompat import load, readmatrix, readtable, save
from tests.benchmarks.text_files import untidy_files
from tests.benchmarks.timing import Case


def _case(work, data, call):
    def ten_small():
        return [call("small") for _ in range(10)]

    return Case(work, data, partial(call, "large"), {"ten of a tenth": ten_small})


def cases(folder):
    x = np.random.default_rng(0).normal(50, 10, (2_500_000, 50)).round(2)
    arrays = {"large": x, "small": x[:250_000]}
    yield _case("save", "1 GB", lambda size: save(folder / f"{size}.mat", x=arrays[size]))
    yield _case("load", "1 GB", lambda size: load(folder / f"{size}.mat"))

    np.savetxt(folder / "small.csv", x[:67_000], fmt="%.2f", delimiter=",")
    (folder / "large.csv").write_bytes(10 * (folder / "small.csv").read_bytes())
    yield _case("load, text", "200 MB", lambda size: load(folder / f"{size}.csv"))
    yield _case("readmatrix", "200 MB", lambda size: readmatrix(folder / f"{size}.csv"))

    for name, path, _ in untidy_files(folder, x[:100_000, :12]):
        header, _, body = path.read_bytes().partition(b"\n")
        paths = {"small": path, "large": folder / "large.csv"}
        paths["large"].write_bytes(header + b"\n" + 10 * body)
        data = f"{len(body) // 100_000} MB, {name}"
        for read in (readmatrix, readtable):
            yield _case(read.__name__, data, partial(_read_sized, read, paths))


def _read_sized(read, paths, size):
    return read(paths[size])
