"""MATLAB's writematrix."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._calling.arguments import named_options
from matcompat._files.tables.options import path_from
from matcompat._files.tables.writers.block import Block
from matcompat._files.tables.writers.destination import OPTIONS, write_block
from matcompat._files.tables.writers.digits import numeric_array


def writematrix(
    a: ArrayLike, filename: str | os.PathLike[str] = "matrix.txt", *pairs: Any, **options: Any
) -> None:
    """Write a matrix as delimited text, or into a sheet.

    ::

        MATLAB: writematrix(A, 'a.txt', 'Delimiter', 'tab')
        Python: writematrix(a, "a.txt", "Delimiter", "tab")

        MATLAB: writematrix(A, 'a.xlsx', 'Sheet', 2, 'Range', 'B2')
        Python: writematrix(a, "a.xlsx", "Sheet", 2, "Range", "B2")

    Parameters
    ----------
    a : array_like
        Numbers or logicals. A 1-D array is a row, unless 'Range' is one column. Dimensions past
        the second become columns.
    filename : str or path
        A .txt, .csv, .dat or .tsv file, or an .xlsx workbook, which needs the 'excel' extra.
        A name without an extension gains .txt.
    *pairs, **options
        Name-value pairs or keywords. For text: 'Delimiter', 'Encoding', and 'WriteMode'
        ('overwrite' or 'append'). For a workbook: 'Sheet', 'Range', and 'WriteMode' ('inplace',
        'overwritesheet', 'append' or 'replacefile'). 'FileType' ('text' or 'spreadsheet')
        overrules the extension. 'UseExcel', 'AutoFitWidth' and 'PreserveFormat' have no effect.

    Returns
    -------
    None

    See Also
    --------
    writetable : Write a DataFrame with its names and its text.
    readmatrix : Read the matrix back.

    Notes
    -----
    In text, doubles get 15 significant digits, so they may not read back exactly. A sheet keeps
    every bit, and the workbook's other cells and sheets. A failed write leaves the old file whole.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "a.csv"
    >>> writematrix([[1, 1 / 3], [1e-5, float("nan")]], file)
    >>> print(file.read_text(), end="")
    1,0.333333333333333
    1e-05,NaN
    """
    if isinstance(a, str | os.PathLike):
        raise TypeError("writematrix: the matrix comes first, as in writematrix(a, 'a.csv').")
    given = named_options("writematrix", pairs, options, OPTIONS)
    array = numeric_array(a, "writematrix: the matrix")
    matrix = array.reshape(len(array), array.size // max(len(array), 1), order="F")
    block = Block([matrix], is_vector=len(matrix) == 1 and np.ndim(a) == 1)
    write_block("writematrix", block, path_from("writematrix", filename), given)
