"""MATLAB's writematrix."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matcompat._calling.arguments import named_options
from matcompat._files.atomic import replacing
from matcompat._files.tables.digits import delimited_chunks, numeric_array
from matcompat._files.tables.options import choice, delimiter_from, names_spreadsheet, path_from

_OPTIONS = ("Delimiter", "WriteMode", "FileType")
_TEXT_SUFFIXES = (".txt", ".csv", ".dat", ".tsv")


def writematrix(
    a: Any, filename: str | os.PathLike[str] = "matrix.txt", *pairs: Any, **options: Any
) -> None:
    """Write a matrix as delimited text.

    ::

        MATLAB: writematrix(A, 'a.csv')
        Python: writematrix(a, "a.csv")

        MATLAB: writematrix(A, 'a.txt', 'Delimiter', 'tab')
        Python: writematrix(a, "a.txt", "Delimiter", "tab")

    Parameters
    ----------
    a : array_like
        Numbers or logicals. A 1-D array is a row, and dimensions past the second become columns.
    filename : str or path
        A .txt, .csv, .dat or .tsv file. A name without an extension gains .txt.
    *pairs, **options
        'Delimiter' (a comma by default), 'WriteMode' ('overwrite' or 'append') and 'FileType'
        ('text' allows any extension).

    Notes
    -----
    Doubles get 15 significant digits, so they may not read back exactly: `save` keeps every bit.
    A failed write leaves the old file whole. Spreadsheets are not written.
    """
    if isinstance(a, str | os.PathLike):
        raise TypeError("writematrix: the matrix comes first, as in writematrix(a, 'a.csv').")
    given = named_options("writematrix", pairs, options, _OPTIONS)
    path = _text_path(path_from("writematrix", filename), given)
    delimiter = delimiter_from("writematrix", given.get("Delimiter", ","))
    mode = choice("writematrix", given, "WriteMode", ("overwrite", "append"))
    array = numeric_array(a, "writematrix: the matrix")
    matrix = array.reshape(len(array), array.size // max(len(array), 1), order="F")
    chunks = delimited_chunks(matrix, delimiter)
    if mode == "append" and path.exists():
        _append(path, chunks)
        return
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.writelines(chunks)


def _append(path: Path, chunks: Iterable[bytes]) -> None:
    """Add in place: copying the file for each row would make a logging loop quadratic."""
    size = path.stat().st_size
    file = path.open("r+b")
    try:
        with file:
            file.seek(max(size - 1, 0))
            if file.read() not in b"\r\n":
                file.write(b"\n")
            file.writelines(chunks)
    except BaseException:
        os.truncate(path, size)
        raise


def _text_path(path: Path, given: dict[str, Any]) -> Path:
    if names_spreadsheet("writematrix", path.suffix, given):
        raise ValueError(
            f"writematrix: cannot write the spreadsheet '{path}'. "
            "Write a .csv file, which spreadsheet programs open."
        )
    if not path.suffix:
        return path.with_name(path.name + ".txt") if path.name else path
    if path.suffix.lower() not in _TEXT_SUFFIXES and "FileType" not in given:
        raise ValueError(
            f"writematrix: '{path.suffix}' is not an extension for text. "
            "Use .txt, .csv or .dat, or pass 'FileType', 'text'."
        )
    return path
