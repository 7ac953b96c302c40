"""The readers of text and sheets beside NumPy and pandas."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from matcompat import importdata, load, readmatrix, readtable, xlsread
from tests.benchmarks.timing import Case
from tests.support import WINE, assert_same

COLUMNS = 12
BYTES_PER_VALUE = 9


def cases(folder: Path, megabytes: int = 20):
    rows = megabytes * 1_000_000 // (COLUMNS * BYTES_PER_VALUE)
    values = np.random.default_rng(0).normal(50, 30, (rows, COLUMNS)).round(5)
    yield from _clean_cases(folder, values)
    for height in (rows, rows // 10, 150):
        yield from _untidy_cases(folder, values[:height])
    yield from _sheet_cases(folder, values[: rows // 40])


def untidy_files(folder, values):
    """Yield a description, a file, and what `read_csv` must be told about it."""
    numbers = pd.DataFrame(values).add_prefix("x")
    generator = np.random.default_rng(1)
    labels = {
        "time": pd.date_range("2020-01-01", periods=len(values), freq="min"),
        "species": generator.choice(["setosa", "versicolor", "virginica"], len(values)),
    }
    holes = numbers.mask(generator.random(values.shape) < 0.02)
    commas = {"sep": ";", "decimal": ","}
    for name, frame, writing, reading in [
        ("labels and dates", pd.DataFrame(labels).join(numbers), {}, {"parse_dates": ["time"]}),
        ("gaps", holes, {}, {}),
        ("NA", holes, {"na_rep": "NA"}, {}),
        ("decimal commas", numbers, commas, commas),
    ]:
        path = folder / f"{name} {len(values)}.csv"
        frame.to_csv(path, index=False, **writing)
        yield name, path, reading


def _clean_cases(folder, values):
    size = f"{len(values):,}×{COLUMNS}"

    def written(name, matrix, **layout):
        np.savetxt(folder / name, matrix, fmt="%.10g", comments="", **layout)
        return folder / name

    for data, path, delimiter in [
        ("wine.data", WINE, ","),
        ("20×12, blanks", written("small.txt", values[:20]), None),
        (f"{size}, commas", written("commas.csv", values, delimiter=","), ","),
        (f"{size}, blanks", written("blanks.txt", values), None),
        (f"{values.size:,}×1", written("column.txt", values.ravel()), None),
    ]:
        peers = {"np.loadtxt": partial(np.loadtxt, path, delimiter=delimiter, ndmin=2)}
        yield Case("load, text", data, partial(load, path), peers, assert_same)
        yield Case("readmatrix", data, partial(readmatrix, path), peers, assert_same)
        if delimiter:
            yield Case("importdata", data, partial(importdata, path), peers, assert_same)

    names = ",".join(f"x{column}" for column in range(COLUMNS))
    path = written("header.csv", values, delimiter=",", header=names)
    peers = {"np.loadtxt": partial(np.loadtxt, path, delimiter=",", skiprows=1)}
    yield Case("readmatrix", f"{size}, header", partial(readmatrix, path), peers, assert_same)
    peers = {"pd.read_csv": partial(pd.read_csv, path)}
    yield Case("readtable", f"{size}, header", partial(readtable, path), peers, _same_frame)


def _untidy_cases(folder, values):
    for name, path, reading in untidy_files(folder, values):
        data = f"{len(values):,}×{COLUMNS}, {name}"
        # For a matrix, pandas need not understand the dates.
        layout = {key: value for key, value in reading.items() if key != "parse_dates"}
        peers = {"pd.read_csv": partial(pd.read_csv, path, **layout)}
        yield Case("readmatrix", data, partial(readmatrix, path), peers, _same_numbers)
        peers = {"pd.read_csv": partial(pd.read_csv, path, **reading)}
        yield Case("readtable", data, partial(readtable, path), peers, _same_frame)


def _sheet_cases(folder, values):
    path = folder / "book.xlsx"
    pd.DataFrame(values).add_prefix("x").to_excel(path, index=False)
    peers = {"pd.read_excel, calamine": partial(pd.read_excel, path, engine="calamine")}
    data = f"{len(values):,}×{COLUMNS}, xlsx"
    yield Case("readmatrix", data, partial(readmatrix, path), peers, assert_same)
    yield Case("xlsread", data, partial(xlsread, path), peers, assert_same)
    yield Case("readtable", data, partial(readtable, path), peers, _same_frame)


def _same_numbers(ours, theirs):
    # Older releases of pandas may miss the last bit.
    np.testing.assert_allclose(ours[:, -COLUMNS:], theirs.iloc[:, -COLUMNS:], rtol=1e-15)


def _same_frame(ours, theirs):
    pd.testing.assert_frame_equal(ours, theirs.astype(ours.dtypes), rtol=1e-15)
