"""load: read a MAT-file, or a text file of numbers."""

from __future__ import annotations

import errno
import os
from pathlib import Path
from typing import Any, BinaryIO

from matcompat._errors import FileFormatError
from matcompat._files.mat.arguments import file_and_rest, options_and_names
from matcompat._files.mat.formats.header import starts_as_mat_file
from matcompat._files.mat.names import Selection
from matcompat._files.tables.ascii import read_ascii

_OPTIONS = ("-mat", "-ascii", "-regexp")


def load(file: str | os.PathLike[str] | BinaryIO = "matlab.mat", *names_or_options: str) -> Any:
    """Read the variables of a MAT-file, or the numbers of a text file.

    MATLAB: S = load('run.mat', 'x', 'y*')    Python: s = load("run.mat", "x", "y*")
    MATLAB: A = load('wine.data')             Python: a = load("wine.data")

    Parameters
    ----------
    file : str, Path or binary file object
        A name with no extension is tried with .mat first. The file is read as text, unless its
        name ends in .mat or it starts as a MAT-file does. A file object holds a MAT-file.
    *names_or_options : str
        Variable names, in which `*` stands for any text; "-regexp" followed by regular
        expressions; "-mat" or "-ascii" to choose the format.

    Returns
    -------
    Struct or ndarray
        For a MAT-file, its variables with MATLAB's classes and shapes. A 1×1 number is a NumPy
        scalar, a char row a str, a cell an object array and a 1×1 struct a Struct. For text, a
        2-D array of doubles.

    Raises
    ------
    FileFormatError
        If the file is damaged, or is not what its name says.

    See Also
    --------
    save, readmatrix

    Notes
    -----
    Version 7.3, and classes such as string, table and datetime, need the 'mat' extra. A value
    that cannot be decoded gives a warning and a placeholder, and the others load as usual.
    """
    source, rest = file_and_rest("load", (file, *names_or_options), _OPTIONS)
    texts = [argument for argument in rest if isinstance(argument, str)]
    if len(texts) < len(rest):
        raise TypeError(
            "load: each name or option is a str of its own. For a list, write load(file, *names)."
        )
    options, names, expressions = options_and_names("load", texts, _OPTIONS)
    selection = Selection("load", names, expressions)
    if isinstance(source, Path):
        source = _existing(source, tries_mat="-ascii" not in options)
        if _holds_text(source, options):
            if not selection.is_everything:
                raise ValueError(
                    f"load: '{source}' is read as text, which has no variables to choose from. "
                    "Leave out the names."
                )
            return read_ascii(source)
    elif "-ascii" in options:
        raise TypeError("load: a file object holds a MAT-file. With '-ascii', pass a file's name.")
    from matcompat._files.mat.load_variables import load_variables

    return load_variables(source, selection)


def _existing(path: Path, *, tries_mat: bool) -> Path:
    """The dot in a name such as run_0.5 starts no extension, so that name too may lack .mat."""
    if not tries_mat or (path.suffix and path.exists()):
        return path
    with_extension = Path(f"{path}.mat")
    if with_extension.exists():
        return with_extension
    if path.suffix or path.exists():
        return path
    raise FileNotFoundError(errno.ENOENT, "No such file, with or without .mat", str(path))


def _holds_text(path: Path, options: set[str]) -> bool:
    if "-ascii" not in options:
        return not ("-mat" in options or path.suffix.lower() == ".mat" or starts_as_mat_file(path))
    if starts_as_mat_file(path):
        raise FileFormatError(
            f"load: cannot read '{path}' as text. It is a MAT-file. Leave out '-ascii'."
        )
    return True
