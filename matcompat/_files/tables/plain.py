"""The commonest text file, read at NumPy's speed: plain numbers and one kind of separator.

This is a shortcut only. It declines whatever a rule of the reader might have to judge.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from matcompat._arrays import Array
from matcompat._files.tables.bulk import parsed
from matcompat._files.tables.cells import is_number, kind_of
from matcompat._files.tables.source import with_newlines

_HEAD_BYTES = 1 << 16
_OPENED_AS_ARCHIVES = (".gz", ".bz2", ".xz", ".lzma")
_SURE_DECIMAL_POINT = re.compile(r"\.(?!\d{3}\b)|\.(?<=\b0\.)")


class Plain(NamedTuple):
    matrix: Array
    names: list[str]


def plain_matrix(path: Path, *, allow_names: bool, numbers_only: bool = False) -> Plain | None:
    """Read numbers below a line of names, or else below comments. Return None for other files.

    With `numbers_only`, a file that has names is one of those, and is not parsed.
    """
    # A pipe can be read only once.
    if not os.path.isfile(path) or path.suffix in _OPENED_AS_ARCHIVES:
        return None
    with open(path, "rb", buffering=0) as file:
        head = with_newlines(file.read(_HEAD_BYTES).decode(errors="replace"))
        is_whole = not file.read(1)
    lines = head.split("\n", -1 if is_whole else 100)
    skipped = _lines_above(lines, allow_names)
    delimiter = next(filter(lines[skipped].__contains__, ",;\t"), None)
    names = lines[0].split(delimiter) if allow_names and skipped else []
    if numbers_only and names:
        return None
    if not _looks_plain(head, lines[skipped], delimiter, allow_names) or not _are_names(names):
        return None
    matrix = _parsed(lines if is_whole else path.absolute(), delimiter, skipped)
    if matrix is None or len(names) not in (0, matrix.shape[1]):
        return None
    return Plain(matrix, names)


def _parsed(lines: list[str] | Path, delimiter: str | None, skipped: int) -> Array | None:
    """Without a delimiter, NumPy would split a number at a no-break space inside it."""
    if isinstance(lines, Path):
        encoding = "utf-8-sig" if delimiter else "ascii"
        return parsed(lines, delimiter, skiprows=skipped, encoding=encoding)
    return parsed(lines[skipped:], delimiter) if delimiter or all(map(str.isascii, lines)) else None


def _looks_plain(head: str, first: str, delimiter: str | None, groups: bool) -> bool:
    is_numeric = _starts_with_number(first) and "\0" not in head
    return is_numeric and not _may_hold_signs_in_numbers(head, first, delimiter, groups)


def _lines_above(lines: list[str], allow_names: bool) -> int:
    if allow_names:
        return int(len(lines) > 1 and not _starts_with_number(lines[0]))
    skipped = 0
    while skipped < len(lines) - 1 and lines[skipped][:1] in ("", "%"):
        skipped += 1
    return skipped


def _may_hold_signs_in_numbers(head: str, first: str, delimiter: str | None, groups: bool) -> bool:
    """Tell whether lines may be like '1,05' or, where `groups` of digits count, like '1.250'."""
    if len(first) < 40 and is_number(first) and re.search(r"[, ]0\d|-0,", head):
        return True
    start = head.find(first)
    has_points = groups and delimiter != "," and head.find(".", start) >= 0
    return has_points and not _SURE_DECIMAL_POINT.search(head, start, head.rfind("\n") + 1)


def _starts_with_number(line: str) -> bool:
    return line.lstrip(" +-.")[:1].isdigit()


def _are_names(cells: list[str]) -> bool:
    for cell in cells:
        name = cell.strip(' "')
        is_one_cell = cell.count('"') % 2 == 0 and set(name).isdisjoint(",;|\t")
        if not (name[:1].isalpha() and is_one_cell and kind_of(name) == "word"):
            return False
    return True
