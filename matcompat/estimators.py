"""scikit-learn transformers that give the doubles of mapminmax, zscore and mapstd.

Samples are rows, as everywhere in scikit-learn, and each column is scaled.
"""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, is_masked, is_pandas
from matcompat._calling.containers import as_data
from matcompat._engine.slices import measure_slices
from matcompat._errors import require
from matcompat._process.affine import AffineMap
from matcompat._process.function import transform
from matcompat._process.mapminmax import MinMaxMap
from matcompat._process.mapstd import StdMap
from matcompat._process.settings import Settings
from matcompat._stats.moments import center_and_spread
from matcompat._stats.options import as_flag
from matcompat._stats.zscore import apply_zscore, reverse_zscore, zscore

require("sklearn", package="scikit-learn", extra="sklearn", purpose="matcompat.estimators")

from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_array, check_is_fitted, validate_data  # noqa: E402

__all__ = ["MapMinMax", "MapStd", "ZScore"]


class _Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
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
        # check_array would drop a mask, compute a Dask array, and not name a text column.
        if is_masked(X) or is_pandas(X, "DataFrame", "Series") or hasattr(X, "__dask_graph__"):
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
        return samples


class _ProcessScaler(_Scaler):
    _process: ClassVar[type[AffineMap]]

    @classmethod
    def from_settings(cls, ps: Any) -> Self:
        """Return a fitted transformer from MATLAB's settings, in any layout or container."""
        fields = cls._process.own_fields(ps)
        settings = Settings.of_class("struct", cls._process(fields).as_fields(fields))
        scaler = cls(
            **{key: float(settings[key]) for key in cls._process.defaults if key in settings}
        )
        scaler.settings_ = settings
        scaler.n_features_in_ = int(settings.xrows)
        return scaler

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Measure each column of X."""
        fields = self._process.fit(self._checked(X, fitting=True).T, vars(self))
        self.settings_ = Settings.of_class("struct", fields)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        """Measure and scale each column of X."""
        scaled, fields = self._process.fit_and_apply(self._checked(X, fitting=True).T, vars(self))
        self.settings_ = Settings.of_class("struct", fields)
        return scaled.T

    def transform(self, X: ArrayLike) -> Any:
        """Scale X as the fitted data was scaled. Nothing is clipped."""
        samples = self._checked(X, fitting=False)
        return transform(self._process.from_settings(self.settings_), samples.T, forward=True).T

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Undo `transform`."""
        samples = self._checked_scaled(X)
        return transform(self._process.from_settings(self.settings_), samples.T, forward=False).T


class MapMinMax(_ProcessScaler):
    """Map each column's minimum to ymin and its maximum to ymax, as `mapminmax(X.T)` does.

    NaN is ignored in fitting, and a constant column passes unchanged.

    Attributes
    ----------
    settings_ : Struct
        MATLAB's settings, ready for `save` and for mapminmax('apply', ...).

    Examples
    --------
    >>> MapMinMax().fit([[0], [10]]).transform([[5], [20]]).tolist()
    [[0.0], [3.0]]
    """

    _process = MinMaxMap

    def __init__(self, ymin: float = -1.0, ymax: float = 1.0) -> None:
        self.ymin = ymin
        self.ymax = ymax


class MapStd(_ProcessScaler):
    """Give each column the mean ymean and the deviation ystd, as `mapstd(X.T)` does.

    NaN is ignored in fitting, and a constant column passes unchanged.

    Attributes
    ----------
    settings_ : Struct
        MATLAB's settings, ready for `save` and for mapstd('apply', ...).
    """

    _process = StdMap

    def __init__(self, ymean: float = 0.0, ystd: float = 1.0) -> None:
        self.ymean = ymean
        self.ystd = ystd


class ZScore(_Scaler):
    """Standardize each column, as `zscore(X, flag)` does: flag 0 divides by n-1, and 1 by n.

    One NaN in fitting makes its column NaN. A constant column is only centered.

    Attributes
    ----------
    mu_, sigma_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> ZScore().fit_transform([[1], [2], [3]]).tolist()
    [[-1.0], [0.0], [1.0]]
    """

    def __init__(self, flag: int = 0) -> None:
        self.flag = flag

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Measure each column of X."""
        flag = as_flag("zscore", "flag", self.flag)
        mu, sigma = measure_slices(
            lambda columns: center_and_spread(columns, (0,), flag, omit_nan=False),
            self._checked(X, fitting=True),
            (0,),
        )
        self.mu_, self.sigma_ = mu[0], sigma[0]
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        """Measure and scale each column of X."""
        z, mu, sigma = zscore(self._checked(X, fitting=True), self.flag, 1, nargout=3)
        self.mu_, self.sigma_ = mu[0], sigma[0]
        return z

    def transform(self, X: ArrayLike) -> Any:
        """Scale X as the fitted data was scaled."""
        return apply_zscore(self._checked(X, fitting=False), self.mu_, self.sigma_)

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Undo `transform`."""
        return reverse_zscore(self._checked_scaled(X), self.mu_, self.sigma_)
