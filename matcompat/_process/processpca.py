"""processpca."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype, size_text
from matcompat._calling.numbers import as_real_number
from matcompat._process.call_forms import run, with_modes
from matcompat._process.definition import PROCESSES, Definition, Process
from matcompat._process.settings import Fields
from matcompat._stats.components import leading_signs, triangular_factor


@with_modes
def processpca(
    x: ArrayLike,
    *args: Any,
    maxfrac: float | None = None,
    nargout: int | None = None,
    **options: Any,
) -> Any:
    """Rotate the rows to be uncorrelated, and drop those with a variance share below maxfrac.

    MATLAB: [Y, PS] = processpca(X, 0.02)    Python: y, ps = processpca(x, 0.02)

    Parameters
    ----------
    x : array_like, DataFrame or cell of matrices
        Rows are variables and columns are samples. No mean is subtracted: run `mapstd` first.
    maxfrac : float, optional
        From 0 (the default) up to 1. The call forms are those of `mapminmax`.

    Returns
    -------
    y : ndarray
        One row for each component that is kept, the largest first.
    ps : Settings
        MATLAB's struct of settings, for "apply" and "reverse".

    See Also
    --------
    pca : Works on columns, and centers them.
    mapstd

    Notes
    -----
    Each component's largest weight is positive. MATLAB's signs follow no known rule.

    Examples
    --------
    >>> processpca([[3, -3], [4, -4]], 0.01, nargout=1).round(12).tolist()
    [[5.0, -5.0]]
    """
    return run(processpca, x, args, nargout, options, maxfrac=maxfrac)


def _fit(x: Array, maxfrac: Any = 0.0) -> dict[str, Any]:
    maxfrac = as_real_number("processpca", "maxfrac", maxfrac)
    if not 0 <= maxfrac < 1:
        raise ValueError(
            f"processpca: maxfrac is a share of the variance, at least 0 and below 1, "
            f"got {maxfrac:g}. For 2%, pass 0.02."
        )
    factor = triangular_factor("processpca", x.T)
    if len(factor) < len(x):
        raise ValueError(
            f"processpca: x is {size_text(x.shape)}, with fewer complete samples (columns) than "
            "variables (rows). If its rows are the samples, pass x.T."
        )
    _, singular_values, components = np.linalg.svd(factor)
    variances = np.square(singular_values / singular_values.max(initial=0))
    transform = components[~(variances / variances.sum() < maxfrac)]
    transform *= leading_signs(transform)
    return {
        "name": "processpca",
        "xrows": np.float64(len(x)),
        "maxfrac": np.float64(maxfrac),
        "yrows": np.float64(len(transform)),
        "transform": transform,
        "inverseTransform": transform.T.copy(),
        "no_change": np.bool_(not len(x)),
    }


def _read(ps: Fields) -> Process:
    xrows, yrows = ps.count("xrows"), ps.count("yrows")
    transform = ps.matrix("transform", (yrows, xrows))
    inverse = transform.T
    if "inverseTransform" in ps:
        inverse = ps.matrix("inverseTransform", (xrows, yrows))
    return Process(
        ps,
        xrows,
        yrows,
        no_change=ps.is_set("no_change"),
        apply=lambda x: np.matmul(transform, x, dtype=float_dtype(x.dtype)),
        reverse=lambda y: np.matmul(inverse, y, dtype=float_dtype(y.dtype)),
        dy_dx=lambda x: transform,
        dx_dy=lambda x: inverse,
    )


PROCESSES["processpca"] = Definition("processpca", _fit, _read, identifying_field="transform")
