"""Match the labels of two pandas objects."""

from typing import Any, TypeAlias

from matcompat._arrays import Array
from matcompat._calling.arguments import quoted

# A pandas Index or a list, or None for data without labels.
Labels: TypeAlias = Any


def positions_of(
    wanted: Labels, given: Labels, function: str, name: str, owner: str
) -> Array | None:
    """Return where each wanted label stands among those given, or None if position decides.

    `given` belongs to the argument `name`, and `wanted` to `owner`.
    """
    if wanted is None or given is None or wanted is given:
        return None
    wanted = as_index(wanted)
    if given.equals(wanted) or _is_unlabelled(given, wanted) or _is_unlabelled(wanted, given):
        return None
    if given.dtype != wanted.dtype or given.nlevels + wanted.nlevels > 2:
        # Compare them as plain values, or pandas would find 0.5 in the interval (0, 1].
        given, wanted = (each.to_flat_index().astype(object) for each in (given, wanted))
    if len(given) == len(wanted) and given.is_unique and wanted.is_unique:
        positions: Array = given.get_indexer(wanted)
        if positions.min() >= 0:
            return positions
    raise ValueError(
        f"{function}: the labels of {name} are not those of {owner}: {_difference(wanted, given)}. "
        "Give both the same labels, or pass .to_numpy() to match by position."
    )


def as_index(labels: Labels) -> Any:
    import pandas as pd

    return labels if isinstance(labels, pd.Index) else pd.Index(labels)


def has_numbers(labels: Any) -> bool:
    """Tell whether any label is a number, which could be mistaken for a position."""
    kind = getattr(labels, "categories", labels).inferred_type
    return "integer" in kind or kind == "floating"


def _is_unlabelled(labels: Any, other: Any) -> bool:
    """pandas numbers what has no labels. Beside other numbers, those numbers are labels too."""
    import pandas as pd

    return bool(labels.equals(pd.RangeIndex(len(labels)))) and not has_numbers(other)


def _difference(wanted: Any, given: Any) -> str:
    missing, extra = wanted[~wanted.isin(given)], given[~given.isin(wanted)]
    if len(missing) or len(extra):
        found = {"it lacks": missing, "it adds": extra}
        return ", and ".join(f"{verb} {quoted(each)}" for verb, each in found.items() if len(each))
    repeated = wanted[wanted.duplicated()].append(given[given.duplicated()]).unique()
    return f"their order differs, and {quoted(repeated)} stands more than once"
