"""The arguments that the statistics share: flags, weights and trailing words."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._calling.arguments import named_options, quoted
from matcompat._calling.containers import Data, as_data
from matcompat._calling.dims import is_single_dim, refuse_numpy_keywords
from matcompat._calling.numbers import brief
from matcompat._engine.blocks import Axes, slice_length

MISSING_FLAGS = ("includenan", "includemissing", "omitnan", "omitmissing")


def parse_options(
    function: str,
    args: Sequence[Any],
    keywords: Mapping[str, Any],
    positional: Sequence[str],
    words: Mapping[str, Sequence[str]],
    named: Sequence[str] = (),
) -> dict[str, Any]:
    """Read `positional` values, then `words` such as 'omitnan', then `named` pairs.

    `words` maps the keyword for a kind of word to its choices.
    """
    if not args and not keywords:
        return {}
    refuse_numpy_keywords(function, keywords)
    names = [*positional, *words, *named]
    kind_of_word = {word: kind for kind, choices in words.items() for word in choices}
    slots = list(positional)
    pairs: list[Any] = []
    remaining = iter(args)
    for value in remaining:
        word = value.lower() if isinstance(value, str) else None
        if word == "all":
            pairs += ["dim", word]
        elif word in kind_of_word:
            pairs += [kind_of_word[word], word]
        elif word in [name.lower() for name in names]:
            pairs += [value, *islice(remaining, 1)]
        elif word is None and slots:
            pairs += [slots.pop(0), value]
            continue
        else:
            raise ValueError(
                f"{function}: unknown option {brief(value)}. After {' and '.join(positional)}, "
                f"the options are {quoted(['all', *kind_of_word, *named])}."
            )
        slots.clear()
    options = named_options(function, pairs, keywords, names)
    for kind in words.keys() & options.keys():
        if str(options[kind]).lower() not in words[kind]:
            raise ValueError(
                f"{function}: {kind} must be one of {quoted(words[kind])}, "
                f"got {brief(options[kind])}."
            )
        options[kind] = options[kind].lower()
    return options


def omits_nan(options: Mapping[str, Any]) -> bool:
    return options.get("missingflag") in ("omitnan", "omitmissing")


def as_flag(function: str, name: str, value: Any) -> int:
    """Return 0 (divide by n - 1) or 1 (divide by n)."""
    if value is None or (type(value) is int and value in (0, 1)):
        return value or 0
    array = np.asarray(value, dtype=object)
    if array.size == 0:
        return 0
    if array.size == 1 and array.item() in (0, 1):
        return int(array.item())
    dim = "'all'" if isinstance(value, str) else "2"
    raise ValueError(
        f"{function}: {name} must be 0 (divide by n-1) or 1 (divide by n), got {brief(value)}. "
        f"A dimension comes after it, as in {function}(x, 0, {dim})."
    )


def as_weights(function: str, value: Any, data: Data, dim: Any, axes: Axes, whole: bool) -> Array:
    """Return weights that lie along the slices. With `whole`, they may have the data's size."""
    if not is_single_dim(dim):
        raise ValueError(f"{function}: weights need one dimension, not a list of them or 'all'.")
    weights = as_data(function, "weights", value, lazy=False).values
    shape = data.values.shape
    length = slice_length(shape, axes)
    if weights.size == length == max(weights.shape):
        weights = weights.reshape([length if axis in axes else 1 for axis in range(len(shape))])
    elif not whole or weights.shape != shape:
        raise ValueError(
            f"{function}: the weights are {size_text(weights.shape)}, but each slice of the "
            f"{size_text(shape)} data has {length} elements. Pass a vector of {length} weights"
            f"{', or an array of the size of the data' if whole else ''}."
        )
    if weights.dtype.kind == "c" or not weights.min() >= 0:
        raise ValueError(f"{function}: weights must be real and nonnegative, and not NaN.")
    return weights.astype(np.float64, copy=False)
