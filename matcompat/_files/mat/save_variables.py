"""Write variables to a MAT-file of any version, or add them to one."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from matcompat._errors import UnreadableError
from matcompat._files.atomic import is_stream, locked, overwriting
from matcompat._files.mat.arguments import File, name_of
from matcompat._files.mat.extra import require_h5py, require_matio
from matcompat._files.mat.formats import v4, v5_writer
from matcompat._files.mat.formats.header import NATIVE
from matcompat._files.mat.formats.mat_file import Hooks, MatFile
from matcompat._files.mat.formats.v5_reader import V5File
from matcompat._files.mat.load_variables import opened, read_variable
from matcompat._files.mat.nodes import Node, first_object_class
from matcompat._files.mat.objects.decoder import ObjectDecoder
from matcompat._files.mat.prepare import prepare
from matcompat._files.mat.problems import TOO_DEEP


def save_variables(
    file: File, variables: Mapping[str, Any], version: str | None, *, compress: bool, append: bool
) -> None:
    nodes = prepare(variables)
    # The stack closes the old file before it is replaced, as Windows demands.
    with ExitStack() as stack:
        if append and isinstance(file, Path):
            stack.enter_context(locked(file))
        target = stack.enter_context(
            overwriting(file) if isinstance(file, Path) else _filling(file)
        )
        old: Any = None
        keeps_store = False
        if append and _has_content(file):
            old = stack.enter_context(opened(file, "save: cannot append to"))
            if old.damage:
                raise UnreadableError(f"{old.damage} Save to a new file.")
            if version is None and isinstance(old, V5File) and old.variables:
                compress &= any(variable.is_compressed for variable in old.variables.values())
            version = _version_to_append(file, old, version)
            keeps_store = _can_keep_store(old, nodes)
            nodes = nodes if keeps_store else _to_write_again(old, nodes) | nodes
            if old.byte_order != NATIVE:
                old = None
        if version == "-v4":
            v4.write(target, nodes, old)
        elif version == "-v7.3":
            require_h5py("Saving with '-v7.3'")
            from matcompat._files.mat.formats import v73_writer

            v73_writer.write(
                target, *_with_object_store(nodes), old, keeps_store=keeps_store, compress=compress
            )
        else:
            is_v6 = version == "-v6"
            v5_writer.write(
                target,
                *_with_object_store(nodes),
                old,
                keeps_store=keeps_store,
                is_v6=is_v6,
                compress=compress and not is_v6,
            )


@contextmanager
def _filling(file: BinaryIO) -> Iterator[BinaryIO]:
    """Yield a temporary file, whose content goes to the file object if the block succeeds."""
    with tempfile.TemporaryFile() as temporary:
        yield temporary
        temporary.seek(0)
        # One that cannot be read back, such as standard output, is written to where it stands.
        if _can_read_back(file):
            file.seek(0)
            file.truncate()
        shutil.copyfileobj(temporary, file)
        getattr(file, "flush", bool)()


def _can_read_back(file: BinaryIO) -> bool:
    return all(getattr(file, ability, bool)() for ability in ("readable", "seekable"))


def _has_content(file: File) -> bool:
    if isinstance(file, Path):
        return not is_stream(file) and file.exists() and file.stat().st_size > 0
    if not _can_read_back(file):
        raise ValueError("save: '-append' has to read the file object too. Open it with 'r+b'.")
    return file.seek(0, os.SEEK_END) > 0


def _with_object_store(nodes: dict[str, Node]) -> tuple[dict[str, Node], Node | None]:
    for name, node in nodes.items():
        if matlab_class := first_object_class(node):
            require_matio(f"Saving the {matlab_class} in '{name}'")
            from matcompat._files.mat.objects.store import with_object_store

            try:
                return with_object_store(nodes)
            except RecursionError:
                raise ValueError(f"save: objects are {TOO_DEEP}. Flatten them.") from None
    return nodes, None


def _version_to_append(file: File, old: MatFile, asked: str | None) -> str:
    if asked is not None and asked not in old.versions:
        raise ValueError(
            f"save: '-append' cannot change the version of {name_of(file)}, which is "
            f"{old.versions[0][1:]}. Leave out '{asked}', or load the file and save it again."
        )
    return asked or old.versions[0]


def _can_keep_store(old: MatFile, new: Mapping[str, Node]) -> bool:
    """A file has one object store, which is built anew when objects come or go."""
    return (
        old.has_objects
        and old.byte_order == NATIVE
        and not any(map(first_object_class, new.values()))
        and not any(_holds_objects(old, name) for name in old.names if name in new)
    )


def _holds_objects(mat_file: MatFile, name: str) -> bool:
    references: list[object] = []
    if mat_file.has_objects and not mat_file.is_numeric(name):
        read_variable(mat_file, name, Hooks([], lambda *reference: references.append(reference)))
    return bool(references)


def _to_write_again(old: MatFile, new: Mapping[str, Node]) -> dict[str, Node]:
    """The old variables whose bytes cannot stay, in a new store or another byte order."""
    decoder = ObjectDecoder(old, converts=False)
    variables = {
        name: read_variable(old, name, decoder.hooks([]))
        for name in old.names
        if name not in new and (old.byte_order != NATIVE or _holds_objects(old, name))
    }
    try:
        return prepare(variables)
    except ValueError as error:
        raise ValueError(
            "save: this '-append' has to write some of the file's variables again, and one of "
            f"them would be lost. Save to a new file. ({error})"
        ) from None
