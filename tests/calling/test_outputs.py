"""Unpacking a lone result into several names."""

import functools
import pickle

import numpy as np
import pytest

import matcompat
from matcompat import mapminmax, mean, normalize, std, zscore
from tests.support import assert_same, measurements

NAMES = {"mc": matcompat, "zs": zscore, "partial": functools.partial, "np": np}


def run(line, rows, in_a_function):
    """Often enough for Python to specialise the bytecode."""
    scope = {**NAMES, "x": measurements((rows, 4))}
    scope |= {each.__name__: each for each in (zscore, std, mean, normalize, mapminmax)}
    if not in_a_function:
        return exec(line, scope)
    exec(f"def script():\n    {line}", scope)
    for _ in range(30):
        try:
            scope["script"]()
        except TypeError:
            continue
    return scope["script"]()


@pytest.mark.parametrize("in_a_function", [False, True])
@pytest.mark.parametrize("rows", [2, 3, 50])
@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("z, mu, sigma = zscore(x)", 3),
        ("[z, mu] = mc.zscore(x, 0, dim=1)", 2),
        ("z, _, _ = zs(*[x], **{})", 3),
        ("z, *rest = zscore(x)", 2),
        ("z, *_, sigma = zscore(x)", 3),
        ("s, m = std(x, 0, 2)", 2),
        ("n, c, s = normalize(\n        np.array(list(x)), 'range')", 3),
        ("z, mu, sigma = zscore(x) if x.size else (x, 0, 1)", 3),
        (f"z, mu = zscore(x) if x.size else [{'abs(x), ' * 99}]", 2),
        ("coeff, score = mc.pca(x)", 2),
        ("z, mu = partial(zscore, flag=1)(x)", 2),
    ],
)
def test_outputs_need_nargout_at_any_size(line, count, rows, in_a_function):
    with pytest.raises(TypeError, match=rf"Write \w+\(\.\.\., nargout={count}\)"):
        run(line, rows, in_a_function)


@pytest.mark.parametrize("in_a_function", [False, True])
@pytest.mark.parametrize(
    "line",
    [
        "a, b = map(zscore, [x, x])",
        "a, b = list(map(zscore, [x, x]))",
        "a, b = [*map(zscore, [x, x])]",
        "a, b = np.fromiter(map(std, x), float)",
        "each = np.frompyfunc(std, 1, 1); x.T; a, b = each([1, 2])",
        "a, b = zscore(x), zscore(x)",
        "a, b = zscore(x)[:2]",
        "a, b = zscore(x, nargout=1)",
        "a, b, c, d = zscore(x[0])",
        "a, b = mean(x, 2)",
        "a, b = mapminmax('apply', x, mapminmax(x)[1])",
        "[a for a, b in map(zscore, [x])]",
    ],
)
def test_other_unpacking_goes_ahead(line, in_a_function):
    assert run(line, 2, in_a_function) is None


def test_nargout_may_be_any_whole_number():
    assert [len(zscore([1, 2], nargout=count)) for count in (3.0, np.int64(3))] == [3, 3]
    with pytest.raises(ValueError, match="from 1 to 3"):
        zscore([1, 2], nargout=1.5)


@pytest.mark.parametrize(
    "call",
    [
        lambda: matcompat.premnmx([1, 2]),
        lambda: matcompat.postmnmx(0, 1, 2, 0, 1, 2),
        lambda: matcompat.dividerand(9),
    ],
)
def test_several_outputs_do_not_pass_for_an_array(call):
    with pytest.raises(TypeError, match="nargout=1"):
        call() * 2


def test_outputs_pickle_as_a_tuple_and_older_pickles_open():
    assert b"outputs" not in pickle.dumps(mapminmax([1, 2]))
    older = b"\x80\x02cmatcompat._calling.outputs\nPair\nK\x01K\x02\x86\x85\x81."
    assert pickle.loads(older) == (1, 2)


def test_nargout_1_unpacks_the_rows():
    first, _, last = zscore([[1], [2], [3]], nargout=1)
    assert_same([first, last], [[-1.0], [1.0]])


@pytest.mark.parametrize(
    "call",
    [
        lambda x: zscore(x, 1, FLAG=0),
        lambda x: zscore(x, 0, Flag=1),
        lambda x: zscore(x, 0, 1, DIM=2),
        lambda x: zscore(x, release="R2019b", Release="R2024a"),
        lambda x: mean(x, 1, DIM=2),
        lambda x: mean(x, "release", "R2019b", release="R2024a"),
        lambda x: std(x, 1, W=0),
        lambda x: normalize(x, 1, Dim=2),
        lambda x: mapminmax(x, 0, ymin=-1),
        lambda x: mapminmax(x, ymin=0, YMIN=-1),
        lambda x: mapminmax(x, {"ymin": 0}, ymin=-1),
        lambda x: matcompat.rescale(x, 0, 1, L=-1),
    ],
)
def test_an_argument_given_twice_is_refused(call):
    with pytest.raises(TypeError, match="is given twice"):
        call(measurements((3, 3)))
