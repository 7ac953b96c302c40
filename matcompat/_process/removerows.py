"""removerows."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._calling.numbers import as_numbers, brief
from matcompat._process.call_forms import run, with_modes
from matcompat._process.definition import PROCESSES, Definition, Process
from matcompat._process.selection import read_selection
from matcompat._process.settings import Fields, are_row_indices, index_row


@with_modes
def removerows(
    x: ArrayLike,
    *args: Any,
    ind: ArrayLike | None = None,
    nargout: int | None = None,
    **options: Any,
) -> Any:
    """Drop the rows listed in ind. Reverse puts NaN in their place.

    MATLAB: [Y, PS] = removerows(X, 'ind', [2 4])    Python: y, ps = removerows(x, "ind", [2, 4])

    Parameters
    ----------
    x : array_like, DataFrame or cell of matrices
    ind : list of int, optional
        Row indices, which count from 1. The call forms are those of `mapminmax`.

    Returns
    -------
    y : ndarray
        The other rows, in their order.
    ps : Settings
        MATLAB's struct of settings, for "apply" and "reverse".

    See Also
    --------
    removeconstantrows, mapminmax

    Examples
    --------
    >>> removerows([[1, 2], [3, 4]], 1, nargout=1).tolist()
    [[3.0, 4.0]]
    """
    return run(removerows, x, args, nargout, options, ind=ind)


def _fit(x: Array, ind: Any = ()) -> dict[str, Any]:
    indices = as_numbers("removerows", "ind", ind).ravel()
    if indices.dtype.kind in "bc" or not are_row_indices(indices, len(x)):
        raise ValueError(
            f"removerows: ind must hold row indices from 1 to {len(x)}, "
            f"got {brief(ind)}. The first row is 1, as in MATLAB."
        )
    is_removed = np.zeros(len(x), bool)
    is_removed[indices.astype(np.intp) - 1] = True
    keep = np.flatnonzero(~is_removed)
    return {
        "xrows": np.float64(len(x)),
        "yrows": np.float64(len(keep)),
        "remove_ind": index_row(np.flatnonzero(is_removed)),
        "keep_ind": index_row(keep),
        "no_change": np.bool_(not len(indices)),
    }


def _read(ps: Fields) -> Process:
    return read_selection(ps, "keep_ind", "remove_ind")


PROCESSES["removerows"] = Definition("removerows", _fit, _read, identifying_field="keep_ind")
