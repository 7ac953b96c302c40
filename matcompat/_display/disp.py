"""disp and display: print a value as MATLAB's command window does."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from matcompat._display.formats import FORMATS, Window
from matcompat._display.layout import bare_lines, joined, named_lines, output_encoding

_FORMATS_BY_PLAIN_NAME = {name.lower(): format for name, format in FORMATS.items()}


def disp(x: Any, *, format: str = "short", width: int = 80, compact: bool = False) -> None:
    """Print a value as MATLAB does, without its name or class.

    MATLAB: format long; disp(X)    Python: disp(x, format="long")

    Parameters
    ----------
    x : array_like, str, mapping, or any value that `load` returns
        Python numbers and lists of them are double, a NumPy dtype keeps its class, and a 1-D
        array is a row.
    format : {"short", "long", "shortE", "longE", "shortG", "longG", "bank"}
        In any letter case, with or without MATLAB's space: "short g".
    width : int
        The characters in a line of the window. Wider arrays wrap into blocks of columns.
    compact : bool
        Leave out blank lines, as MATLAB's `format compact` does.

    Returns
    -------
    None
        The text goes to standard output. A character that its encoding lacks is escaped.

    See Also
    --------
    display : Print the name and the class too.
    num2str : Write numbers as text, to join with other text.

    Examples
    --------
    >>> disp([[0.5, 0], [-1, 2]])
        0.5000         0
       -1.0000    2.0000
    >>> disp(1 / 3, format="long")
       0.333333333333333
    """
    _print(bare_lines(x, _window("disp", format, width, compact)))


def display(
    x: Any, name: str = "ans", *, format: str = "short", width: int = 80, compact: bool = False
) -> None:
    """Print a value under a name, as MATLAB does after a line that has no semicolon.

    MATLAB: format compact; y    Python: display(y, "y", compact=True)

    Parameters
    ----------
    x : array_like, str, mapping, or any value that `load` returns
        As for `disp`.
    name : str
        The name to print. Python does not tell a function the names of its arguments.
    format, width, compact
        As for `disp`.

    Returns
    -------
    None
        The text goes to standard output.

    See Also
    --------
    disp : Print the value alone.

    Examples
    --------
    >>> display([1500.5, 20], "y", compact=True)
    y =
       1.0e+03 *
        1.5005    0.0200
    """
    if not isinstance(name, str):
        raise TypeError(
            f"display: name is text, got {type(name).__name__}. "
            'The value comes first: display(x, "x").'
        )
    _print(named_lines(x, name or "ans", _window("display", format, width, compact)))


def _window(function: str, format: Any, width: Any, compact: Any) -> Window:
    plain_name = "".join(str(format).lower().split())
    if plain_name not in _FORMATS_BY_PLAIN_NAME:
        raise ValueError(
            f"{function}: unknown format {format!r}. The formats are {', '.join(FORMATS)}. "
            "For compact or loose spacing, use compact=True or compact=False."
        )
    if not isinstance(width, int | float | np.integer | np.floating):
        raise TypeError(f"{function}: width is a number, got {width!r}. Use, say, width=80.")
    if not 1 <= width < math.inf:
        raise ValueError(
            f"{function}: width counts the characters in a line, got {width}. Use, say, width=80."
        )
    if compact not in (True, False):
        raise TypeError(f"{function}: compact is True or False, got {compact!r}.")
    return Window(_FORMATS_BY_PLAIN_NAME[plain_name], int(width), bool(compact))


def _print(lines: list[str]) -> None:
    if lines:
        encoding = output_encoding()
        print(joined(lines).encode(encoding, "backslashreplace").decode(encoding))
