"""MATLAB's readtable."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, Any

from matcompat._errors import require
from matcompat._files.tables.options import choice, flag, given_options, read_options
from matcompat._files.tables.reader import source_from

if TYPE_CHECKING:
    import pandas as pd

_OWN_OPTIONS = (
    *("ReadVariableNames", "VariableNamingRule", "PreserveVariableNames", "ReadRowNames"),
    *("DateLocale", "HeaderLines"),
)


def readtable(filename: str | os.PathLike[str], *pairs: Any, **options: Any) -> pd.DataFrame:
    """Read a text file or a spreadsheet as a table, with its names, text and dates.

    ::

        MATLAB: T = readtable('wine.csv', 'VariableNamingRule', 'preserve')
        Python: t = readtable("wine.csv", "VariableNamingRule", "preserve")

    The table is found as `readmatrix` finds it. This needs the 'pandas' extra.

    Parameters
    ----------
    filename : str or path
        A spreadsheet (which needs the 'excel' extra) or any text file.
    *pairs, **options
        Name-value pairs or keywords: those of `readmatrix` except 'OutputType', and
        'ReadVariableNames', 'VariableNamingRule', 'PreserveVariableNames', 'ReadRowNames'
        and 'DateLocale'.

    Returns
    -------
    DataFrame
        What `load` gives for the same table in a MAT-file. Numbers are doubles, and text is `str`.
        If a heading had to be repaired, ``attrs["VariableDescriptions"]`` holds all headings.

    Raises
    ------
    FileFormatError
        If the file holds no table or is ambiguous. The message names the option that settles it.

    See Also
    --------
    readmatrix : Reads the numbers only, and needs no pandas.
    writetable : Writes such a table.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "birds.csv"
    >>> _ = file.write_text("name,Body length (cm)\\nwren,10\\nrook,45\\n")
    >>> readtable(file).to_dict("list")
    {'name': ['wren', 'rook'], 'BodyLength_cm_': [10.0, 45.0]}
    """
    require("pandas", package="pandas", extra="pandas", purpose="readtable")
    from matcompat._files.tables.variables import FrameOptions, read_frame

    source = source_from("readtable", filename)
    given = given_options("readtable", pairs, options, _OWN_OPTIONS)
    if "HeaderLines" in given:
        given.setdefault("NumHeaderLines", given["HeaderLines"])
    is_set = partial(flag, "readtable", given)
    reading = read_options("readtable", source.path.suffix, given)._replace(
        wants_names=True,
        has_names=is_set("ReadVariableNames", True) if "ReadVariableNames" in given else None,
    )
    rule = choice("readtable", given, "VariableNamingRule", ("modify", "preserve"))
    frame_options = FrameOptions(
        preserves_names=is_set("PreserveVariableNames", rule == "preserve"),
        has_row_names=is_set("ReadRowNames", False),
        is_day_first=given["DateLocale"] != "en_US" if "DateLocale" in given else None,
    )
    with source:
        return read_frame(source, reading, frame_options)
