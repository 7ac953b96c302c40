"""A text file's content, and the quick way to its numbers when every row is clean."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import FileFormatError, UnreadableError
from matcompat._files.sniff import foreign_format

ENCODING_ADVICE = (
    "Save it as UTF-8, or name its encoding with readmatrix's 'Encoding' option, "
    "such as 'windows-1252' or 'UTF-16'."
)
UNDECODED = "\ufffd"

_BLOCK_CHARACTERS = 1 << 16


@contextmanager
def naming_file(function: str, path: Path) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise FileFormatError(f"{function}: cannot read '{path}'. {error}") from None


def read_content(path: Path) -> bytes:
    with open(path, "rb", buffering=0) as file:
        content = file.readall()
    if cause := foreign_format(content[:1024]) if content else "The file is empty.":
        raise UnreadableError(cause)
    return content


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """Return a file's text with every line end as a newline.

    Bytes that do not decode become UNDECODED, which does no harm in a comment or a header.
    """
    text = with_newlines(read_content(path).decode(encoding, errors="replace"))
    # DOS programs end a file with Ctrl-Z.
    text = text.removesuffix("\x1a")
    if not text or text.isspace():
        raise UnreadableError("The file is empty.")
    if "\0" in text:
        raise UnreadableError(
            f"It is a binary file, or text in another encoding than {encoding}. "
            "For a spreadsheet, pass readmatrix 'FileType', 'spreadsheet'. "
            f"For text: {ENCODING_ADVICE}"
        )
    return text


def with_newlines(text: str) -> str:
    """Drop a byte-order mark, and make every line end a newline."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff")


def blocks_of(text: str, start: int = 0) -> Iterator[str]:
    """Cut text into runs of whole lines, each without its last newline."""
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARACTERS)
        if end < 0:
            end = len(text) - text.endswith("\n")
        yield text[start:end]
        start = end + 1


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    """Iterate over lines without holding them all at once."""
    return chain.from_iterable(block.split("\n") for block in blocks_of(text, start))


def clean_numbers(
    lines: Iterable[str] | Path, delimiter: str | None, skip: int = 0, encoding: str | None = None
) -> Array | None:
    """Parse equally long rows of plain numbers, or return None. One line must hold something."""
    try:
        return np.loadtxt(
            lines, delimiter=delimiter, comments=None, skiprows=skip, ndmin=2, encoding=encoding
        )
    except ValueError:
        return None


def shown(cell: str) -> str:
    """Quote a cell for a message."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")
