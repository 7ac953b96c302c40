"""Read the methods and method types of a `normalize` call."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matcompat._calling.arguments import is_default, named_options, quoted
from matcompat._calling.dims import refuse_numpy_keywords
from matcompat._calling.numbers import as_numbers, brief
from matcompat._stats.table_variables import TABLE_OPTIONS

# Each method's named types, with the default first.
_TYPES = {
    "zscore": ("std", "robust"),
    "norm": (),
    "scale": ("std", "mad", "first", "iqr"),
    "range": (),
    "center": ("mean", "median"),
    "medianiqr": (),
}
_OPTIONS = ("release", *TABLE_OPTIONS)
_KEYWORDS = ("dim", "method", "methodtype", *_TYPES, *_OPTIONS)


class Recipe(NamedTuple):
    """`center` and `scale` are each a statistic's name, the caller's numbers, or None."""

    center: Any = None
    scale: Any = None
    p: float = 2.0
    interval: tuple[float, float] | None = None


def parse_methods(
    args: Sequence[Any], keywords: Mapping[str, Any]
) -> tuple[Recipe, dict[str, Any]]:
    """Return what to do to each slice, and the call's dim, release and table options."""
    refuse_numpy_keywords("normalize", keywords)
    first_pair = next((place for place, word in enumerate(args) if _is_option(word)), len(args))
    words, pairs = list(args[:first_pair]), list(args[first_pair:])
    if words and (not isinstance(words[0], str) or words[0].lower() == "all"):
        pairs = ["dim", words.pop(0), *pairs]
    options = named_options("normalize", pairs, keywords, _KEYWORDS)
    others = {name: options.pop(name) for name in ("dim", *_OPTIONS) if name in options}
    words += [options.pop(name) for name in ("method", "methodtype") if name in options]
    for pair in options.items():
        words += pair

    methods: dict[str, Any] = {}
    while words:
        method = words.pop(0)
        if not _is_method(method):
            raise ValueError(
                f"normalize: unknown method {brief(method)}. The methods are {quoted(_TYPES)}."
            )
        if method.lower() in methods:
            raise ValueError(f"normalize: '{method}' is given twice. Pass it once.")
        kind = words.pop(0) if words and not _is_method(words[0]) else None
        methods[method.lower()] = _checked_type(method.lower(), kind)
    return _recipe(methods or {"zscore": "std"}), others


def _is_option(word: Any) -> bool:
    return isinstance(word, str) and word.lower() in map(str.lower, _OPTIONS)


def _is_method(word: Any) -> bool:
    return isinstance(word, str) and word.lower() in _TYPES


def _checked_type(method: str, kind: Any) -> Any:
    named = _TYPES[method]
    if is_default(kind):
        return named[0] if named else None
    if isinstance(kind, str) and kind.lower() in named:
        return kind.lower()
    if method == "norm":
        return _checked_p(kind)
    if method == "range":
        return _checked_interval(kind)
    takes_numbers = method in ("center", "scale")
    if takes_numbers and not isinstance(kind, str | bool):  # center=True is not the number 1.
        return kind
    choices = quoted(named) + (" or numbers" if takes_numbers else "") if named else "no type"
    raise ValueError(f"normalize: '{method}' takes {choices}, got {brief(kind)}.")


def _checked_p(kind: Any) -> float:
    p = _real_numbers(np.inf if str(kind).lower() == "inf" else kind)
    if len(p) != 1 or not p[0] > 0:
        raise ValueError(f"normalize: 'norm' takes a positive number or inf, got {brief(kind)}.")
    return p[0]


def _checked_interval(kind: Any) -> tuple[float, float]:
    ends = _real_numbers(kind)
    if len(ends) != 2 or not ends[0] <= ends[1]:
        raise ValueError(
            f"normalize: 'range' takes two numbers in order, such as [-1, 1], got {brief(kind)}."
        )
    return ends[0], ends[1]


def _real_numbers(kind: Any) -> list[float]:
    if isinstance(kind, str):
        return []
    numbers = as_numbers("normalize", "the method type", kind)
    return [] if numbers.dtype.kind == "c" else list(map(float, numbers.ravel()[:3]))


def _recipe(methods: dict[str, Any]) -> Recipe:
    if methods.keys() <= {"center", "scale"}:
        return Recipe(methods.get("center"), methods.get("scale"))
    if len(methods) > 1:
        raise ValueError(
            f"normalize: only 'center' and 'scale' combine, got {quoted(methods)}. Choose one."
        )
    ((method, kind),) = methods.items()
    if method == "range":
        return Recipe(interval=kind or (0.0, 1.0))
    if method == "norm":
        return Recipe(scale="norm", p=kind or 2.0)
    if method == "medianiqr":
        return Recipe("median", "iqr")
    return Recipe("median", "mad") if kind == "robust" else Recipe("mean", "exact std")
