"""removeconstantrows."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from matcompat._arrays import DOUBLE, Array
from matcompat._calling.numbers import as_real_number
from matcompat._engine.reductions import extrema
from matcompat._engine.slices import measure_slices
from matcompat._process.function import ProcessFunction
from matcompat._process.process import ALONG_ROWS
from matcompat._process.selection import RowSelection
from matcompat._process.settings import Fields, index_row
from matcompat._stats.mean import mean


class ConstantRowRemoval(RowSelection):
    """Drop each row whose range is at most max_range. Reverse puts the constants back.

    MATLAB: [Y, PS] = removeconstantrows(X)    Python: y, ps = removeconstantrows(x)

    Parameters
    ----------
    x : array_like, DataFrame or cell of matrices
        Rows are variables and columns are samples. NaN is ignored.
    max_range : float, optional
        0 by default. The call forms are those of `mapminmax`.

    Examples
    --------
    >>> removeconstantrows([[1, 2], [7, 7]], nargout=1).tolist()
    [[1.0, 2.0]]
    """

    name = "removeconstantrows"
    defaults: ClassVar = {"max_range": 0.0}
    telltale = "keep"
    needs_several_samples = True

    @classmethod
    def fit(cls, x: Array, parameters: Mapping[str, Any]) -> dict[str, Any]:
        max_range = as_real_number(cls.name, "max_range", parameters["max_range"])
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

    def __init__(self, ps: Fields) -> None:
        super().__init__(ps, "keep", "remove")
        self.filling = ps.column("constants" if "constants" in ps else "value", len(self.removed))


removeconstantrows = ProcessFunction(ConstantRowRemoval)
