"""processpca."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from matcompat._arrays import DOUBLE, Array, float_dtype, size_text
from matcompat._calling.numbers import as_real_number
from matcompat._process.function import ProcessFunction
from matcompat._process.process import Process
from matcompat._process.settings import Fields

_SAMPLES_PER_BLOCK = 2048


class PrincipalComponents(Process):
    """Rotate the rows to be uncorrelated, and drop those with a variance share below maxfrac.

    MATLAB: [Y, PS] = processpca(X, 0.02)    Python: y, ps = processpca(x, 0.02)

    Parameters
    ----------
    x : array_like, DataFrame or cell of matrices
        Rows are variables and columns are samples. No mean is subtracted: run `mapstd` first.
    maxfrac : float, optional
        From 0 (the default) up to 1. The call forms are those of `mapminmax`.

    Notes
    -----
    Each component's largest weight is positive. MATLAB's signs follow no known rule.

    Examples
    --------
    >>> processpca([[3, -3], [4, -4]], 0.01, nargout=1).round(12).tolist()
    [[5.0, -5.0]]
    """

    name = "processpca"
    defaults: ClassVar = {"maxfrac": 0.0}
    telltale = "transform"

    @classmethod
    def fit(cls, x: Array, parameters: Mapping[str, Any]) -> dict[str, Any]:
        maxfrac = as_real_number(cls.name, "maxfrac", parameters["maxfrac"])
        if not 0 <= maxfrac < 1:
            raise ValueError(
                f"processpca: maxfrac is a share of the variance, at least 0 and below 1, "
                f"got {maxfrac:g}. For 2%, pass 0.02."
            )
        _, singular_values, components = np.linalg.svd(_triangular_factor(x))
        variances = np.square(singular_values / singular_values.max(initial=0))
        transform = components[~(variances / variances.sum() < maxfrac)]
        for component in transform:
            component *= np.sign(component[abs(component).argmax()])
        return {
            "name": "processpca",
            "xrows": np.float64(len(x)),
            "maxfrac": np.float64(maxfrac),
            "yrows": np.float64(len(transform)),
            "transform": transform,
            "inverseTransform": transform.T.copy(),
            "no_change": np.bool_(not len(x)),
        }

    def __init__(self, ps: Fields) -> None:
        self.xrows, self.yrows = ps.count("xrows"), ps.count("yrows")
        self.transform = ps.matrix("transform", (self.yrows, self.xrows))
        self.inverse = self.transform.T
        if "inverseTransform" in ps:
            self.inverse = ps.matrix("inverseTransform", (self.xrows, self.yrows))
        self.no_change = ps.is_set("no_change")

    def apply(self, x: Array) -> Array:
        return _product(self.transform, x)

    def reverse(self, y: Array) -> Array:
        return _product(self.inverse, y)

    def dy_dx(self, x: Array) -> Array:
        return self.transform

    def dx_dy(self, x: Array) -> Array:
        return self.inverse


def _product(matrix: Array, x: Array) -> Array:
    dtype = float_dtype(x.dtype)
    product: Array = np.matmul(matrix, x, dtype=dtype)
    return product


def _triangular_factor(x: Array) -> Array:
    """Return R of x.T = QR, over the samples without NaN. It has x's singular values."""
    rows, samples = x.shape
    factor: Array = np.empty((0, rows))
    step = max(_SAMPLES_PER_BLOCK, 8 * rows)
    for start in range(0, samples, step):
        block = x[:, start : start + step].T
        if np.isinf(block).any():
            raise ValueError("processpca: x holds Inf. Replace it by NaN to leave that sample out.")
        complete = block[~np.isnan(block).any(axis=1)]
        factor = np.asarray(np.linalg.qr(np.concatenate([factor, complete], dtype=DOUBLE), "r"))
    if len(factor) < rows:
        raise ValueError(
            f"processpca: x is {size_text(x.shape)}, with fewer complete samples (columns) than "
            "variables (rows). If its rows are the samples, pass x.T."
        )
    return factor


processpca = ProcessFunction(PrincipalComponents)
