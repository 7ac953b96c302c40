"""MATLAB's xlsread."""

from __future__ import annotations

import os
from typing import Any, Literal, overload

from matcompat._arrays import Array
from matcompat._calling.arguments import is_left_out
from matcompat._calling.outputs import output_count
from matcompat._files.tables.grid import grid_of
from matcompat._files.tables.options import path_from, sheet_and_range, sheet_from
from matcompat._files.tables.ranges import Area, area_from
from matcompat._files.tables.source import Source, existing

_IMPLIED_SUFFIXES = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".csv")


@overload
def xlsread(
    filename: str | os.PathLike[str],
    sheet: Any = None,
    range: Any = None,
    mode: str | None = None,
    *,
    nargout: Literal[1] | None = None,
) -> Array: ...
@overload
def xlsread(
    filename: str | os.PathLike[str],
    sheet: Any = None,
    range: Any = None,
    mode: str | None = None,
    *,
    nargout: Literal[2],
) -> tuple[Array, Array]: ...
@overload
def xlsread(
    filename: str | os.PathLike[str],
    sheet: Any = None,
    range: Any = None,
    mode: str | None = None,
    *,
    nargout: Literal[3],
) -> tuple[Array, Array, Array]: ...
def xlsread(
    filename: str | os.PathLike[str],
    sheet: Any = None,
    range: Any = None,
    mode: str | None = None,
    *,
    nargout: int | None = None,
) -> Array | tuple[Array, ...]:
    """Read the numbers of a sheet, and if asked also its text and all its cells.

    ::

        MATLAB: num = xlsread('wine.xlsx', 2, 'B2:D9')
        Python: num = xlsread("wine.xlsx", 2, "B2:D9")

        MATLAB: [num, txt, raw] = xlsread('wine.xlsx')
        Python: num, txt, raw = xlsread("wine.xlsx", nargout=3)

    Parameters
    ----------
    filename : str or path
        A spreadsheet (which needs the 'excel' extra), or a CSV file, which is read as a sheet.
    sheet : str or int, optional
        A name, or a number from 1. Text with a colon, such as 'C:C', is the range instead.
    range : str, optional
        Cells such as 'B2:D9', 'B:D', '2:9' or 'B2'. By default, those that the sheet uses.
    mode : {'basic'}, optional
        Read dates as Excel's serial numbers. Without it they are text.
    nargout : int, optional
        How many of the outputs to return.

    Returns
    -------
    num : ndarray
        The smallest rectangle around the numbers. Other cells inside it are NaN.
    txt : ndarray of objects
        The smallest rectangle around the text. Other cells inside it are ''.
    raw : ndarray of objects
        Every cell of the range. An empty one is NaN.

    See Also
    --------
    readmatrix : Skips headers, but keeps columns of labels as NaN.
    xlswrite : Writes cells to a sheet.

    Notes
    -----
    The three outputs are cut out separately, so their indices do not line up. A number that a
    sheet stores as text is text.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "birds.csv"
    >>> _ = file.write_text("name,length\\nwren,10\\nrook,45\\n")
    >>> num, txt = xlsread(file, nargout=2)
    >>> num.tolist(), txt.tolist()
    ([[10.0], [45.0]], [['name', 'length'], ['wren', ''], ['rook', '']])
    """
    count = output_count("xlsread", nargout, 1, 3)
    sheet, range = sheet_and_range(sheet, range)
    if isinstance(sheet, int | float) and sheet == -1:
        raise ValueError(
            "xlsread: choosing cells in Excel's window is not supported. Pass a range."
        )
    if not is_left_out(mode) and str(mode).lower() != "basic":
        raise ValueError(f"xlsread: the fourth argument can only be 'basic', got {mode!r}.")
    sheet, area = sheet_from("xlsread", sheet), _area(range)
    path = existing(path_from("xlsread", filename), _IMPLIED_SUFFIXES)
    with Source("xlsread", path, takes_options=False) as source:
        grid = grid_of(source, sheet, area, serial_dates=bool(mode))
        outputs = tuple(output() for output in (grid.numbers, grid.texts, grid.raw)[:count])
    # Whoever takes the text as well has lost nothing.
    if count == 1 and (doubt := grid.doubt()):
        source.warn(doubt)
    return outputs[0] if count == 1 else outputs


def _area(range: Any) -> Area:
    if range is None:
        return Area()
    area = area_from("xlsread", range)
    is_one_cell = area.left and not area.right and not area.bottom
    return area._replace(bottom=area.top, right=area.left) if is_one_cell else area
