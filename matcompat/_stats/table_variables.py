"""'DataVariables' and 'ReplaceValues': work on some columns of a table, and keep the others."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from matcompat._arrays import is_pandas
from matcompat._calling.arguments import quoted
from matcompat._calling.labels import has_numbers
from matcompat._calling.numbers import as_logical, brief

TABLE_OPTIONS = ("DataVariables", "ReplaceValues")


class TableVariables:
    """`chosen` is a DataFrame of the columns that the options choose."""

    def __init__(self, table: Any, options: Mapping[str, Any]) -> None:
        if not is_pandas(table, "DataFrame"):
            raise TypeError(
                f"normalize: {quoted(options)} needs a table, but a is a {type(table).__name__}. "
                "Pass a DataFrame, or index the columns of the array yourself."
            )
        self.replaces = as_logical("normalize", "ReplaceValues", options.get("ReplaceValues", True))
        self.table = table
        everything = [True] * table.shape[1]
        self.positions = _positions(table, options.get("DataVariables", everything))
        self.chosen = table.iloc[:, self.positions]

    def merged(self, result: Any) -> Any:
        """Return the table with the results in place of the chosen columns, or after the last."""
        import pandas as pd

        order = np.arange(self.table.shape[1] + len(self.positions))
        if self.replaces:
            order[self.positions] = order[self.table.shape[1] :].copy()
            order = order[: self.table.shape[1]]
        else:
            result = result.set_axis([f"{name}_normalized" for name in result.columns], axis=1)
            if len(taken := result.columns.intersection(self.table.columns)):
                raise ValueError(
                    f"normalize: the table already has {quoted(taken)}. Drop or rename that first."
                )
        merged = pd.concat([self.table, result], axis=1).iloc[:, order]
        merged.attrs = self.table.iloc[:0].attrs  # pandas gives a slice a deep copy of them.
        return merged


def _positions(table: Any, choice: Any) -> list[int]:
    """Read names, indices that count from 1, one logical for each column, or a test of a column."""
    columns = table.columns
    if callable(choice):
        choice = [choice(column) for _, column in table.items()]
        if any(map(np.ndim, choice)):
            raise ValueError(
                "normalize: the function in DataVariables must return one True or False for a "
                "column. For MATLAB's @isnumeric, pass pd.api.types.is_numeric_dtype."
            )
        choice = list(map(bool, choice))
    elif is_pandas(choice, "Series") and choice.dtype.kind == "b":
        return _named(columns, list(choice.index[choice]))
    items = np.ravel(np.asarray(choice, object)).tolist()
    if all(isinstance(item, str) for item in items):
        return _named(columns, items)
    if all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) <= len(columns):
            return np.flatnonzero(items).tolist()
    elif has_numbers(columns) and list(columns) != list(range(1, len(columns) + 1)):
        raise ValueError(
            "normalize: the table's columns are labelled with numbers, so the numbers in "
            "DataVariables could be labels or positions. Pass table.columns.isin([...])."
        )
    elif all(item in range(1, len(columns) + 1) for item in items):
        return list(dict.fromkeys(int(item) - 1 for item in items))
    raise ValueError(
        f"normalize: DataVariables takes names, indices from 1 to {len(columns)}, a logical for "
        f"each variable, or a function, got {brief(choice)}."
    )


def _named(columns: Any, names: list[Any]) -> list[int]:
    # pandas' own `in` also accepts a part of a label, such as the year of a date.
    labels = set(columns.tolist())
    if unknown := [name for name in names if name not in labels]:
        raise ValueError(
            f"normalize: the table has no variable {quoted(unknown)}. It has {quoted(columns)}."
        )
    return list(dict.fromkeys(columns.get_indexer_for(names))) if names else []
