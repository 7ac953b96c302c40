import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from matcompat import MatcompatWarning, pca, pcacov
from tests.support import assert_same, layouts, matrices, measurements


def assert_close(actual, expected, tolerance=1e-11):
    largest = np.nanmax(np.abs(expected), initial=0)
    assert_allclose(actual, expected, rtol=0, atol=tolerance * largest, strict=True)


@given(matrices(max_side=12), st.booleans(), st.booleans())
def test_the_outputs_rebuild_the_data(x, centered, economy):
    coeff, score, latent, tsquared, explained, mu = pca(
        x, "Centered", centered, economy=economy, nargout=6
    )
    (n, p), freedom = x.shape, len(x) - centered
    q = min(freedom, p) if economy else p
    shapes = [each.shape for each in (coeff, score, latent, tsquared, explained, mu)]
    assert shapes == [(p, q), (n, q), (q, 1), (n, 1), (q, 1), (1, p)]
    assert_close(score @ coeff.T + mu, x)
    assert_close(coeff.T @ coeff, np.eye(q))
    assert_close(score.T @ score, np.diag(latent[:, 0]) * freedom)
    assert (np.diff(latent[:, 0]) <= 0).all()
    assert all(column[abs(column).argmax()] > 0 for column in coeff.T)
    assert not score[:, freedom:].any()
    assert centered or not mu.any()


@pytest.mark.parametrize("shape", [(5000, 6), (30, 25), (8, 40)])
def test_it_agrees_with_scikit_learn_in_every_layout(shape):
    x = measurements(shape) * np.arange(1, shape[1] + 1)
    peer = PCA(min(len(x) - 1, shape[1]), svd_solver="full").fit(x)
    scores, variances = peer.transform(x), peer.explained_variance_
    expected = [
        peer.components_.T,
        scores,
        variances[:, None],
        (scores**2 / variances).sum(1, keepdims=True),
        100 * peer.explained_variance_ratio_[:, None],
        peer.mean_[None],
    ]
    for each in layouts(x).values():
        for ours, theirs in zip(pca(each, nargout=6), expected, strict=True):
            assert_close(ours, theirs)


def test_small_components_keep_their_digits():
    random = np.random.default_rng(0)
    left = np.linalg.qr(random.normal(size=(3000, 4))).Q
    right = np.linalg.qr(random.normal(size=(4, 4))).Q
    sigma = np.array([1, 1e-3, 1e-6, 1e-9])
    latent = pca(left * sigma @ right, "Centered", False, nargout=3)[2]
    assert_allclose(latent[:, 0], sigma**2 / 3000, rtol=1e-5)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-11), (np.float32, 1e-5)])
def test_a_redundant_variable_adds_a_component_but_nothing_to_tsquared(dtype, tolerance):
    x = measurements((40, 3))
    centered = x - x.mean(0)
    distances = (centered @ np.linalg.inv(np.cov(x.T)) * centered).sum(1, keepdims=True)
    outputs = pca(np.column_stack([x, x.sum(1)]).astype(dtype), nargout=6)
    assert outputs[0].shape == (4, 4)
    assert {each.dtype for each in outputs} == {np.dtype(dtype)}
    assert_close(outputs[3], distances.astype(dtype), tolerance)


def test_numcomponents_cuts_only_coeff_and_score():
    x = measurements((20, 5))
    whole = pca(x, nargout=6)
    cut = pca(x, "numcomponents", 2, "Algorithm", "eig", Rows="complete", nargout=6)
    for actual, expected in zip(cut, [whole[0][:, :2], whole[1][:, :2], *whole[2:]], strict=True):
        assert_close(actual, expected)
    assert_close(pca(x, num_components=2, nargout=2)[1], whole[1][:, :2])


@pytest.mark.parametrize("shape", [(20, 3), (5, 6)])
def test_rows_with_nan_are_left_out_and_come_back_as_nan(shape):
    x = measurements(shape)
    gappy = np.insert(x, 2, [np.nan] + [1] * (shape[1] - 1), axis=0)
    expected = list(pca(x, "Economy", "off", nargout=6))
    for k in (1, 3):
        expected[k] = np.insert(expected[k], 2, np.nan, axis=0)
    for actual, wanted in zip(pca(gappy, "Economy", False, nargout=6), expected, strict=True):
        assert_close(actual, wanted)


def test_data_without_variance():
    _, score, latent, tsquared, explained, _ = pca(np.ones((4, 2), int), nargout=6)
    assert not any(each.any() for each in (score, latent, tsquared))
    assert np.isnan(explained).all()
    assert_same(pca([[1, np.nan], [2, 3], [2, 3]], nargout=4)[3], [[np.nan], [0], [0]])
    assert pca([1, 2, 3]).shape == (3, 0)


def test_a_frame_lends_its_labels():
    frame = pd.DataFrame(measurements((4, 3)), list("wxyz"), list("abc"))
    coeff, score, _, tsquared, _, mu = pca(frame, nargout=6)
    assert list(coeff.index) == list("abc")
    assert list(score.index) == list(tsquared.index) == list("wxyz")
    pd.testing.assert_frame_equal(score @ coeff.T + mu, frame)
    pd.testing.assert_frame_equal(pcacov(frame.cov()), coeff)
    pd.testing.assert_frame_equal(pcacov(frame.cov().iloc[::-1]), coeff)


def test_pcacov_of_the_covariances_is_pca_of_the_data():
    x = measurements((50, 6)) * np.arange(1, 7)
    coeff, _, latent, _, explained = pca(x, nargout=5)
    for actual, expected in zip(
        pcacov(np.cov(x.T), nargout=3), (coeff, latent, explained), strict=True
    ):
        assert_close(actual, expected)
    assert_same(pcacov(np.float32(4), nargout=2)[1], np.float32([[4]]))


def test_pcacov_warns_of_a_negative_variance():
    with pytest.warns(MatcompatWarning, match="eigenvalue -1"):
        assert_close(pcacov([[1, 2], [2, 1]], nargout=2)[1], np.array([[3.0], [1.0]]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pca([[1, np.inf], [2, 3]]), "pca: x holds Inf"),
        (lambda: pca([[1, np.nan], [2, np.nan]]), "no row of numbers without NaN"),
        (lambda: pca([]), "no row of numbers"),
        (lambda: pca([[1j, 2], [3, 4]]), "complex"),
        (lambda: pca(np.ones((2, 2, 2))), "2-D matrix"),
        (lambda: pca(np.eye(3), "NumComponents", 4), "from 1 to the 3 columns"),
        (lambda: pca(np.eye(3), "Centered", "no"), "True or False"),
        (lambda: pca(np.eye(3), "Algorithm", "als"), "'Algorithm' cannot be 'als'"),
        (lambda: pca(np.eye(3), "Rows", "pairwise"), "'Rows' cannot be 'pairwise'"),
        (lambda: pca(np.eye(3), "VariableWeights", "variance"), "'VariableWeights'"),
        (lambda: pcacov(np.ones((3, 2))), "pcacov: v is 3×2, but must be square"),
        (lambda: pcacov([[1, 2], [3, 4]]), r"symmetric, but v\[0, 1\] is 2"),
        (lambda: pcacov([[1, np.nan], [np.nan, 1]]), "NaN or Inf"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_unpacking_without_nargout_is_refused():
    with pytest.raises(TypeError, match="nargout=3"):
        _coeff, _score, _latent = pca(measurements((9, 3)))


@pytest.mark.parametrize("size", [np.float64(1e200), np.float32(1e30)])
def test_a_variance_that_overflows_raises_no_numpy_warning(size):
    _, _, latent = pca(np.array([[size], [-size]]), nargout=3)
    assert latent.tolist() == [[np.inf]]
