"""Text `load`, `readmatrix` and `writematrix` beside NumPy and pandas."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from matcompat import load, readmatrix, writematrix
from tests.benchmarks.timing import Case
from tests.support import WINE, assert_same

COLUMNS = 12
BYTES_PER_VALUE = 9


def cases(folder: Path, megabytes: int = 20):
    rows = megabytes * 1_000_000 // (COLUMNS * BYTES_PER_VALUE)
    values = np.random.default_rng(0).normal(50, 30, (rows, COLUMNS)).round(5)
    size = f"{rows:,}×{COLUMNS}"

    def written(name, matrix, **layout):
        np.savetxt(folder / name, matrix, fmt="%.10g", comments="", **layout)
        return folder / name

    names = ",".join(f"x{column}" for column in range(COLUMNS))
    commas = written("commas.csv", values, delimiter=",")
    header = written("header.csv", values, delimiter=",", header=names)
    for data, path, delimiter in [
        ("wine.data", WINE, ","),
        ("20×12, blanks", written("small.txt", values[:20]), None),
        (f"{size}, commas", commas, ","),
        (f"{size}, blanks", written("blanks.txt", values), None),
        (f"{values.size:,}×1", written("column.txt", values.ravel()), None),
    ]:
        peers = {"np.loadtxt": partial(np.loadtxt, path, delimiter=delimiter, ndmin=2)}
        yield Case("load, text", data, partial(load, path), peers, assert_same)
        yield Case("readmatrix", data, partial(readmatrix, path), peers, assert_same)

    peers = {"np.loadtxt": partial(np.loadtxt, header, delimiter=",", skiprows=1)}
    yield Case("readmatrix", f"{size}, header", partial(readmatrix, header), peers, assert_same)
    yield from _untidy_cases(folder, values[: rows // 4])
    yield _spreadsheet_case(folder, values[: rows // 40])
    for matrix in (values[:20], values[: rows // 4]):
        yield _writing_case(folder, matrix)


def _untidy_cases(folder, values):
    size = f"{len(values):,}×{COLUMNS}"
    holes = np.where(np.random.default_rng(1).random(values.shape) < 0.02, np.nan, values)
    for name, matrix, layout in [
        ("decimal commas", values, {"sep": ";", "decimal": ","}),
        ("empty cells", holes, {}),
    ]:
        path = folder / f"{name}.csv"
        pd.DataFrame(matrix).add_prefix("x").to_csv(path, index=False, **layout)
        peers = {"pd.read_csv": partial(pd.read_csv, path, **layout)}
        yield Case("readmatrix", f"{size}, {name}", partial(readmatrix, path), peers, _close)


def _close(ours, theirs):
    # Before version 3, pandas may miss the last bit.
    np.testing.assert_allclose(ours, theirs, rtol=1e-15)


def _spreadsheet_case(folder, values):
    path = folder / "book.xlsx"
    pd.DataFrame(values).add_prefix("x").to_excel(path, index=False)
    peers = {"pd.read_excel, calamine": partial(pd.read_excel, path, engine="calamine")}
    data = f"{len(values):,}×{COLUMNS}, xlsx"
    return Case("readmatrix", data, partial(readmatrix, path), peers, assert_same)


def _writing_case(folder, matrix):
    ours, theirs = folder / "ours.csv", folder / "theirs.csv"

    def same_text(*_):
        assert ours.read_text() == theirs.read_text()

    peers = {"np.savetxt": partial(np.savetxt, theirs, matrix, fmt="%.15g", delimiter=",")}
    data = f"{len(matrix):,}×{COLUMNS}"
    return Case("writematrix", data, partial(writematrix, matrix, ours), peers, same_text)
