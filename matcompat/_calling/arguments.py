"""MATLAB's ways to pass an argument: by position, as a name-value pair, or as [] for default."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np


def is_default(value: object) -> bool:
    """Tell whether `value` is None or MATLAB's [], which both ask for the default."""
    if isinstance(value, np.ndarray):
        return value.size == 0
    return value is None or (isinstance(value, list | tuple) and not value)


def is_left_out(argument: object) -> bool:
    """Tell whether a positional argument is '', [] or None, which all skip it."""
    return not argument if isinstance(argument, str) else is_default(argument)


def named_options(
    function: str, pairs: Sequence[Any], keywords: Mapping[str, Any], names: Sequence[str]
) -> dict[str, Any]:
    """Collect name-value pairs and Python keywords under their spelling in `names`.

    Letter case and underscores do not matter. Options left at their default are omitted.

    >>> named_options("f", ("inputmin", 0), {"input_max": 5}, ["InputMin", "InputMax"])
    {'InputMin': 0, 'InputMax': 5}
    """
    if not pairs and not keywords:
        return {}
    spellings = {_plain(name): name for name in names}
    options = {}
    for given, value in [*_paired(function, pairs, names), *keywords.items()]:
        name = spellings.get(_plain(given))
        if name is None:
            raise TypeError(f"{function}: unknown option '{given}'. {_known(names)}")
        if is_default(value):
            continue
        if name in options:
            raise TypeError(f"{function}: '{name}' is given twice. Pass it once.")
        options[name] = value
    return options


def name_leading(args: Sequence[Any], names: Iterable[str]) -> list[Any]:
    """Turn the positional values before the first text into name-value pairs.

    >>> name_leading((0, "InputMin", 5), ["l", "u"])
    ['l', 0, 'InputMin', 5]
    """
    pairs: list[Any] = []
    for name, value in zip(names, args, strict=False):
        if isinstance(value, str):
            break
        pairs += [name, value]
    return [*pairs, *args[len(pairs) // 2 :]]


def quoted(names: Iterable[Any], limit: int = 20) -> str:
    return listed([f"'{name}'" for name in names], limit)


def listed(items: Any, limit: int = 20) -> str:
    """List items for a message, and cut a long list short."""
    rest = f" and {len(items) - limit} more" if len(items) > limit else ""
    return ", ".join(map(str, items[:limit])) + rest or "(none)"


def _paired(function: str, pairs: Sequence[Any], names: Sequence[str]) -> list[tuple[str, Any]]:
    for name in pairs[::2]:
        if not isinstance(name, str):
            raise TypeError(f"{function}: expected an option name, got {name!r}. {_known(names)}")
    if len(pairs) % 2:
        raise TypeError(
            f"{function}: '{pairs[-1]}' is not followed by a value. "
            f"Options come in name-value pairs. {_known(names)}"
        )
    return list(zip(pairs[::2], pairs[1::2], strict=True))


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _known(names: Sequence[str]) -> str:
    return f"The options are {quoted(names)}." if names else "It takes no options."
