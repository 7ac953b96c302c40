"""load: read a MAT-file, or a text file of numbers."""

import errno
import os
from pathlib import Path
from typing import Any

from matcompat._errors import FileFormatError
from matcompat._files.mat.arguments import file_and_rest, sorted_words
from matcompat._files.mat.header import starts_as_mat_file
from matcompat._files.mat.names import Selection
from matcompat._files.tables.ascii import read_ascii

_OPTIONS = ("-mat", "-ascii", "-regexp")


def load(file: str | os.PathLike[str] = "matlab.mat", *names_or_options: str) -> Any:
    """Read the variables of a MAT-file, or the numbers of a text file.

    MATLAB: S = load('run.mat', 'x', 'y*')    Python: s = load("run.mat", "x", "y*")
    MATLAB: A = load('wine.data')             Python: a = load("wine.data")

    Parameters
    ----------
    file : str or Path
        A name that ends in .mat is a MAT-file, and any other extension means text. A name with
        no extension is tried with .mat first, and then as text.
    *names_or_options : str
        Variable names, in which `*` stands for any text; "-regexp" followed by regular
        expressions; "-mat" or "-ascii" to overrule the extension.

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

    Notes
    -----
    Version 7.3, and classes such as string, table and datetime, need the 'mat' extra. A value
    that cannot be decoded gives a warning and a placeholder, and the others load as usual.
    """
    path, rest = file_and_rest("load", (file, *names_or_options), _OPTIONS)
    texts = [argument for argument in rest if isinstance(argument, str)]
    if len(texts) < len(rest):
        raise TypeError(
            "load: each name or option is a str of its own. For a list, write load(file, *names)."
        )
    options, names, expressions = sorted_words("load", texts, _OPTIONS)
    selection = Selection("load", names, expressions)
    path = _existing(path, tries_mat="-ascii" not in options)
    if "-mat" in options or ("-ascii" not in options and path.suffix.lower() == ".mat"):
        from matcompat._files.mat.reading import read_variables

        return read_variables(path, selection)
    if starts_as_mat_file(path):
        fix = "Leave out '-ascii'." if "-ascii" in options else "Pass '-mat', or rename it to .mat."
        raise FileFormatError(f"load: cannot read '{path}' as text. It is a MAT-file. {fix}")
    if not selection.is_everything:
        raise ValueError(
            f"load: '{path}' is read as text, which has no variables to choose from. "
            "Leave out the names."
        )
    return read_ascii(path)


def _existing(path: Path, *, tries_mat: bool) -> Path:
    if path.suffix or not tries_mat:
        return path
    with_extension = Path(f"{path}.mat")
    if with_extension.exists():
        return with_extension
    if path.exists():
        return path
    raise FileNotFoundError(errno.ENOENT, "No such file, with or without .mat", str(path))
