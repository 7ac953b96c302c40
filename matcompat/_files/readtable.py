"""MATLAB's readtable."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from matcompat._arrays import Array
from matcompat._errors import UnreadableError, require, warn
from matcompat._files.tables.cells import UNDECODED, shown, text_of
from matcompat._files.tables.headings import distinct_names, valid_names
from matcompat._files.tables.options import ReadOptions, choice, flag, given_options, read_options
from matcompat._files.tables.plain import plain_matrix
from matcompat._files.tables.reader import find_table, source_from
from matcompat._files.tables.source import Source
from matcompat._files.tables.table import doubt_of_sheet

if TYPE_CHECKING:
    import pandas as pd

_OWN_OPTIONS = (
    *("ReadVariableNames", "VariableNamingRule", "PreserveVariableNames", "ReadRowNames"),
    *("TextType", "DatetimeType", "DateLocale", "HeaderLines"),
)
_DEFAULTS = ReadOptions(is_spreadsheet=False, wants_names=True)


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
        'ReadVariableNames', 'VariableNamingRule', 'PreserveVariableNames', 'ReadRowNames',
        'TextType', 'DatetimeType' and 'DateLocale'.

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
    source = source_from("readtable", filename)
    given = given_options("readtable", pairs, options, _OWN_OPTIONS)
    if "HeaderLines" in given:
        given.setdefault("NumHeaderLines", given["HeaderLines"])
    reading = read_options("readtable", source.path.suffix, given)._replace(wants_names=True)
    if "ReadVariableNames" in given:
        reading = reading._replace(has_names=flag("readtable", given, "ReadVariableNames", True))
    with source:
        headings, columns = _headings_and_columns(source, reading, not _keeps_dates_as_text(given))
        return _frame(headings, columns, given)


def _headings_and_columns(
    source: Source, options: ReadOptions, with_dates: bool
) -> tuple[list[str], list[Array]]:
    from matcompat._files.tables.variables import LEAST_FOR_PANDAS, variables_of

    if options == _DEFAULTS and os.path.getsize(source.path) < LEAST_FOR_PANDAS:
        plain = plain_matrix(source.path, allow_names=True)
        if plain and UNDECODED not in "".join(plain.names):
            headings = [name.strip().strip('"').strip() for name in plain.names]
            return headings or [""] * plain.matrix.shape[1], list(plain.matrix.T)
    table = find_table(source, options)
    columns = variables_of(table, with_dates=with_dates)
    if not columns:
        raise UnreadableError("It holds no table in the part that was asked for.")
    written = None if options.has_names is False else table.headings_for(len(columns))
    headings = [heading.strip() for heading in written or [""] * len(columns)]
    table.check_decoded(headings)
    for column in columns:
        if column.dtype == object:
            table.check_decoded(column)
    totals = table.totals(column for column in columns if column.dtype == float)
    doubt = table.converter.doubt_among([column.dtype == float for column in columns])
    is_prose = len(columns) == 1 and columns[0].dtype == object
    sheet = doubt_of_sheet(options.sheet, table.sheet_names) if is_prose else None
    for note in filter(None, (doubt, totals, sheet)):
        source.warn(note)
    return headings, columns


def _frame(headings: list[str], columns: list[Array], given: Mapping[str, Any]) -> pd.DataFrame:
    from matcompat._files.mat.objects.tables import RESERVED_NAMES, frame_of_variables

    rule = choice("readtable", given, "VariableNamingRule", ("modify", "preserve"))
    preserves = flag("readtable", given, "PreserveVariableNames", rule == "preserve")
    repaired = distinct_names if preserves else valid_names
    rows = len(columns[0])
    labels: dict[str, Any] = {}
    if flag("readtable", given, "ReadRowNames", False):
        dimensions = [*repaired([headings[0] or "Row"]), "Variables"]
        labels = {"row_names": _row_names(columns[0]), "dimensions": dimensions}
        headings, columns = headings[1:], columns[1:]
    names = repaired(headings, RESERVED_NAMES)
    is_repaired = any(
        heading not in ("", name) for heading, name in zip(headings, names, strict=True)
    )
    variables = [_typed(name, column, given) for name, column in zip(names, columns, strict=True)]
    descriptions = headings if is_repaired else ()
    return frame_of_variables(names, variables, rows, descriptions=descriptions, **labels)


def _typed(name: str, column: Array, given: Mapping[str, Any]) -> Array:
    """Make a column of text dates, durations or strings."""
    from matcompat._files.tables.dates import times_in

    if column.dtype != object:
        return column
    locale = str(given.get("DateLocale", "en_US"))
    times = None if _keeps_dates_as_text(given) else times_in(column, day_first=locale != "en_US")
    if times is None:
        is_string = choice("readtable", given, "TextType", ("char", "string")) == "string"
        return column.astype("T") if is_string else column
    if times.is_ambiguous and "DateLocale" not in given:
        warn(
            f"readtable: the dates in '{name}' were read with the month first, but the day may be "
            "first. Pass 'DateLocale', 'en_US' for the month first, or 'en_GB' for the day."
        )
    return times.values


def _keeps_dates_as_text(given: Mapping[str, Any]) -> bool:
    return choice("readtable", given, "DatetimeType", ("datetime", "text")) == "text"


def _row_names(column: Array) -> list[str]:
    names = list(map(text_of, column.tolist()))
    for name, count in Counter(names).items():
        if count > 1 or not name:
            raise UnreadableError(
                f"The row name {shown(name)} is {'repeated' if name else 'empty'}. "
                "Give each row a name of its own, or leave out 'ReadRowNames'."
            )
    return names
