"""The commonest text file, read at NumPy's speed: plain numbers and one kind of separator.

This is a shortcut only. Whatever it declines goes to the full rules of `load` or `readmatrix`.
"""

import os
import re
from pathlib import Path

from matcompat._arrays import Array
from matcompat._files.tables.cells import is_dressed_number, is_number, is_word
from matcompat._files.tables.source import clean_numbers, with_newlines

_HEAD_BYTES = 1 << 16
_OPENED_AS_ARCHIVES = (".gz", ".bz2", ".xz", ".lzma")


def plain_matrix(path: Path, *, allow_names: bool) -> tuple[Array, int] | None:
    """Return a file's numbers and the count of lines above them, or None."""
    # A pipe can be read only once.
    if not os.path.isfile(path):
        return None
    with open(path, "rb", buffering=0) as file:
        content = file.read(_HEAD_BYTES)
        is_whole = not file.read(1)
    head = with_newlines(content.decode(errors="replace"))
    lines = head.split("\n")
    skipped = 0
    while skipped < len(lines) - 1 and lines[skipped][:1] in ("", "%"):
        skipped += 1
    header = ""
    if allow_names and skipped == 0 and len(lines) > 1 and not _starts_with_number(lines[0]):
        header, skipped = lines[0], 1
    first = lines[skipped]
    if not _starts_with_number(first) or "\0" in head or (allow_names and skipped > bool(header)):
        return None
    delimiter = "," if "," in first else ";" if ";" in first else "\t" if "\t" in first else None
    names = header.split(delimiter) if header else []
    if header and (header.count('"') % 2 or not all(map(_is_name, names))):
        return None
    if len(first) < 40 and is_number(first) and re.search(r"[, ]0\d|-0,", head):
        return None
    # Without a delimiter, NumPy would split a number at a no-break space inside it.
    if is_whole:
        matrix = clean_numbers(lines[skipped:], delimiter) if delimiter or head.isascii() else None
    elif path.suffix in _OPENED_AS_ARCHIVES:
        return None
    else:
        encoding = "utf-8-sig" if delimiter else "ascii"
        matrix = clean_numbers(path.absolute(), delimiter, skipped, encoding)
    if matrix is None or len(names) not in (0, matrix.shape[1]):
        return None
    return matrix, skipped


def _starts_with_number(line: str) -> bool:
    return line.lstrip(" +-.")[:1].isdigit()


def _is_name(cell: str) -> bool:
    name = cell.strip(' "')
    if not name[:1].isalpha() or not set(name).isdisjoint(",;|\t"):
        return False
    return is_word(name) and not is_dressed_number(name)
