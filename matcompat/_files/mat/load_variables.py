"""Open a MAT-file of any version, and read the variables that a call asks for."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from matcompat._calling.arguments import quoted
from matcompat._engine.threads import map_on_threads
from matcompat._errors import FileFormatError, UnreadableError, warn
from matcompat._files.atomic import refuse_if_locked
from matcompat._files.mat.arguments import File, name_of
from matcompat._files.mat.extra import require_h5py
from matcompat._files.mat.formats import header
from matcompat._files.mat.formats.mat_file import Hooks, MatFile
from matcompat._files.mat.formats.v4 import V4File
from matcompat._files.mat.formats.v5_reader import V5File
from matcompat._files.mat.names import Selection
from matcompat._files.mat.objects.decoder import ObjectDecoder
from matcompat._files.mat.problems import TOO_DEEP, damaged, truncated
from matcompat._files.sniff import foreign_format
from matcompat._struct import Struct

_HEAD_SIZE = 1024
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_GET_ANOTHER = "Get a whole copy of the file."
_MOST_SPOOLED_BYTES = 1 << 24


def load_variables(file: File, selection: Selection) -> Struct:
    with opened(file, "load: cannot read") as mat_file:
        if mat_file.damage and not selection.is_complete_within(mat_file.names):
            sound = mat_file.names
            rescue = f" You can still load by name: {quoted(sound)}." if sound else ""
            raise UnreadableError(f"{mat_file.damage} {_GET_ANOTHER}{rescue}")
        decoder = ObjectDecoder(mat_file, converts=True)
        notes: dict[str, list[str]] = {name: [] for name in mat_file.names if name in selection}

        def read(name: str) -> Any:
            return read_variable(mat_file, name, decoder.hooks(notes[name]))

        large = [name for name in mat_file.worth_threads() if name in notes]
        early = dict(map_on_threads(lambda k: (large[k], read(large[k])), len(large)))
        variables = {name: early[name] if name in early else read(name) for name in notes}
    names_by_note: dict[str, dict[str, None]] = {}
    for name in notes:
        for note in notes[name]:
            names_by_note.setdefault(note, {})[name] = None
    for note, names in names_by_note.items():
        warn(f"load: in {quoted(names)} of {name_of(file)}, {note}.")
    if absent := selection.unmatched(variables):
        present = quoted(mat_file.names)
        warn(f"load: {name_of(file)} has no variable {quoted(absent)}. It has {present}.")
    return Struct.of_class("struct", variables)


def read_variable(mat_file: MatFile, name: str, hooks: Hooks) -> Any:
    try:
        return mat_file.read(name, hooks)
    except RecursionError:
        problem = f"Its variable '{name}' is {TOO_DEEP}. Flatten it in MATLAB"
    except UnreadableError as error:
        problem = f"{error} That is in the variable '{name}'. {_GET_ANOTHER[:-1]}"
    raise UnreadableError(f"{problem}, or load the other variables by name.")


@contextmanager
def opened(file: File, failure: str) -> Iterator[MatFile]:
    """Open a MAT-file. An UnreadableError inside the block becomes a FileFormatError."""
    try:
        # Damaged numbers may overflow when they are converted.
        with _seekable(file) as content, np.errstate(all="ignore"):
            head = content.read(_HEAD_SIZE)
            if byte_order := header.v4_byte_order(head):
                yield V4File(content, byte_order)
            elif (file_header := header.Header.parse(head)) is None:
                raise UnreadableError(_what_else(head))
            elif file_header.is_hdf5:
                if isinstance(file, Path):
                    refuse_if_locked(content)
                require_h5py(f"Reading {name_of(file)}, which is of version 7.3,")
                from matcompat._files.mat.formats import v73_reader

                with v73_reader.opened(content, file_header) as mat_file:
                    yield mat_file
            else:
                yield V5File(content, file_header)
    except UnreadableError as error:
        raise FileFormatError(f"{failure} {name_of(file)}. {error}") from None


def _seekable(file: File) -> AbstractContextManager[Any]:
    """A pipe cannot go back, and a member of an archive does so by starting again."""
    if isinstance(file, Path):
        ours = file.open("rb")
        return ours if ours.seekable() else _copy_of(ours)
    if getattr(file, "seekable", bool)():
        file.seek(0)
        if isinstance(file, io.BytesIO) or isinstance(getattr(file, "raw", None), io.FileIO):
            return nullcontext(file)
    return _copy_of(nullcontext(file))


@contextmanager
def _copy_of(original: AbstractContextManager[BinaryIO]) -> Iterator[Any]:
    with original as file, tempfile.SpooledTemporaryFile(_MOST_SPOOLED_BYTES) as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy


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
