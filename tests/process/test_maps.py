"""mapminmax and mapstd."""

import itertools
import math

import dask.array as da
import numpy as np
import pytest
import scipy.io
from hypothesis import given

from matcompat import MatcompatWarning, mapminmax, mapstd, save
from tests.support import assert_same, layouts, matrices, ordered_sum

nan, inf = np.nan, np.inf
X = np.array([[1.0, 2.0, 3.0], [10.0, 30.0, 20.0]])


def test_works_along_rows_and_leaves_constant_rows():
    assert_same(mapminmax(X)[0], [[-1.0, 0, 1], [-1, 1, 0]])
    assert_same(mapminmax([[7, 7, 7], [0, 5, 10]])[0], [[7.0, 7, 7], [-1, 0, 1]])


def test_a_column_is_unchanged_with_a_warning_at_the_callers_line():
    with pytest.warns(MatcompatWarning, match="every row is constant.*x.T") as caught:
        assert_same(mapminmax([[2], [4], [8]])[0], [[2.0], [4], [8]])
    assert caught[0].filename == __file__


@given(matrices(min_side=2))
def test_mapminmax_gives_the_bits_of_a_plain_loop(x):
    expected = []
    for row in x.tolist():
        low, high = min(row), max(row)
        offset, gain = (low, 2.5 / (high - low)) if low < high else (0.5, 1)
        expected.append([(value - offset) * gain + 0.5 for value in row])
    for view in layouts(x).values():
        assert_same(mapminmax(view, 0.5, 3)[0], expected)


@given(matrices(min_side=2))
def test_mapstd_gives_the_bits_of_a_plain_loop(x):
    expected = []
    for row in x.tolist():
        center = ordered_sum(row) / len(row)
        spread = math.sqrt(ordered_sum((v - center) * (v - center) for v in row) / (len(row) - 1))
        offset, gain = (center, 3 / spread) if len(set(row)) > 1 else (0.5, 1)
        expected.append([(value - offset) * gain + 0.5 for value in row])
    for view in layouts(x).values():
        assert_same(mapstd(view, 0.5, 3)[0], expected)


@pytest.mark.parametrize(
    ("args", "keywords"),
    [
        ((0,), {}),
        ((0, 1), {}),
        ((0, []), {}),
        ((np.uint8(0), [[1]]), {}),
        (("YMAX", 1, "ymin", 0), {}),
        (({"ymin": 0, "other": 5},), {}),
        (({"YMin": 0, "ymax": []},), {}),
        ((), {"ymin": 0, "YMax": 1}),
    ],
)
def test_every_spelling_of_the_bounds(args, keywords):
    assert_same(mapminmax([2, 4, 6], *args, **keywords, nargout=1), [0, 0.5, 1])


def test_settings_are_matlabs_struct():
    ps = mapminmax(X.astype(np.float32), 0, 4)[1]
    expected = {
        "name": "mapminmax",
        "xrows": 2.0,
        "xmax": [[3.0], [30.0]],
        "xmin": [[1.0], [10.0]],
        "xrange": [[2.0], [20.0]],
        "yrows": 2.0,
        "ymax": 4.0,
        "ymin": 0.0,
        "yrange": 4.0,
        "gain": [[2.0], [float(np.float32(0.2))]],
        "xoffset": [[1.0], [10.0]],
        "no_change": False,
    }
    assert list(ps) == list(expected)
    for name, value in expected.items():
        assert_same(ps[name], value)


@pytest.mark.parametrize("function", [mapminmax, mapstd])
@pytest.mark.parametrize("wrap", [np.asarray, da.from_array])
def test_no_two_fields_share_memory(function, wrap):
    fields = [value for value in function(wrap(X))[1].values() if isinstance(value, np.ndarray)]
    assert not any(np.shares_memory(*pair) for pair in itertools.combinations(fields, 2))


def test_edited_settings_serve_as_parameters_and_refuse_a_misspelling():
    ps = mapminmax(X)[1]
    ps.ymin = 0
    assert_same(mapminmax(X, ps)[0], [[0, 0.5, 1], [0, 1, 0.5]])
    with pytest.raises(ValueError, match=r"no field 'ymn'.*ymin"):
        ps.ymn = 0


@pytest.mark.parametrize("function", [mapminmax, mapstd])
def test_nan_is_skipped_and_rows_that_cannot_be_scaled_pass(function):
    x = [[0, nan, 2, 4], [nan] * 4, [1, 2, inf, 3], [5, nan, 5, 5]]
    with pytest.warns(MatcompatWarning, match=r"row\(s\) 3 vary but were not scaled"):
        y, ps = function(x)
    assert_same(y, [[-1, nan, 0, 1], *x[1:]])
    assert_same(ps.gain, [[0.5], [1], [1], [1]])


@pytest.mark.parametrize("samples", [3, 300_000])
def test_a_row_that_needs_a_gain_beyond_1e14_is_named_at_the_callers_line(samples):
    x = np.tile([[1, 2, 3], [1e-18, 2e-18, 3e-18], [4, 4, 4], [-1e308, 0, 1e308]], samples // 3)
    with pytest.warns(MatcompatWarning, match=r"mapminmax: row\(s\) 2, 4 vary") as caught:
        y, _ = mapminmax(x)
    assert [each.filename for each in caught] == [__file__]
    assert_same(y[1:], (x[1:] + 1) - 1)


@pytest.mark.parametrize("unit", [2.0**-600, 2.0**600, 2.0**1021])
def test_mapstd_scales_values_whose_squares_do_not_fit_a_double(unit):
    assert_same(mapstd(X * [[unit], [1]])[0], [[-1.0, 0, 1], [-1, 1, 0]])


def test_data_that_already_has_unit_gain_is_still_mapped():
    assert_same(mapminmax.apply([0, 2], mapminmax([0, 1, 2])[1]), [-1.0, 1.0])


def test_a_contradictory_no_change_is_honoured_with_a_warning():
    ps = {"xoffset": 0, "gain": 1, "ymin": -1, "no_change": 1}
    with pytest.warns(MatcompatWarning, match="no_change"):
        assert_same(mapminmax("apply", [0, 2], ps), [0.0, 2.0])


@pytest.mark.parametrize(
    ("extra", "constant"),
    [({}, -1.0), ({"no_change": 0}, 7.0), ({"gain": [0.5, 1], "xoffset": [0, -1]}, 7.0)],
)
def test_older_layouts(extra, constant):
    ps = {"xmin": np.uint8([[0], [7]]), "xmax": np.uint8([[4], [7]]), "ymin": -1, "ymax": 1}
    assert_same(mapminmax("apply", [[1], [7]], ps | extra), [[-0.5], [constant]])


def test_a_struct_without_any_parameter_warns():
    with pytest.warns(MatcompatWarning, match="none of the fields 'ymin', 'ymax'"):
        assert mapminmax(X, {"ymn": 0})[1].ymin == -1


def test_settings_as_nested_lists():
    ps = {name: np.atleast_2d(value).tolist() for name, value in mapminmax(X)[1].items()}
    assert_same(mapminmax("apply", [3, 10], ps), [1.0, -1.0])


def test_mapstd_settings_without_gain():
    ps = {"xmean": [10, 5], "xstd": [2, 0], "ymean": 0, "ystd": 1}
    assert_same(mapstd("apply", [14, 5], ps), [2.0, 5.0])


def test_row_counts_that_broadcast():
    ps = mapminmax(X)[1]
    assert_same(mapminmax("apply", [3, 10], ps), [1.0, -1.0])
    assert_same(mapminmax("apply", [[1], [3]], mapminmax(X[0])[1]), [[-1.0], [1.0]])
    with pytest.warns(MatcompatWarning, match="1×2.*2×Q.*x.T"):
        assert_same(mapminmax("apply", [[10, 30]], ps), [[8.0, 28.0], [-1, 1]])


@pytest.mark.parametrize("function", [mapminmax, mapstd])
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0)])
def test_empty(function, shape):
    y, ps = function(np.empty(shape))
    assert (y.shape, ps.gain.shape, ps.no_change) == (shape, (shape[0], 1), shape[0] == 0)
    assert function("reverse", y, ps).shape == shape


@pytest.mark.parametrize("write", [save, scipy.io.savemat])
def test_octave_applies_saved_settings_by_their_fields(octave, tmp_path, write):
    write(tmp_path / "s.mat", {"PS": mapminmax(X)[1]})
    printed = octave("""
        load s.mat
        printf('%s %s %s %d %d ', PS.name, class(PS.xrows), class(PS.no_change), size(PS.gain));
        printf('%g ', ([5; 15] - PS.xoffset) .* PS.gain + PS.ymin);
    """)
    assert printed.split() == ["mapminmax", "double", "logical", "2", "1", "3", "-0.5"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mapminmax(X, 1, 1), "ymin must be less than ymax.*lower bound first"),
        (lambda: mapminmax(X, nan, 1), "ymin must be finite"),
        (lambda: mapminmax(X, [0, 1]), "ymin must be one real number"),
        (lambda: mapminmax(X, 0, 1, 2), "expected an option name"),
        (lambda: mapminmax(X, axis=0), r"mapminmax\(x.T\)"),
        (lambda: mapminmax(X * 1j), "complex"),
        (lambda: mapminmax(np.zeros((2, 3, 4))), "2×3×4.*2-D"),
        (lambda: mapminmax("wine.data"), "text 'wine.data'.*load"),
        (lambda: mapminmax("apply", X), r"mapminmax\('apply', x, ps\)"),
        (lambda: mapminmax("apply", X, X), "must be a struct"),
        (lambda: mapminmax("apply", X.T, mapminmax(X)[1]), "3×2.*2×Q.*x.T"),
        (lambda: mapminmax("apply", X, mapstd(X)[1]), "belong to mapstd"),
        (lambda: mapminmax("apply", X, {"ymin": 0, "gain": [1, 2], "xoffset": 1}), "xoffset has 1"),
        (lambda: mapminmax("apply", X, {}), "no field 'ymin'"),
        (lambda: mapstd(X, mapminmax(X)[1]), "belong to mapminmax"),
        (lambda: mapstd(X, 1, 0), "ystd must be positive"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((TypeError, ValueError), match=f"^map(minmax|std): .*{message}"):
        call()
