import pickle

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import scipy.io
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from matcompat import load, mapminmax, mapstd, save, zscore
from matcompat.estimators import MapMinMax, MapStd, ZScore
from tests.support import WINE, assert_same

TABLE = np.loadtxt(WINE, delimiter=",")
X, LABEL = TABLE[:, 1:], TABLE[:, 0]
each_scaler = pytest.mark.parametrize("scaler", [MapMinMax, MapStd, ZScore])


@each_scaler
@pytest.mark.filterwarnings("ignore:.*SCIPY_ARRAY_API")
def test_scikit_learns_checks(scaler):
    results = check_estimator(scaler())
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize(
    ("scaler", "function"),
    [
        (MapMinMax(0, 3), lambda x: mapminmax(x.T, 0, 3)[0].T),
        (MapStd(1, 2), lambda x: mapstd(x.T, 1, 2)[0].T),
        (ZScore(1), lambda x: zscore(x, 1)),
    ],
)
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16])
def test_the_bits_of_the_plain_functions(scaler, function, dtype):
    x = X.astype(dtype)
    assert_same(scaler.fit_transform(x), function(x))
    assert_same(pickle.loads(pickle.dumps(scaler.fit(x))).transform(x[:1]), function(x)[:1])
    np.testing.assert_allclose(scaler.inverse_transform(function(x)), x, rtol=1e-5, atol=1e-5)


@each_scaler
def test_pandas_output_and_feature_names(scaler):
    frame = pd.DataFrame(X[:, :3], range(5, 183), list("abc"))
    fitted = scaler().set_output(transform="pandas")
    expected = pd.DataFrame(scaler().fit_transform(X[:, :3]), frame.index, frame.columns)
    pd.testing.assert_frame_equal(fitted.fit_transform(frame), expected, check_exact=True)
    assert list(fitted.get_feature_names_out()) == ["a", "b", "c"]
    with pytest.raises(ValueError, match="same order"):
        fitted.transform(frame[["b", "a", "c"]])
    with pytest.raises(TypeError, match="column 'town'"):
        fitted.fit(frame.assign(town="x"))


def test_grid_search_in_a_pipeline():
    pipeline = make_pipeline(MapMinMax(), KNeighborsClassifier())
    search = GridSearchCV(pipeline, {"mapminmax__ymin": [-1, 0]}, error_score="raise").fit(X, LABEL)
    assert search.best_score_ > 0.9


@pytest.mark.parametrize(("scaler", "function"), [(MapMinMax, mapminmax), (MapStd, mapstd)])
def test_settings_go_to_matlab_and_come_back(scaler, function, tmp_path):
    y, ps = function(X.T, 2, 3)
    save(tmp_path / "ps.mat", PS=scaler(2, 3).fit(X).settings_)
    file = tmp_path / "ps.mat"
    for stored in (load(file).PS, scipy.io.loadmat(file, squeeze_me=True)["PS"]):
        fitted = scaler.from_settings(stored)
        assert fitted.get_params() == scaler(2, 3).get_params()
        assert_same(fitted.transform(X), y.T)
        assert list(fitted.settings_) == list(ps)
        for name in ps:
            assert_same(fitted.settings_[name], ps[name])


def test_from_the_three_fields_of_generated_code():
    fitted = MapMinMax.from_settings({"xoffset": [1, 2], "gain": [2, 4], "ymin": 0})
    assert_same(fitted.transform([[2, 4]]), [[2.0, 8.0]])
    with pytest.raises(ValueError, match="belong to mapstd"):
        MapMinMax.from_settings(mapstd(X.T)[1])


@pytest.mark.parametrize("shape", [(2,), (1, 2), (2, 1)])
def test_zscore_from_mu_and_sigma(shape):
    fitted = ZScore.from_settings(np.reshape([10, 5], shape), np.reshape([2, 0], shape))
    assert_same(fitted.transform([[14, 6]]), [[2.0, 1.0]])
    assert_same(fitted.inverse_transform([[2, 1]]), [[14.0, 6.0]])


@pytest.mark.parametrize(
    ("mu", "sigma", "message"),
    [([1, 2], [1], "1×2 and sigma is 1×1"), (np.eye(2), np.eye(2), "vectors"), (1, -1, "mu first")],
)
def test_zscore_refuses_what_is_no_mu_and_sigma(mu, sigma, message):
    with pytest.raises(ValueError, match=message):
        ZScore.from_settings(mu, sigma)


def test_a_constant_column_is_only_centered_and_comes_back():
    fitted = ZScore().fit([[0.1], [0.1], [0.1]])
    assert_same(fitted.transform([[0.1]]), [[0.0]])
    assert_same(fitted.inverse_transform(fitted.transform([[2.1]])), [[2.1]])


def test_masks_are_kept_and_dask_is_not_computed():
    masked = np.ma.masked_equal([[0], [99], [2]], 99)
    assert_same(MapMinMax().fit_transform(masked), [[-1], [np.nan], [1]])
    with pytest.raises(TypeError, match="cannot be used lazily"):
        MapMinMax().fit(da.from_array(X))


@each_scaler
def test_inverse_transform_checks_its_input(scaler):
    with pytest.raises(NotFittedError):
        scaler().inverse_transform(X)
    with pytest.raises(ValueError, match="expecting 1 features"):
        scaler().fit(X[:, :1]).inverse_transform(X)
