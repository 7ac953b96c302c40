"""What all six process functions share."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import (
    fixunknowns,
    load,
    mapminmax,
    mapstd,
    processpca,
    removeconstantrows,
    removerows,
    save,
    zscore,
)
from tests.support import assert_same, matrices, measurements

FITS = {
    mapminmax: (0, 3),
    mapstd: (1, 2),
    removeconstantrows: (),
    removerows: ([2],),
    fixunknowns: (),
    processpca: (0.02,),
}
each_function = pytest.mark.parametrize("function", FITS, ids=lambda function: function.__name__)


def sample(function, seed=0):
    x = measurements((4, 9), seed)
    x[2] = 5
    if function is fixunknowns:
        x[1, 3] = np.nan
    x.flags.writeable = False
    return x


@pytest.mark.parametrize("function", [mapminmax, mapstd, removeconstantrows, fixunknowns])
@given(x=matrices(min_side=2))
def test_reverse_undoes_apply(function, x):
    if function is not removeconstantrows:
        x[0, 0] = np.nan
    y, ps = function(x)
    assert_same(function("apply", x, ps), y)
    np.testing.assert_allclose(function("reverse", y, ps), x, rtol=0, atol=1e-8)


def finite_differences(transform, column):
    steps = 1e-3 * np.eye(len(column))
    return np.nan_to_num(transform(column + steps) - transform(column - steps)) / 2e-3


@each_function
@given(seed=st.integers(0, 1000))
def test_derivatives_match_finite_differences(function, seed):
    x = sample(function, seed)
    y, ps = function(x, *FITS[function])
    dy_dx, dx_dy = function("dy_dx", x, y, ps), function("dx_dy", x, y, ps)
    assert dy_dx.shape == dx_dy.shape == (1, 9)
    for q in (0, 3):
        forward = finite_differences(lambda v: function.apply(v, ps), x[:, [q]])
        backward = finite_differences(lambda v: function.reverse(v, ps), y[:, [q]])
        np.testing.assert_allclose(dy_dx[0, q], forward, atol=1e-7, strict=True)
        np.testing.assert_allclose(dx_dy[0, q], backward, atol=1e-7, strict=True)


@each_function
@pytest.mark.parametrize("mode", ["dy_dx", "dx_dy"])
def test_equal_derivatives_are_one_read_only_matrix(function, mode):
    x = sample(function)
    y, ps = function(x, *FITS[function])
    cell = function(mode, x, y, ps)
    assert len(set(map(id, cell.flat))) == (2 if function is fixunknowns else 1)
    assert not any(matrix.flags.writeable for matrix in cell.flat)
    assert all(value.flags.writeable for value in ps.values() if isinstance(value, np.ndarray))


@each_function
def test_one_fit_covers_a_whole_cell(function):
    x = sample(function)
    whole, _ = function(x, *FITS[function])
    cell = np.empty((1, 2), object)
    cell[0, 0], cell[0, 1] = x[:, :4], x[:, 4:]
    y, ps = function(cell, *FITS[function])
    assert y.shape == function("reverse", y, ps).shape == (1, 2)
    np.testing.assert_allclose(np.hstack(y[0]), whole, rtol=1e-13)
    assert_same(function("apply", [x[:, :4], x[:, 4:]], ps)[1], y[0, 1])


@each_function
def test_settings_survive_a_file_and_a_pickle(function, tmp_path):
    x = sample(function)
    y, ps = function(x, *FITS[function])
    save(tmp_path / "ps.mat", ps=ps)
    assert_same(function("apply", x, load(tmp_path / "ps.mat").ps), y)
    twin, twin_ps = pickle.loads(pickle.dumps((function, ps)))
    assert twin is function
    assert pickle.loads(pickle.dumps(function.apply)) is function.apply
    assert b"_process" not in pickle.dumps(ps)
    assert_same(twin("apply", x, twin_ps), y)


@each_function
def test_classes_samples_and_foreign_settings(function):
    x = sample(function)
    y, ps = function(x, *FITS[function])
    assert function("apply", x.astype(np.float32), ps).dtype == np.float32
    assert function("apply", np.ones((4, 2), np.int8), ps).dtype == np.float64
    np.testing.assert_allclose(function("apply", x[:, 0], ps), y[:, 0], strict=True)
    for other in FITS.keys() - {function}:
        with pytest.raises(ValueError, match=f"belong to {function.__name__}"):
            other("reverse", y, ps)


def test_no_change_returns_a_copy():
    x = measurements((2, 3))
    y, ps = removerows(x)
    assert ps.no_change
    assert not np.shares_memory(x, y)


def test_cells_of_unequal_heights():
    with pytest.raises(ValueError, match="equal row counts, got 2×3, 3×2"):
        mapminmax([np.ones((2, 3)), np.ones((3, 2))])


@pytest.mark.parametrize(
    "use", [lambda y: y.T, lambda y: y * 2, lambda y: y[:, 0], np.asarray, zscore, mapminmax]
)
def test_using_the_pair_as_an_array_says_how_to_unpack_it(use):
    with pytest.raises((TypeError, AttributeError), match="y, ps = mapminmax"):
        use(mapminmax([[1, 2, 3]]))


def test_the_pair_is_not_saved_as_a_cell(tmp_path):
    with pytest.raises(TypeError, match=r"cannot save 'y'.*y, ps = mapminmax"):
        save(tmp_path / "y.mat", y=mapminmax([[1, 2, 3]]))
