"""MATLAB's writetable."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from matcompat._arrays import is_pandas
from matcompat._calling.arguments import named_options
from matcompat._files.tables.options import flag, path_from
from matcompat._files.tables.writers.destination import OPTIONS, write_block
from matcompat._files.tables.writers.frames import block_of_frame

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
    if isinstance(t, str | os.PathLike):
        raise TypeError("writetable: the table comes first, as in writetable(t, 'a.csv').")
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
    # Such an index holds what MATLAB keeps in a variable, such as the groups of a summary.
    holds_data = t.index.dtype.kind in "Mm" or any(name is not None for name in t.index.names)
    with_index = flag("writetable", given, "WriteRowNames", holds_data)
    block = block_of_frame("writetable", t, with_index=with_index)
    if "WriteVariableNames" in given:
        block = block._replace(shows_names=flag("writetable", given, "WriteVariableNames", True))
    write_block("writetable", block, path_from("writetable", filename), given)
