"""removerows."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.numbers import as_numbers, brief
from matcompat._process.function import ProcessFunction
from matcompat._process.selection import RowSelection
from matcompat._process.settings import Fields, are_row_indices, index_row


class RowRemoval(RowSelection):
    """Drop the rows listed in ind. Reverse puts NaN in their place.

    MATLAB: [Y, PS] = removerows(X, 'ind', [2 4])    Python: y, ps = removerows(x, "ind", [2, 4])

    Parameters
    ----------
    x : array_like, DataFrame or cell of matrices
    ind : list of int, optional
        Row indices, which count from 1. The call forms are those of `mapminmax`.

    Examples
    --------
    >>> removerows([[1, 2], [3, 4]], 1, nargout=1).tolist()
    [[3.0, 4.0]]
    """

    name = "removerows"
    defaults: ClassVar = {"ind": ()}
    telltale = "keep_ind"

    @classmethod
    def fit(cls, x: Array, parameters: Mapping[str, Any]) -> dict[str, Any]:
        indices = as_numbers(cls.name, "ind", parameters["ind"]).ravel()
        if indices.dtype.kind in "bc" or not are_row_indices(indices, len(x)):
            raise ValueError(
                f"removerows: ind must hold row indices from 1 to {len(x)}, "
                f"got {brief(parameters['ind'])}. The first row is 1, as in MATLAB."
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

    def __init__(self, ps: Fields) -> None:
        super().__init__(ps, "keep_ind", "remove_ind")


removerows = ProcessFunction(RowRemoval)
