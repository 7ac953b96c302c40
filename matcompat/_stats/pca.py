"""pca and pcacov."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, Array, float_dtype, size_text
from matcompat._calling.arguments import named_options, quoted
from matcompat._calling.containers import Data, as_data
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.numbers import as_logical, as_whole_number, brief
from matcompat._calling.outputs import output_count
from matcompat._errors import warn
from matcompat._stats.components import (
    complete_samples,
    leading_signs,
    sample_blocks,
    triangular_factor,
)
from matcompat._stats.mean import mean

_OPTIONS = ("Centered", "Economy", "NumComponents", "Algorithm", "Rows")
# The choices that MATLAB's default agrees with, to rounding.
_WORDS = {"Algorithm": ("svd", "eig"), "Rows": ("complete",)}
# How far rounding, also in single, may take a covariance matrix from being one.
_ROUNDING = 1e-5


@overload
def pca(x: FrameOrDask, *args: Any, **keywords: Any) -> Any: ...
@overload
def pca(x: ArrayLike, *args: Any, nargout: Literal[1] = 1, **keywords: Any) -> Array: ...
@overload
def pca(
    x: ArrayLike, *args: Any, nargout: Literal[2, 3, 4, 5, 6], **keywords: Any
) -> tuple[Array, ...]: ...
def pca(x: ArrayLike | FrameOrDask, *args: Any, nargout: int | None = None, **keywords: Any) -> Any:
    """Find the principal components of the columns, with MATLAB's signs.

    MATLAB: [coeff, score, latent] = pca(X)    Python: coeff, score, latent = pca(x, nargout=3)

    Parameters
    ----------
    x : array_like or DataFrame
        n×p: rows are observations and columns are variables. Rows with NaN are left out.
    Centered : bool, default True
        Whether to subtract each column's mean. This and the next two are name-value pairs.
    Economy : bool, default True
        Whether to leave out the components that too few observations give no variance.
        If so there are q = min(n - 1, p), or min(n, p) without centering. Otherwise q = p.
    NumComponents : int, optional
        How many columns of `coeff` and `score` to return.
    nargout : int, default 1
        How many outputs to return.

    Returns
    -------
    coeff : array
        p×q, with a component in each column. Its element of largest magnitude is positive.
    score : array
        n×q, the observations along the components: x is `score @ coeff.T + mu`.
    latent : ndarray
        q×1, the variance of each component, in falling order.
    tsquared : array
        n×1, Hotelling's T²: each observation's sum of squared standardized scores.
    explained : ndarray
        q×1, each component's percentage of the total variance.
    mu : array
        1×p, the column means.

    See Also
    --------
    pcacov, zscore, processpca

    Examples
    --------
    >>> coeff, score, latent = pca([[3, 4], [-3, -4]], nargout=3)
    >>> coeff.round(9).tolist(), score.round(9).tolist(), latent.round(9).tolist()
    ([[0.6], [0.8]], [[5.0], [-5.0]], [[50.0]])
    """
    count = output_count("pca", nargout, 1, 6)
    data = _real_matrix("pca", "x", x)
    values, dtype = data.values, float_dtype(data.values.dtype)
    is_centered, is_economy, kept = _options(args, keywords, values.shape[1])
    complete = complete_samples("pca", values)
    if not complete.size:
        raise ValueError(
            f"pca: x is {size_text(values.shape)}, and has no row of numbers without NaN. "
            "Drop the columns that hold only NaN, such as a column of text, or fill the gaps."
        )
    mu = mean(complete, 1, "double") if is_centered else np.zeros((1, values.shape[1]))
    freedom = len(complete) - is_centered
    sigma, components, scores = _decomposed(complete, mu, freedom, is_economy)
    coeff = _with_variables(data, components[:kept].astype(dtype, copy=False))
    if count == 1:
        return coeff

    with np.errstate(over="ignore", under="ignore"):
        latent, explained = _with_percentages(np.square(sigma)[:, None] / max(freedom, 1), dtype)
    rank = _rank(sigma, complete.shape, dtype) if count > 3 else 0
    deviations = sigma[:rank] / np.sqrt(freedom)
    if scores is None or complete is not values:
        score, tsquared = _projected(values, mu, components, kept, deviations)
        score[:, freedom:] = 0  # Beyond the degrees of freedom a score is only rounding.
    else:
        score, tsquared = scores[:, :kept], _tsquared(scores, deviations)
    if complete is not values:
        is_incomplete = np.isnan(values).any(axis=1)
        score[is_incomplete] = tsquared[is_incomplete] = np.nan
    return (
        coeff,
        _with_observations(data, score.astype(dtype, copy=False)),
        latent,
        _with_observations(data, tsquared.astype(dtype, copy=False)),
        explained,
        data.restore_statistic(mu.astype(dtype, copy=False), (0,), False),
    )[:count]


@overload
def pcacov(v: FrameOrDask, *, nargout: int = 1) -> Any: ...
@overload
def pcacov(v: ArrayLike, *, nargout: Literal[1] = 1) -> Array: ...
@overload
def pcacov(v: ArrayLike, *, nargout: Literal[2, 3]) -> tuple[Array, ...]: ...
def pcacov(v: ArrayLike | FrameOrDask, *, nargout: int | None = None) -> Any:
    """Find the principal components of a covariance or correlation matrix.

    MATLAB: [coeff, latent, explained] = pcacov(V)
    Python: coeff, latent, explained = pcacov(v, nargout=3)

    Parameters
    ----------
    v : array_like or DataFrame
        A symmetric p×p matrix, such as `np.cov(x.T)` or `frame.corr()`.
    nargout : int, default 1
        How many outputs to return.

    Returns
    -------
    coeff : array
        p×p, with a component in each column. Its element of largest magnitude is positive.
    latent, explained : ndarray
        p×1, each component's variance, in falling order, and its percentage of the total.

    See Also
    --------
    pca

    Examples
    --------
    >>> coeff, latent, explained = pcacov([[1, 0], [0, 3]], nargout=3)
    >>> coeff.tolist(), explained.tolist()
    ([[0.0, 1.0], [1.0, 0.0]], [[75.0], [25.0]])
    """
    count = output_count("pcacov", nargout, 1, 3)
    data = _real_matrix("pcacov", "v", v)
    values, vectors = np.linalg.eigh(_covariances(data))
    if values.min(initial=0) < -_ROUNDING * values.max(initial=0):
        warn(
            f"pcacov: v has the eigenvalue {values[0]:.3g}, but a covariance matrix has no "
            "negative one. Its magnitude is used. Check v, or pass the data itself to pca."
        )
    order = np.argsort(-abs(values), kind="stable")
    latent, components = abs(values[order, None]), vectors.T[order]
    components *= leading_signs(components)
    dtype = float_dtype(data.values.dtype)
    coeff = _with_variables(data, components.astype(dtype, copy=False))
    return coeff if count == 1 else (coeff, *_with_percentages(latent, dtype))[:count]


def _real_matrix(function: str, name: str, value: Any) -> Data:
    data = as_data(function, name, value, lazy=False)
    if data.values.dtype.kind == "c":
        raise TypeError(f"{function}: {name} is complex. Pass its real part, or abs({name}).")
    if data.ndim > 2:
        raise ValueError(
            f"{function}: {name} is {size_text(data.values.shape)}, but must be a 2-D matrix "
            "with one column per variable. Reshape it, or pass one page at a time."
        )
    return data


def _options(args: Any, keywords: Any, variables: int) -> tuple[bool, bool, int]:
    options = named_options("pca", args, keywords, _OPTIONS)
    for name, words in _WORDS.items():
        if str(options.get(name, words[0])).lower() not in words:
            raise ValueError(
                f"pca: '{name}' cannot be {brief(options[name])} here. Use {quoted(words)}."
            )
    kept = as_whole_number("pca", "'NumComponents'", options.get("NumComponents", variables))
    if "NumComponents" in options and not 1 <= kept <= variables:
        raise ValueError(
            f"pca: 'NumComponents' must be from 1 to the {variables} columns of x, got {kept}."
        )
    is_centered = as_logical("pca", "'Centered'", options.get("Centered", True))
    return is_centered, as_logical("pca", "'Economy'", options.get("Economy", True)), kept


def _decomposed(
    x: Array, mu: Array, freedom: int, is_economy: bool
) -> tuple[Array, Array, Array | None]:
    """Return x - mu's singular values, its components as rows, and the scores if they are free."""
    observations, variables = x.shape
    is_tall = observations > 1.7 * variables
    centered = triangular_factor("pca", x, mu) if is_tall else np.subtract(x, mu, dtype=DOUBLE)
    # LAPACK is quicker on the side with more rows.
    if len(centered) >= variables:
        left, singular_values, components = np.linalg.svd(centered, full_matrices=False)
    else:
        components, singular_values, left = (
            each.T for each in np.linalg.svd(centered.T, full_matrices=not is_economy)
        )
    count = min(freedom, variables)
    components = components[: count if is_economy else variables]
    signs = leading_signs(components)
    components *= signs
    sigma = np.zeros(len(components))
    sigma[:count] = singular_values[:count]
    if is_tall or len(sigma) > count:
        return sigma, components, None
    scores = left[:, :count]
    scores *= sigma * signs.T
    return sigma, components, scores


def _rank(sigma: Array, shape: tuple[int, ...], dtype: np.dtype[Any]) -> int:
    """Count the singular values that exceed the rounding of the arithmetic and of the data."""
    largest = sigma.max(initial=0)
    noise = max(max(shape) * np.spacing(largest), min(shape) * np.spacing(dtype.type(largest)))
    return int(np.count_nonzero(sigma > noise))


def _projected(
    x: Array, mu: Array, components: Array, kept: int, deviations: Array
) -> tuple[Array, Array]:
    """Return the first `kept` scores and T², without holding the other scores all at once."""
    score = np.empty((len(x), len(components[:kept])), float_dtype(x.dtype), order="F")
    tsquared = np.empty((len(x), 1), score.dtype)
    for block in sample_blocks(x):
        # With the variables as rows, NumPy's loops are long however few variables there are.
        centered = np.subtract(x[block].T, mu.T, order="C")
        scores = (components[: max(kept, len(deviations))] @ centered).T
        score[block], tsquared[block] = scores[:, :kept], _tsquared(scores, deviations)
    return score, tsquared


def _tsquared(scores: Array, deviations: Array) -> Array:
    standardized = scores[:, : len(deviations)] / deviations
    sums: Array = np.einsum("ij,ij->i", standardized, standardized)
    return sums[:, None]


def _with_percentages(latent: Array, dtype: np.dtype[Any]) -> list[Array]:
    with np.errstate(all="ignore"):
        return [each.astype(dtype, copy=False) for each in (latent, 100 * latent / latent.sum())]


def _with_variables(data: Data, components: Array) -> Any:
    """Return components as columns, under the labels of the data's variables."""
    return (data.restore(components, (0, None)) if data.ndim > 1 else components).T


def _with_observations(data: Data, result: Array) -> Any:
    return data.restore(result, (1, None)) if data.ndim > 1 else result


def _covariances(data: Data) -> Array:
    rows, columns = data.values.shape
    fix = "Pass a covariance matrix such as np.cov(x.T), or pass the data itself to pca."
    if rows != columns:
        raise ValueError(f"pcacov: v is {size_text((rows, columns))}, but must be square. {fix}")
    v = data.ordered_as("pcacov", "the rows of v", 0, data.labels[1], "its columns").values
    v = v.astype(DOUBLE, copy=False)
    if not np.isfinite(v).all():
        raise ValueError(
            "pcacov: v holds NaN or Inf. Drop constant and incomplete variables first."
        )
    gaps = abs(v - v.T)
    if gaps.max(initial=0) > _ROUNDING * abs(v).max(initial=0):
        i, j = divmod(int(gaps.argmax()), columns)
        raise ValueError(
            f"pcacov: v must be symmetric, but v[{i}, {j}] is {v[i, j]:g} "
            f"and v[{j}, {i}] is {v[j, i]:g}. {fix}"
        )
    return v
