"""scikit-learn transformers that give the numbers of mapminmax, zscore and mapstd.

Samples are rows, as everywhere in scikit-learn, and each column is scaled.
"""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype, is_masked, is_pandas, size_text
from matcompat._calling.arguments import quoted
from matcompat._calling.containers import as_data, holds_series
from matcompat._calling.labels import Labels, positions_of
from matcompat._engine.slices import measure_slices
from matcompat._errors import require
from matcompat._process.applying import transform
from matcompat._process.definition import PROCESSES, Process
from matcompat._process.settings import Settings
from matcompat._stats.moments import center_and_spread
from matcompat._stats.options import as_flag
from matcompat._stats.release import summation_of
from matcompat._stats.zscore import apply_zscore, reverse_zscore, zscore

require("sklearn", package="scikit-learn", extra="sklearn", purpose="matcompat.estimators")

from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_array, check_is_fitted, validate_data  # noqa: E402

__all__ = ["MapMinMax", "MapStd", "ZScore"]


class _Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    # A transformer that was pickled without these finds them here.
    release: str | None = None
    _labels: Labels = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "settings_") or hasattr(self, "mu_")

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)

    def _samples(self, X: Any) -> Array:
        # check_array would drop a mask or labels, compute a Dask array, and not name a text column.
        if type(X) is not np.ndarray and (
            is_masked(X)
            or is_pandas(X, "DataFrame", "Series")
            or holds_series(X)
            or hasattr(X, "__dask_graph__")
        ):
            data = as_data(type(self).__name__, "X", X, lazy=False)
            X = data.values if data.ndim > 1 else data.values[0]
        is_clean = type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "fiub"
        samples: Array = X if is_clean else check_array(X, ensure_all_finite=False, estimator=self)
        return samples

    def _checked(self, X: Any, *, fitting: bool) -> Array:
        is_plain = type(X) is np.ndarray and not hasattr(self, "feature_names_in_")
        if not fitting:
            self._require_fitted()
        samples = self._samples(X)
        # On a small array, scikit-learn's checks take longer than the scaling.
        if not (is_plain and samples.shape[1] == getattr(self, "n_features_in_", None)):
            named = X if hasattr(X, "columns") else samples
            validate_data(self, named, reset=fitting, skip_check_array=True)
        if fitting:
            self._labels = list(X.columns) if is_pandas(X, "DataFrame") else None
        elif not hasattr(self, "feature_names_in_"):
            self._require_fitted_order(X)  # scikit-learn checks only labels that are text.
        return samples

    def _checked_scaled(self, X: Any) -> Array:
        """Scaled samples need no feature names, since `transform` returns none by default."""
        self._require_fitted()
        samples = self._samples(X)
        if samples.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {samples.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        # With set_output, `transform` itself calls columns without a name x0, x1, and so on.
        if is_pandas(X, "DataFrame") and list(X.columns) != list(self.get_feature_names_out()):
            self._require_fitted_order(X)
        return samples

    def _require_fitted_order(self, X: Any) -> None:
        name, given = type(self).__name__, X.columns if is_pandas(X, "DataFrame") else None
        if positions_of(self._labels, given, name, "X", "the fitted columns") is not None:
            raise ValueError(
                f"{name}: the columns of X must be in the same order as in the fit: "
                f"{quoted(self._labels)}."
            )

    def _expect(self, features: int, labels: Labels) -> None:
        self.n_features_in_ = features
        self._labels = None if labels is None else list(labels)
        if self._labels and all(isinstance(label, str) for label in self._labels):
            self.feature_names_in_ = np.array(self._labels, object)


class _ProcessScaler(_Scaler):
    _function: ClassVar[str]
    _parameters: ClassVar[tuple[str, ...]]

    @classmethod
    def from_settings(cls, ps: Any) -> Self:
        """Return a fitted transformer from MATLAB's settings, in any layout or container."""
        process = PROCESSES[cls._function].from_settings(ps)
        settings = Settings.fitted(_as_a_fit_writes_them(process), process.labels)
        scaler = cls(**{key: float(settings[key]) for key in cls._parameters if key in settings})
        scaler.settings_ = settings
        scaler._expect(process.xrows, process.labels)
        return scaler

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Measure each column of X."""
        self._fit_rows(self._checked(X, fitting=True).T, None)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        """Measure and scale each column of X."""
        samples = self._checked(X, fitting=True)
        scaled = np.empty_like(samples, float_dtype(samples.dtype))
        self._fit_rows(samples.T, scaled.T)
        return scaled

    def transform(self, X: ArrayLike) -> Any:
        """Scale X as the fitted data was scaled. Nothing is clipped."""
        samples = self._checked(X, fitting=False)
        return transform(self._process(), samples.T, forward=True).T

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Undo `transform`."""
        samples = self._checked_scaled(X)
        return transform(self._process(), samples.T, forward=False).T

    def _fit_rows(self, x: Array, out: Array | None) -> None:
        parameters = {name: getattr(self, name) for name in self._parameters}
        fields = PROCESSES[self._function].fit(x, out=out, **parameters)
        self.settings_ = Settings.fitted(fields, self._labels)

    def _process(self) -> Process:
        return PROCESSES[self._function].from_settings(self.settings_)


def _as_a_fit_writes_them(process: Process) -> dict[str, Any]:
    """Return the fields that were read, with a fit's order, classes and shapes."""
    ps = process.ps
    known = {"name": process.name, "xrows": process.xrows, "yrows": process.yrows}
    known["no_change"] = process.no_change
    fields = {}
    for name, example in PROCESSES[process.name].fit(np.empty((0, 0))).items():
        is_column = isinstance(example, np.ndarray)
        read, convert = (ps.column, np.array) if is_column else (ps.number, type(example))
        if name in known or name in ps:
            fields[name] = convert(known[name] if name in known else read(name))
    return fields


class MapMinMax(_ProcessScaler):
    """Map each column's minimum to ymin and its maximum to ymax, as `mapminmax(X.T)` does.

    NaN is ignored in fitting, and a constant column passes unchanged.

    Attributes
    ----------
    settings_ : Settings
        MATLAB's settings, ready for `save` and for mapminmax('apply', ...).

    Examples
    --------
    >>> MapMinMax().fit([[0], [10]]).transform([[5], [20]]).tolist()
    [[0.0], [3.0]]
    """

    _function = "mapminmax"
    _parameters = ("ymin", "ymax")

    def __init__(self, ymin: float = -1.0, ymax: float = 1.0) -> None:
        self.ymin = ymin
        self.ymax = ymax


class MapStd(_ProcessScaler):
    """Give each column the mean ymean and the deviation ystd, as `mapstd(X.T)` does.

    NaN is ignored in fitting, and a constant column passes unchanged.

    Attributes
    ----------
    settings_ : Settings
        MATLAB's settings, ready for `save` and for mapstd('apply', ...).
    """

    _function = "mapstd"
    _parameters = ("ymean", "ystd", "release")

    def __init__(self, ymean: float = 0.0, ystd: float = 1.0, release: str | None = None) -> None:
        self.ymean = ymean
        self.ystd = ystd
        self.release = release


class ZScore(_Scaler):
    """Standardize each column, as `zscore(X, flag)` does: flag 0 divides by n-1, and 1 by n.

    One NaN in fitting makes its column NaN. A constant column is only centered. A `release` such
    as "R2019b" gives the last bits of that release of MATLAB.

    Attributes
    ----------
    mu_, sigma_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> ZScore().fit_transform([[1], [2], [3]]).tolist()
    [[-1.0], [0.0], [1.0]]
    """

    def __init__(self, flag: int = 0, release: str | None = None) -> None:
        self.flag = flag
        self.release = release

    @classmethod
    def from_settings(cls, mu: ArrayLike, sigma: ArrayLike) -> Self:
        """Return a fitted transformer from the mu and sigma that MATLAB's zscore, or ours, gave."""
        centers = as_data("ZScore", "mu", mu, lazy=False)
        scales = as_data("ZScore", "sigma", sigma, lazy=False)
        labels, axis = centers.labels[len(centers.values) == 1], int(len(scales.values) == 1)
        scales = scales.ordered_as("ZScore", "sigma", axis, labels, "mu")
        mu, sigma = (np.atleast_1d(each.values.squeeze()) for each in (centers, scales))
        if mu.ndim > 1 or mu.shape != sigma.shape:
            raise ValueError(
                f"ZScore: mu is {size_text(centers.values.shape)} and sigma is "
                f"{size_text(scales.values.shape)}. Pass two vectors with a value for each feature."
            )
        if np.iscomplexobj(mu) or np.iscomplexobj(sigma) or (sigma < 0).any():
            raise ValueError("ZScore: mu must be real, and sigma 0 or more. Pass mu first.")
        scaler = cls()
        scaler.mu_, scaler.sigma_ = (each.astype(float_dtype(each.dtype)) for each in (mu, sigma))
        scaler._expect(len(mu), scales.labels[axis] if labels is None else labels)
        return scaler

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Measure each column of X."""
        flag = as_flag("zscore", "flag", self.flag)
        samples = self._checked(X, fitting=True)
        order = summation_of("zscore", samples, (0,), self.release)
        mu, sigma = measure_slices(
            lambda columns: center_and_spread(columns, order, flag, omit_nan=False), samples, (0,)
        )
        self.mu_, self.sigma_ = mu[0], sigma[0]
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        """Measure and scale each column of X."""
        samples = self._checked(X, fitting=True)
        z, mu, sigma = zscore(samples, self.flag, 1, nargout=3, release=self.release)
        self.mu_, self.sigma_ = mu[0], sigma[0]
        return z

    def transform(self, X: ArrayLike) -> Any:
        """Scale X as the fitted data was scaled."""
        return apply_zscore(self._checked(X, fitting=False), self.mu_, self.sigma_)

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Undo `transform`."""
        return reverse_zscore(self._checked_scaled(X), self.mu_, self.sigma_)
