"""The text arguments that `load` and `save` share: a file name, options, and variable names."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from matcompat._calling.arguments import quoted


class Words(NamedTuple):
    options: set[str]
    names: list[str]
    expressions: list[str]


def file_and_rest(
    function: str, arguments: Sequence[object], options: Sequence[str]
) -> tuple[Path, list[object]]:
    """Find the file's name, which MATLAB also takes after the options."""
    rest = list(arguments)
    for index, argument in enumerate(rest):
        if not isinstance(argument, str | os.PathLike):
            raise TypeError(
                f"{function}: the file's name comes first, as a str or a Path, "
                f"got a value of type {type(argument).__name__}."
            )
        if not isinstance(argument, str) or argument.lower() not in options:
            del rest[index]
            return Path(os.path.expanduser(argument)), rest
        if argument.lower() in ("-regexp", "-struct"):
            break
    return Path("matlab.mat"), rest


def sorted_words(function: str, arguments: Sequence[str], options: Sequence[str]) -> Words:
    words = Words(set(), [], [])
    for argument in arguments:
        if argument.lower() in options:
            words.options.add(argument.lower())
        elif argument.startswith("-"):
            raise ValueError(
                f"{function}: unknown option '{argument}'. The options are {quoted(options)}."
            )
        else:
            (words.expressions if "-regexp" in words.options else words.names).append(argument)
    if "-regexp" in words.options and not words.expressions:
        raise ValueError(f"{function}: '-regexp' needs a regular expression after it.")
    if {"-mat", "-ascii"} <= words.options:
        raise ValueError(f"{function}: '-mat' and '-ascii' contradict each other. Pass one.")
    return words
