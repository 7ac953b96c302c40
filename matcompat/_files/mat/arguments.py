"""The arguments that `load` and `save` share: a file, options, and variable names."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from matcompat._calling.arguments import quoted

File = Path | BinaryIO


class OptionsAndNames(NamedTuple):
    options: set[str]
    names: list[str]
    expressions: list[str]


def file_and_rest(
    function: str, arguments: Sequence[Any], options: Sequence[str]
) -> tuple[File, list[object]]:
    """Find the file, which MATLAB also takes after the options."""
    rest = list(arguments)
    for index, argument in enumerate(rest):
        if isinstance(argument, io.TextIOBase):
            raise TypeError(f"{function}: the file object is open as text. Add 'b' to its mode.")
        if not isinstance(argument, str | os.PathLike):
            method, ability = ("read", "readable") if function == "load" else ("write", "writable")
            if isinstance(argument, io.IOBase) and not getattr(argument, ability)():
                raise ValueError(
                    f"{function}: the file object is not {ability}. Open it with '{method[0]}b'."
                )
            if callable(getattr(argument, method, None)):
                return rest.pop(index), rest
            raise TypeError(
                f"{function}: the file's name comes first, as a str or a Path, or else a binary "
                f"file object, got a value of type {type(argument).__name__}."
            )
        if not isinstance(argument, str) or argument.lower() not in options:
            del rest[index]
            return Path(os.path.expanduser(argument)), rest
        if argument.lower() in ("-regexp", "-struct", "-fromstruct"):
            break
    return Path("matlab.mat"), rest


def name_of(file: File) -> str:
    name = file if isinstance(file, Path) else getattr(file, "name", None)
    return f"'{name}'" if isinstance(name, str | Path) else "the file object"


def options_and_names(
    function: str, arguments: Sequence[str], options: Sequence[str]
) -> OptionsAndNames:
    given = OptionsAndNames(set(), [], [])
    for argument in arguments:
        if argument.lower() in options:
            given.options.add(argument.lower())
        elif argument.startswith("-"):
            raise ValueError(
                f"{function}: unknown option '{argument}'. The options are {quoted(options)}."
            )
        else:
            (given.expressions if "-regexp" in given.options else given.names).append(argument)
    if "-regexp" in given.options and not given.expressions:
        raise ValueError(f"{function}: '-regexp' needs a regular expression after it.")
    if {"-mat", "-ascii"} <= given.options:
        raise ValueError(f"{function}: '-mat' and '-ascii' contradict each other. Pass one.")
    return given
