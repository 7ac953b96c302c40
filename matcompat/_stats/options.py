"""The arguments that the statistics share: flags, trailing words and the release."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from matcompat._calling.arguments import named_options, quoted
from matcompat._calling.dims import refuse_numpy_keywords
from matcompat._calling.numbers import brief

MISSING_FLAGS = ("includenan", "includemissing", "omitnan", "omitmissing")


def parse_options(
    function: str,
    args: Sequence[Any],
    keywords: Mapping[str, Any],
    release: str | None,
    positional: Sequence[str],
    words: Mapping[str, Sequence[str]],
    named: Sequence[str] = (),
) -> dict[str, Any]:
    """Read `positional` values, then `words` such as 'omitnan', then `named` pairs.

    `words` maps the keyword for a kind of word to its choices.
    """
    if not args and not keywords:
        return {"release": release}
    refuse_numpy_keywords(function, keywords)
    names = [*positional, *words, *named, "release"]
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
    options = named_options(function, pairs, {**keywords, "release": release}, names)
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
