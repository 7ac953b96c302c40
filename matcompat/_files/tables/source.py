"""A file that a function was asked to read, and its text."""

import os
from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from itertools import chain
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from matcompat._errors import FileFormatError, UnreadableError
from matcompat._files.sniff import foreign_format

ENCODING_ADVICE = (
    "Save it as UTF-8, or name its encoding with the 'Encoding' option of readmatrix or readtable, "
    "such as 'windows-1252', 'GBK' or 'UTF-16'."
)

_BLOCK_CHARACTERS = 1 << 17


class Source(NamedTuple):
    """Inside `with source:`, the cause of a refusal gains the names of function and file."""

    function: str
    path: Path

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, UnreadableError):
            raise self.error(str(error)) from None

    def error(self, cause: str) -> FileFormatError:
        return FileFormatError(f"{self.function}: cannot read '{self.path}'. {cause}")

    def content(self) -> bytes:
        with open(self.path, "rb", buffering=0) as file:
            content = file.readall()
        if cause := foreign_format(content[:1024]) if content else "The file is empty.":
            raise UnreadableError(cause)
        return content

    def text(self, encoding: str = "utf-8") -> str:
        """Return the file's text with every line end as a newline.

        Bytes that do not decode become U+FFFD, which does no harm in a comment or a title.
        """
        text = with_newlines(self.content().decode(encoding, errors="replace"))
        # DOS programs end a file with Ctrl-Z.
        text = text.removesuffix("\x1a")
        if not text or text.isspace():
            raise UnreadableError("The file is empty.")
        if "\0" in text:
            raise UnreadableError(
                f"It holds a NUL character, so it is a binary file, or text in another encoding than {encoding}. "
                "For a spreadsheet, pass readmatrix 'FileType', 'spreadsheet'. "
                f"For text: {ENCODING_ADVICE}"
            )
        return text


def existing(path: Path, suffixes: tuple[str, ...]) -> Path:
    """Give a name that no file has the first of the extensions with which one does."""
    if os.path.exists(path) or not path.name:
        return path
    return next(filter(Path.is_file, (Path(f"{path}{suffix}") for suffix in suffixes)), path)


def with_newlines(text: str) -> str:
    """Drop a byte-order mark, and make every line end a newline."""
    if "\r" in text:
        text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text.removeprefix("\ufeff")


def blocks_of(text: str, start: int = 0, stop: int | None = None) -> Iterator[str]:
    """Cut text into runs of whole lines, each without its last newline."""
    stop = len(text) if stop is None else stop
    while start < stop:
        end = text.find("\n", start + _BLOCK_CHARACTERS, stop)
        if end < 0:
            end = stop - (text[stop - 1] == "\n")
        yield text[start:end]
        start = end + 1


def lines_of(text: str, start: int = 0, stop: int | None = None) -> Iterator[str]:
    """Iterate over lines without holding them all at once."""
    return chain.from_iterable(block.split("\n") for block in blocks_of(text, start, stop))
