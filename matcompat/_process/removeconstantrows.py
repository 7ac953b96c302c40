"""removeconstantrows."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, Array
from matcompat._calling.numbers import as_real_number
from matcompat._engine.reductions import extrema
from matcompat._engine.slices import measure_slices
from matcompat._process.call_forms import run, with_modes
from matcompat._process.definition import ALONG_ROWS, PROCESSES, Definition, Process
from matcompat._process.selection import read_selection
from matcompat._process.settings import Fields, index_row
from matcompat._stats.mean import mean


@with_modes
def removeconstantrows(
    x: ArrayLike,
    *args: Any,
    max_range: float | None = None,
    nargout: int | None = None,
    **options: Any,
) -> Any:
    """Drop each row whose range is at most max_range. Reverse puts the constants back.

    MATLAB: [Y, PS] = removeconstantrows(X)    Python: y, ps = removeconstantrows(x)

    Parameters
    ----------
    x : array_like, DataFrame or cell of matrices
        Rows are variables and columns are samples. NaN is ignored.
    max_range : float, optional
        0 by default. The call forms are those of `mapminmax`.

    Returns
    -------
    y : ndarray
        The rows that vary.
    ps : Settings
        MATLAB's struct of settings, for "apply" and "reverse".

    See Also
    --------
    removerows, mapminmax

    Examples
    --------
    >>> removeconstantrows([[1, 2], [7, 7]], nargout=1).tolist()
    [[1.0, 2.0]]
    """
    return run(removeconstantrows, x, args, nargout, options, max_range=max_range)


def _fit(x: Array, max_range: Any = 0.0) -> dict[str, Any]:
    max_range = as_real_number("removeconstantrows", "max_range", max_range)
    if max_range < 0:
        raise ValueError(f"removeconstantrows: max_range must be 0 or more, got {max_range:g}.")
    low, high = measure_slices(lambda rows: extrema(rows, ALONG_ROWS), x, ALONG_ROWS)
    is_constant = (high - low <= max_range)[:, 0]
    keep, remove = np.flatnonzero(~is_constant), np.flatnonzero(is_constant)
    constants = low[remove].astype(DOUBLE)
    if max_range > 0:
        varies = low[remove] != high[remove]
        constants = np.where(varies, mean(x[remove], 2, "omitnan"), constants)
    return {
        "max_range": np.float64(max_range),
        "keep": index_row(keep),
        "remove": index_row(remove),
        "value": constants.copy(),
        "xrows": np.float64(len(x)),
        "yrows": np.float64(len(keep)),
        "constants": constants,
        "no_change": np.bool_(not len(remove)),
    }


def _read(ps: Fields) -> Process:
    return read_selection(ps, "keep", "remove", "constants" if "constants" in ps else "value")


PROCESSES["removeconstantrows"] = Definition(
    "removeconstantrows", _fit, _read, identifying_field="keep", needs_several_samples=True
)
