"""MATLAB's writetable."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, is_pandas
from matcompat._calling.arguments import named_options
from matcompat._files.tables.options import flag, path_from
from matcompat._files.tables.writers.block import Block, as_cells
from matcompat._files.tables.writers.destination import OPTIONS, write_block

if TYPE_CHECKING:
    from pandas import DataFrame

_OPTIONS = ("WriteVariableNames", "WriteRowNames", *OPTIONS)


def writetable(
    t: DataFrame, filename: str | os.PathLike[str] = "table.txt", *pairs: Any, **options: Any
) -> None:
    """Write a DataFrame as delimited text, or into a sheet, below the names of its columns.

    ::

        MATLAB: writetable(T, 'a.csv', 'WriteRowNames', true)
        Python: writetable(t, "a.csv", "WriteRowNames", True)

        MATLAB: writetable(T, 'a.xlsx', 'Sheet', 'Results')
        Python: writetable(t, "a.xlsx", "Sheet", "Results")

    Parameters
    ----------
    t : DataFrame
        Columns of numbers, logicals, text, categories or times.
    filename : str or path
        A .txt, .csv, .dat or .tsv file, or an .xlsx workbook, which needs the 'excel' extra.
        A name without an extension gains .txt.
    *pairs, **options
        The options of `writematrix`, and these. 'WriteVariableNames' is True unless rows are
        appended to others. 'WriteRowNames' writes the index first, and is True only for an index
        that has a name or holds times. 'QuoteStrings' is 'minimal', 'all' or 'none'.

    Returns
    -------
    None

    See Also
    --------
    readtable : Read the table back.
    writematrix, xlswrite : Write values without names.

    Notes
    -----
    In text, doubles get 15 significant digits and times follow ISO 8601. A sheet keeps every bit,
    and the workbook's other cells and sheets. A failed write leaves the old file whole.

    Examples
    --------
    >>> import pandas as pd
    >>> file = getfixture("tmp_path") / "a.csv"
    >>> writetable(pd.DataFrame({"name": ["Li, Wei", "Ana"], "x": [1 / 3, None]}), file)
    >>> print(file.read_text(), end="")
    name,x
    "Li, Wei",0.333333333333333
    Ana,NaN
    """
    if not is_pandas(t, "DataFrame"):
        raise TypeError(
            f"writetable: the first argument must be a DataFrame, got {type(t).__name__}. "
            "Make one with pd.DataFrame, or write a matrix with writematrix."
        )
    if t.columns.nlevels > 1:
        raise ValueError(
            "writetable: the columns have several levels of names, and a table has one. "
            "Join them, as in t.set_axis(['_'.join(map(str, c)) for c in t.columns], axis=1)."
        )
    given = named_options("writetable", pairs, options, _OPTIONS)
    frames = [*_row_names(t, given), t]
    block = Block(
        [part for frame in frames for part in _parts(frame)],
        [str(name) for frame in frames for name in frame.columns.tolist()],
    )
    if "WriteVariableNames" in given:
        block = block._replace(shows_names=flag("writetable", given, "WriteVariableNames", True))
    write_block("writetable", block, path_from("writetable", filename), given)


def _row_names(t: DataFrame, given: dict[str, Any]) -> list[DataFrame]:
    """Return the index as a frame, if it is to be written."""
    from matcompat._files.mat.objects.tables import dimension_names, has_row_names, is_timetable

    # Such an index holds what MATLAB keeps in a variable, such as the groups of a summary.
    holds_data = is_timetable(t) or any(name is not None for name in t.index.names)
    if not (flag("writetable", given, "WriteRowNames", holds_data) and has_row_names(t)):
        return []
    if t.index.nlevels > 1:
        return [t.index.to_frame(index=False, allow_duplicates=True)]
    return [t.index.to_frame(index=False, name=dimension_names(t)[0])]


def _parts(frame: DataFrame) -> Iterator[Array]:
    """Yield neighbouring columns of one numeric class together, and any other column alone."""
    start = 0
    for dtype, group in groupby(frame.dtypes.tolist()):
        end = start + len(list(group))
        if isinstance(dtype, np.dtype) and dtype.kind in NUMERIC_KINDS:
            yield (frame if end - start == frame.shape[1] else frame.iloc[:, start:end]).to_numpy()
        else:
            yield from (_column(frame.iloc[:, at])[:, None] for at in range(start, end))
        start = end


def _column(column: Any) -> Array:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind == "M":
        return _in_coarsest_unit(column.to_numpy())
    if dtype.kind == "f":
        return np.asarray(column.to_numpy(getattr(dtype, "numpy_dtype", float), na_value=np.nan))
    # A missing number is NaN. Missing text is an empty cell, though pandas may mark it with NaN.
    values = np.array(column.array.astype(object))
    if (is_missing := column.array.isna()).any():
        is_number = dtype.kind in "iubm" or column.infer_objects().dtype.kind == "f"
        values[is_missing] = np.nan if is_number else None
    return as_cells(values, f"writetable: the column {column.name!r}")


def _in_coarsest_unit(times: Array) -> Array:
    """Leave out the time of day, or the fractions of a second, if no value has them."""
    for unit in ("D", "s", "ms", "us"):
        coarse = times.astype(f"M8[{unit}]")
        if np.array_equal(coarse, times, equal_nan=True):
            return coarse
    return times
