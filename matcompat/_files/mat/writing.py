"""Write variables to a MAT-file of any version, or add them to one."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

from matcompat._errors import UnreadableError
from matcompat._files.atomic import is_stream, locked, replacing
from matcompat._files.mat import v4, v5
from matcompat._files.mat.extra import require_matio
from matcompat._files.mat.nodes import Node, first_object_class
from matcompat._files.mat.prepare import prepare
from matcompat._files.mat.reading import opened, read_variable
from matcompat._files.mat.source import SequentialSource, Source


def write_variables(
    path: Path, variables: Mapping[str, Any], version: str | None, *, compress: bool, append: bool
) -> None:
    nodes = prepare(variables)
    # The old file is closed before it is replaced, as Windows demands.
    with (
        locked(path) if append else nullcontext(),
        replacing(path) as temporary,
        ExitStack() as stack,
    ):
        old = None
        if append and not is_stream(path) and path.exists() and path.stat().st_size:
            old = stack.enter_context(opened(path, "save: cannot append to", converts=False))
            if old.damage:
                raise UnreadableError(f"{old.damage} Save to a new file.")
            if version is None and isinstance(old, v5.V5Source) and old.is_uncompressed:
                compress = False
            version = _version_to_append(path, old, version)
            nodes = _to_write_again(old, nodes) | nodes
        if version == "-v4":
            with temporary.open("wb") as file:
                v4.write(file, _kept(old) | v4.checked(nodes), _sequential(old))
        elif version == "-v7.3":
            require_matio("Saving with '-v7.3'")
            from matcompat._files.mat import v73

            original = None if old is None else path
            v73.write(temporary, *_with_object_store(nodes), compress=compress, original=original)
        else:
            _write_v5(temporary, nodes, _sequential(old), is_v6=version == "-v6", compress=compress)


def _write_v5(
    path: Path, nodes: dict[str, Node], old: SequentialSource | None, *, is_v6: bool, compress: bool
) -> None:
    nodes, store = _with_object_store(nodes)
    elements = _kept(old) | v5.serialised(nodes, unicode=not is_v6)
    old_store = old.store_span if isinstance(old, v5.V5Source) else None
    if old is not None and old.byte_order != sys.byteorder:
        old_store = None
    store_element = old_store if store is None else v5.serialised_store(store)
    with path.open("wb") as file:
        v5.write(
            file, list(elements.values()), store_element, compress=compress and not is_v6, old=old
        )


def _with_object_store(nodes: dict[str, Node]) -> tuple[dict[str, Node], Node | None]:
    for name, node in nodes.items():
        if matlab_class := first_object_class(node):
            require_matio(f"Saving the {matlab_class} in '{name}'")
            from matcompat._files.mat.matio_internals import with_object_store

            return with_object_store(nodes)
    return nodes, None


def _version_to_append(path: Path, old: Source, asked: str | None) -> str:
    if isinstance(old, v5.V5Source):
        possible = ["-v7", "-v6"]
    else:
        possible = ["-v4" if isinstance(old, v4.V4Source) else "-v7.3"]
    if asked is not None and asked not in possible:
        raise ValueError(
            f"save: '-append' cannot change the version of '{path}', which is {possible[0][1:]}. "
            f"Leave out '{asked}', or load the file and save all of it again."
        )
    return asked or possible[0]


def _to_write_again(old: Source, new: Mapping[str, Node]) -> dict[str, Node]:
    """The old variables whose bytes cannot stay as they are.

    A file has one byte order, and one object store, which is built anew for new objects.
    """
    swaps_bytes = isinstance(old, SequentialSource) and old.byte_order != sys.byteorder
    if not swaps_bytes and not (old.has_objects and any(map(first_object_class, new.values()))):
        return {}
    variables = {}
    for name in old.names:
        if name not in new:
            objects_before = old.objects_met
            value = read_variable(old, name)
            if swaps_bytes or old.objects_met > objects_before:
                variables[name] = value
    try:
        return prepare(variables)
    except ValueError as error:
        raise ValueError(
            "save: this '-append' has to write some of the file's variables again, and one of "
            f"them would be lost. Save to a new file. ({error})"
        ) from None


def _sequential(old: Source | None) -> SequentialSource | None:
    return old if isinstance(old, SequentialSource) else None


def _kept(old: Source | None) -> dict[str, Any]:
    return dict(old.spans) if isinstance(old, SequentialSource) else {}
