"""Open a MAT-file of any version, and read the variables that a call asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matcompat._calling.arguments import quoted
from matcompat._errors import FileFormatError, UnreadableError, warn
from matcompat._files.mat import header, v4
from matcompat._files.mat.extra import require_matio
from matcompat._files.mat.header import Header
from matcompat._files.mat.names import Selection
from matcompat._files.mat.problems import damaged, truncated
from matcompat._files.mat.source import Source
from matcompat._files.mat.v5 import V5Source
from matcompat._files.sniff import foreign_format
from matcompat._struct import Struct

_HEAD_SIZE = 1024
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_GET_ANOTHER = "Get a whole copy of the file."


def read_variables(path: Path, selection: Selection) -> Struct:
    with opened(path, "load: cannot read", converts=True) as source:
        if source.damage and not selection.is_complete_within(source.names):
            rescue = f" You can still load by name: {quoted(source.names)}." if source.names else ""
            raise UnreadableError(f"{source.damage} {_GET_ANOTHER}{rescue}")
        variables = {}
        names_by_note: dict[str, dict[str, None]] = {}
        for name in source.names:
            if name in selection:
                variables[name] = read_variable(source, name)
                while source.notes:
                    names_by_note.setdefault(source.notes.pop(), {})[name] = None
    for note, names in names_by_note.items():
        warn(f"load: in {quoted(names)} of '{path}', {note}.")
    if absent := selection.unmatched(variables):
        warn(f"load: '{path}' has no variable {quoted(absent)}. It has {quoted(source.names)}.")
    return Struct.of_class("struct", variables)


def read_variable(source: Source, name: str) -> Any:
    try:
        return source.read(name)
    except (MemoryError, ImportError):
        raise
    except Exception as error:
        # SciPy, mat-io and h5py meet damage with errors of many kinds.
        problem = error if isinstance(error, UnreadableError) else damaged(error)
        raise UnreadableError(
            f"{problem} That is in the variable '{name}'. {_GET_ANOTHER[:-1]}, "
            "or load the other variables by name."
        ) from error


@contextmanager
def opened(path: Path, failure: str, *, converts: bool) -> Iterator[Source]:
    """Open a MAT-file. An UnreadableError inside the block becomes a FileFormatError."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_SIZE)
            file_header = Header.parse(head)
            if byte_order := v4.byte_order_of(head):
                yield v4.V4Source(file, byte_order)
            elif file_header is None:
                raise UnreadableError(_what_else(head))
            elif file_header.is_hdf5:
                require_matio(f"Reading the v7.3 file '{path}'")
                from matcompat._files.mat import v73

                with v73.opened(path, converts=converts) as source:
                    yield source
            else:
                yield V5Source(file, file_header, converts=converts)
    except UnreadableError as error:
        raise FileFormatError(f"{failure} '{path}'. {error}") from error.__cause__


def _what_else(head: bytes) -> str:
    if not head:
        return f"It is empty. {_GET_ANOTHER}"
    if foreign := foreign_format(head):
        return foreign
    if head.startswith(b"MATLAB"[: len(head)]):
        is_cut = len(head) < header.SIZE
        problem = truncated("it ends inside its header") if is_cut else damaged("in its header")
        return f"{problem} {_GET_ANOTHER}"
    if head.startswith((b"Octave-1-", _HDF5_SIGNATURE)):
        return "It is Octave's own format or plain HDF5. In Octave, save it with 'save -v7'."
    return "It is not a MAT-file. If it holds numbers as text, pass '-ascii'."
