"""A rectangle of cells, as 'Range' names it."""

import re
from typing import Any, NamedTuple

import numpy as np


class Area(NamedTuple):
    """Rows and columns count from 1, and None leaves an edge open."""

    top: int | None = None
    left: int | None = None
    bottom: int | None = None
    right: int | None = None

    @property
    def rows(self) -> slice:
        return slice((self.top or 1) - 1, self.bottom)

    @property
    def columns(self) -> slice:
        return slice((self.left or 1) - 1, self.right)


def area_from(function: str, value: Any) -> Area:
    """Read a range in A1 notation, or as numbers.

    >>> area_from("f", "B2:D9"), area_from("f", "C:C").columns
    (Area(top=2, left=2, bottom=9, right=4), slice(2, 3, None))
    """
    edges = _edges_in(value) if isinstance(value, str) else np.ravel(value).tolist()
    if len(edges) in (1, 2, 4) and all(edge is None or is_whole(edge, 1) for edge in edges):
        area = Area(*(edge and int(edge) for edge in edges))
        if all(part.stop is None or part.start < part.stop for part in (area.rows, area.columns)):
            return area
    raise ValueError(
        f"{function}: 'Range' must be like 'B2:D9', 'B2', 'B:D', '2:9' or [2, 2, 9, 4], "
        f"from the top left to the bottom right, got {value!r}."
    )


def is_whole(value: object, least: int) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        return False
    return float(value).is_integer() and least <= float(value) < 2**53


def cell_name(row: int, column: int) -> str:
    """Name a cell in A1 notation.

    >>> cell_name(2, 28)
    'AB2'
    """
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _edges_in(text: str) -> list[Any]:
    """Return [top, left, bottom, right], or nothing for text that is not in A1 notation."""
    text = text.replace("$", "").replace(" ", "").upper()
    if not re.fullmatch(r"(?a)[A-Z]+\d+(:[A-Z]+\d+)?|[A-Z]+:[A-Z]+|\d+:\d+", text):
        return []
    edges: list[int | None] = []
    for corner in text.split(":"):
        letters = corner.rstrip("0123456789")
        digits = corner[len(letters) :]
        edges += [int(digits) if digits else None, column_number(letters) or None]
    return edges
