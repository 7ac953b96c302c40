"""A file that a function was asked to read, and its text."""

import os
from io import IncrementalNewlineDecoder
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from matcompat._errors import FileFormatError, UnreadableError, warn
from matcompat._files.sniff import foreign_format

ENCODING_ADVICE = (
    "Save it as UTF-8, or name its encoding with the 'Encoding' option of readmatrix or readtable, "
    "such as 'windows-1252', 'GBK' or 'UTF-16'."
)


class Source(NamedTuple):
    """Inside `with source:`, the cause of a refusal gains the names of function and file."""

    function: str
    path: Path
    takes_options: bool = True

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, UnreadableError):
            raise self.error(str(error)) from None

    def error(self, cause: str) -> FileFormatError:
        return FileFormatError(f"{self.function}: cannot read '{self.path}'. {self._told(cause)}")

    def warn(self, doubt: str) -> None:
        warn(f"{self.function}: in '{self.path}', {doubt[0].lower()}{self._told(doubt)[1:]}")

    def _told(self, cause: str) -> str:
        """Advice on options is of use only with a function that takes them."""
        return cause if self.takes_options else cause.replace("Pass '", "Use readmatrix with '")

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
                "It holds a NUL character, so it is a binary file, or text in another encoding "
                f"than {encoding}. For a spreadsheet, pass readmatrix 'FileType', 'spreadsheet'. "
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
