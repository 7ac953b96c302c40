"""save: write variables to a MAT-file, or to a text file of numbers."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from matcompat._calling.arguments import quoted
from matcompat._files.atomic import appending, is_stream, overwriting
from matcompat._files.mat.arguments import File, OptionsAndNames, file_and_rest, options_and_names
from matcompat._files.mat.formats.header import starts_as_mat_file
from matcompat._files.mat.names import Selection
from matcompat._files.tables.writers.fixed_width import ascii_chunks

_VERSIONS = ("-v4", "-v6", "-v7", "-v7.3")
_TEXT_OPTIONS = ("-double", "-tabs")
_STRUCT_OPTIONS = ("-struct", "-fromstruct")
_MAT_OPTIONS = (*_VERSIONS, "-nocompression")
_OPTIONS = (*_MAT_OPTIONS, "-append", *_STRUCT_OPTIONS, "-regexp", "-mat", "-ascii", *_TEXT_OPTIONS)


def save(
    file: str | os.PathLike[str] | BinaryIO = "matlab.mat",
    /,
    *options_or_mappings: str | Mapping[str, Any],
    **variables: Any,
) -> None:
    """Write variables to a MAT-file, or with "-ascii" to a text file.

    MATLAB: save('run.mat', 'x', 'y')          Python: save("run.mat", x=x, y=y)
    MATLAB: save('run.mat', 'z', '-append')    Python: save("run.mat", "-append", z=z)
    MATLAB: save('run.mat', '-struct', 's')    Python: save("run.mat", "-struct", s)

    The file is replaced in one step, so a failed save leaves the old one whole.

    Parameters
    ----------
    file : str, Path or binary file object
        The name of a MAT-file gains .mat if it has no extension.
    *options_or_mappings : str or mapping
        A mapping gives one variable for each key. "-v7" (the default), "-v4", "-v6" and "-v7.3"
        choose the version. "-nocompression" is faster and gives up the checksum. "-append" adds
        to a file. "-ascii" writes text, with "-double" for 16 digits and "-tabs" for tabs. Other
        text chooses among the variables by name, by `*` wildcard or after "-regexp".
    **variables
        Python ints, floats and lists of them become double, NumPy dtypes are kept, a 1-D array
        becomes a row, a str is char and a dict is a struct. What `load` returns is written back
        with its class.

    Returns
    -------
    None

    See Also
    --------
    load, writematrix

    Notes
    -----
    Where MATLAB warns and leaves out a variable that a version cannot hold, this raises an error.

    Examples
    --------
    >>> from io import BytesIO
    >>> from matcompat import load
    >>> save(file := BytesIO(), x=[1, 2], name="wine")
    >>> load(file).x
    array([[1., 2.]])
    """
    if not options_or_mappings and file == "matlab.mat" and _is_mat_name(variables.get("file")):
        raise TypeError(
            "save: pass the file's name by position, as in save('run.mat', x=x). "
            "Every keyword, 'file' too, names a variable."
        )
    target, rest = file_and_rest("save", (file, *options_or_mappings), _OPTIONS)
    given = options_and_names("save", [word for word in rest if isinstance(word, str)], _OPTIONS)
    mappings = [argument for argument in rest if not isinstance(argument, str)]
    version = _checked_version(given.options)
    chosen = _chosen(target, given, mappings, variables)
    append = "-append" in given.options
    if "-ascii" in given.options:
        _write_text(target, chosen, given.options)
        return
    if isinstance(target, Path) and not (target.suffix or target.is_dir() or is_stream(target)):
        target = Path(f"{target}.mat")
    compress = "-nocompression" not in given.options
    from matcompat._files.mat.save_variables import save_variables

    save_variables(target, chosen, version, compress=compress, append=append)


def _is_mat_name(value: object) -> bool:
    return isinstance(value, str | Path) and str(value).lower().endswith(".mat")


def _checked_version(options: set[str]) -> str | None:
    if "-ascii" in options and (given := sorted(options.intersection(_MAT_OPTIONS))):
        raise ValueError(f"save: '{given[0]}' is for MAT-files. Leave out either it or '-ascii'.")
    if "-ascii" not in options and (given := sorted(options.intersection(_TEXT_OPTIONS))):
        raise ValueError(f"save: '{given[0]}' is for text. Add '-ascii', or leave it out.")
    versions = sorted(options.intersection(_VERSIONS))
    if len(versions) > 1:
        raise ValueError(f"save: a file has one version, got {quoted(versions)}. Pass one.")
    return versions[0] if versions else None


def _chosen(
    file: File, given: OptionsAndNames, mappings: Sequence[object], keywords: dict[str, Any]
) -> dict[str, Any]:
    names = given.names
    shown = repr(str(file)) if isinstance(file, Path) else "file"
    if given.options.intersection(_STRUCT_OPTIONS) and not mappings:
        if not names or names[0] not in keywords:
            raise TypeError(
                "save: '-struct' takes the struct itself, not its name. "
                f"Write save({shown}, '-struct', {names[0] if names else 's'})."
            )
        mappings, names = [keywords.pop(names[0])], names[1:]
    variables = _merged(shown, [*mappings, keywords])
    if not variables and not mappings:
        example = ", ".join(f"{name}={name}" for name in filter(str.isidentifier, names)) or "x=x"
        raise TypeError(
            "save: there is nothing to save, since Python passes values and not names. "
            f"Write save({shown}, {example})."
        )
    selection = Selection("save", names, given.expressions)
    if selection.is_everything:
        return variables
    chosen = {name: value for name, value in variables.items() if str(name) in selection}
    if absent := selection.unmatched(map(str, chosen)):
        raise ValueError(
            f"save: no variable matches {quoted(absent)}; there are {quoted(variables)}. "
            "Pass each value with its name, as in x=x."
        )
    if forgotten := [name for name in keywords if name not in chosen]:
        raise ValueError(
            f"save: {quoted(forgotten)} is passed but not among the names, so it would be left "
            "out. Remove the names, which are needed only to choose from a mapping."
        )
    # MATLAB writes text in the order of the names.
    return {name: chosen[name] for name in names if name in chosen} | chosen


def _merged(shown: str, mappings: Sequence[object]) -> dict[str, Any]:
    variables = {}
    for mapping in mappings:
        if not isinstance(mapping, Mapping):
            raise TypeError(
                f"save: a value of type {type(mapping).__name__} has no name. "
                f"Give it one, as in save({shown}, x=x)."
            )
        for name, value in mapping.items():
            if name in variables:
                raise ValueError(f"save: '{name}' is given twice. Pass it once.")
            variables[name] = value
    return variables


def _write_text(file: File, variables: Mapping[str, Any], options: set[str]) -> None:
    chunks = ascii_chunks(variables, double="-double" in options, tabs="-tabs" in options)
    if not isinstance(file, Path):
        raise TypeError("save: a file object holds a MAT-file. With '-ascii', pass a file's name.")
    if "-append" in options and not is_stream(file) and starts_as_mat_file(file):
        raise ValueError(f"save: text would ruin the MAT-file '{file}'. Leave out '-ascii'.")
    with (appending if "-append" in options else overwriting)(file) as lines:
        lines.writelines(chunks)
