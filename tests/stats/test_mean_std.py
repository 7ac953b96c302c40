import math

import numpy as np
import pytest
from hypothesis import given

from matcompat import mean, std
from tests.support import assert_same, layouts, matrices, ordered_sum

nan = np.nan
GAPS = [[1, nan, nan], [3, 5, nan], [5, nan, nan]]


@given(matrices(min_side=2, max_side=30))
def test_the_bits_of_a_plain_loop(x):
    columns = x.T.tolist()
    means = [ordered_sum(column) / len(x) for column in columns]
    deviations = [
        math.sqrt(ordered_sum((v - m) * (v - m) for v in column) / (len(x) - 1))
        for column, m in zip(columns, means, strict=True)
    ]
    for view in layouts(x).values():
        assert_same(mean(view), [means])
        assert_same(std(view, nargout=2), [[deviations], [means]])


@pytest.mark.parametrize("flag", ["omitnan", "OmitMissing"])
def test_omitting_nan(flag):
    assert_same(mean(GAPS, flag), [[3, 5, nan]])
    assert_same(std(GAPS, flag), [[2, 0, nan]])
    assert_same(std(GAPS, [], 2, flag), [[0], [math.sqrt(2)], [0]])
    assert mean(GAPS, "all", flag) == mean(GAPS, dim="all", missingflag=flag) == 3.5
    assert_same(std(GAPS), [[2, nan, nan]])


def test_inf_is_not_missing():
    assert mean([1, np.inf, nan], "omitnan") == np.inf
    assert np.isnan(std([1, np.inf, nan], "omitnan"))


def test_a_constant_keeps_its_residue():
    assert std([0.1, 0.1, 0.1]) == pytest.approx(1.6997e-17, rel=1e-4, abs=0)


def test_weights():
    assert mean([0, 4], "Weights", [3, 1]) == 1
    assert_same(mean([[0, 0], [4, 4]], weights=[[3, 1], [1, 3]]), [[1.0, 3.0]])
    assert_same(mean([[0, 4], [8, 0]], 2, "weights", [[3], [1]]), [[1.0], [6.0]])
    assert std([0, 4], [3, 1], nargout=2) == (math.sqrt(3), 1)
    assert std([0, nan, 4], [3, 50, 1], "omitnan", nargout=2) == (math.sqrt(3), 1)
    assert_same(std(GAPS, [1, 2, 1], "omitnan"), [[math.sqrt(2), 0, nan]])


def test_output_types():
    assert_same(mean(np.float32([1, 2])), np.float32(1.5))
    assert_same(mean(np.float32([1, 2]), "double"), 1.5)
    assert_same(mean(np.int8([[2, -2, 1], [3, -3, 1]]), "native"), np.int8([[3, -3, 1]]))
    assert_same(mean(np.full(2, 2**63 - 1), "native"), np.int64(2**63 - 1))
    assert_same(mean([True, False], "native"), 0.5)
    assert_same(mean([1, 2], "native"), 1.5)


def test_complex_and_slices_of_one():
    assert std([3 + 4j, 0, -3 - 4j], nargout=2) == (5, 0)
    assert mean([2j, nan, 4j], "omitnan") == 3j
    assert_same(mean([[1, 2]], 3), [[1.0, 2.0]])
    assert_same(std([[1, np.inf]], 0, 3), [[0, nan]])
    assert np.isnan([mean([]), std([]), std(np.empty((0, 0)))]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: std(x, 2), r"w must be 0.*std\(x, 0, 2\)"),
        (lambda x: std(x, [1, 2, 3]), "vector of 2 weights"),
        (lambda x: std(x, [1, -1]), "nonnegative"),
        (lambda x: std(x, [1, 1], "all"), "weights need one dimension"),
        (lambda x: mean(x, [1, 2], "Weights", [1, 1]), "weights need one dimension"),
        (lambda x: mean(x, "Weights"), "not followed by a value"),
        (lambda x: mean(x, "skipnan"), "unknown option 'skipnan'.*'omitnan'"),
        (lambda x: mean(x, outtype="int"), "outtype must be one of"),
        (lambda x: mean(x, 1, dim=2), "twice"),
        (lambda x: mean(x, axis=1), "Use dim=2 for axis=1"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call([[1, 2], [3, 4]])
