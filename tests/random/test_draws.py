"""Each random function, beside its rule written out one draw at a time."""

import math

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from matcompat import dividerand, rand, randi, randn, randperm, rands, rng
from matcompat._random import normal
from matcompat._random.permutations import sorting_order
from matcompat._random.ziggurat import EDGES
from tests.support import assert_same

SEEDS = st.integers(1, 2**32 - 1)


def seeded(seed):
    """Seed our stream, and return NumPy's twin of it."""
    rng(seed)
    return np.random.RandomState(seed)


def bell(x):
    return math.exp(-x * x / 2)


def one_normal(twin):
    while True:
        a, b = (int.from_bytes(twin.bytes(4), "little") for _ in range(2))
        i = b >> 24
        outer, inner = EDGES[i], EDGES[i - 1] if i else 0.0
        z = (((a >> 3) * 2**24 + (b & 0xFFFFFF)) / 2**52 - 1) * outer
        if abs(z) <= inner:
            return z
        while i == 255:
            excess = -math.log(twin.random_sample()) * 0.273661237329758
            if -2 * math.log(twin.random_sample()) > excess**2:
                return math.copysign(inner + excess, z)
        if bell(outer) + twin.random_sample() * (bell(inner) - bell(outer)) < bell(z):
            return z


def some_of(twin, n, k):
    picked, value = [], 0
    for wanted in range(k, 0, -1):
        left, u, skip = n - value, twin.random_sample(), 0
        chance = total = wanted / left
        while total < u:
            chance *= (left - wanted - skip) / (left - 1 - skip)
            total, skip = total + chance, skip + 1
        value += skip + 1
        picked.append(value)
        place = int(twin.random_sample() * len(picked))
        picked[-1], picked[place] = picked[place], picked[-1]
    return picked


@pytest.mark.parametrize("function", [rand, randn, lambda *size: randi(9, *size)])
@pytest.mark.parametrize(
    ("size", "shape"),
    [
        ((), ()),
        ((3,), (3, 3)),
        ((np.float64(3),), (3, 3)),
        (([3],), (3, 3)),
        ((2, 3.0, "double"), (2, 3)),
        (([2, 3, 4],), (2, 3, 4)),
        ((np.array([[2.0, 3.0]]),), (2, 3)),
        ((3, 1, 1), (3, 1)),
        ((2, -1), (2, 0)),
        (((5,),), (5,)),
        (((2, 3, 1),), (2, 3, 1)),
    ],
)
def test_arrays_fill_column_by_column(function, size, shape):
    rng(2)
    one_by_one = [function() for _ in range(math.prod(shape))]
    rng(2)
    result = function(*size)
    assert_same(result, np.reshape(one_by_one, shape, order="F"))
    assert isinstance(result, np.ndarray if shape else float)


@given(SEEDS, st.integers(-(10**6), 10**6), st.integers(1, 10**9))
def test_randi_and_rands_stretch_one_draw_each(seed, low, count):
    u = seeded(seed).random_sample((3, 1, 5))
    assert_same(randi([low, low + count - 1], 1, 5), low + np.floor(u[0] * count))
    assert_same(randi(count, 1, 5, "int32"), 1 + (u[1] * count).astype(np.int32))
    assert_same(rands(5), 2 * u[2].T - 1)


def test_the_layers_have_equal_areas():
    areas = EDGES[:-1] * -np.diff(np.exp(-(np.append(0, EDGES[:-1]) ** 2) / 2))
    np.testing.assert_allclose(areas, EDGES[-1] * bell(EDGES[-2]), rtol=1e-10)


@pytest.mark.parametrize("block", [1, 2, 3, 50, 2**15])
def test_randn_is_the_ziggurat_wherever_its_blocks_end(block, monkeypatch):
    monkeypatch.setattr(normal, "_DRAWS_PER_BLOCK", block)
    twin = seeded(block)
    expected = np.array([one_normal(twin) for _ in range(12_000)])
    assert abs(expected).max() > EDGES[-2], "the sample must reach the tail"
    assert_same(randn((12_000,)), expected)
    assert rand() == twin.random_sample()


def untempered(word):
    """Return the word of state that makes the twister give `word`."""
    for shift, mask in [(-18, 0xFFFFFFFF), (15, 0xEFC60000), (7, 0x9D2C5680), (-11, 0xFFFFFFFF)]:
        given = word
        for _ in range(5):
            word = given ^ (word << shift if shift > 0 else word >> -shift) & mask
    return word


@given(st.lists(st.sampled_from([0, 1, 100, 254, 255, 255]), min_size=30, max_size=100), SEEDS)
def test_randn_settles_runs_of_points_on_rims_and_in_the_tail(layers, seed):
    twin = seeded(seed)
    settings = rng()
    for k, layer in enumerate(layers):
        a, b = twin.randint(2**27), layer << 24 | twin.randint(2**24)
        a = a if twin.randint(2) else 2**32 - 1 - a
        settings.State[2 * k : 2 * k + 2, 0] = untempered(a), untempered(b)
    settings.State[-1] = 0
    rng(settings)
    twin.set_state(("MT19937", settings.State[:-1, 0], 0))
    assert randn((25,)).tolist() == [one_normal(twin) for _ in range(25)]
    assert rand() == twin.random_sample()


def test_randn_is_normal():
    rng(0)
    assert scipy.stats.kstest(randn((200_000,)), "norm").pvalue > 0.01


@given(SEEDS, st.integers(0, 3000))
def test_randperm_is_the_permutation_that_sorts_its_draws(seed, n):
    draws = seeded(seed).random_sample(n)
    order = randperm(n)
    assert sorted(order.tolist()) == list(range(1, n + 1))
    assert_same(order, draws.argsort(kind="stable") + 1)


@pytest.mark.parametrize("n", [20, 1023, 1024, 70_000])
def test_equal_and_nearly_equal_draws_are_sorted_exactly(n):
    random = np.random.default_rng(n)
    draws = random.integers(8, size=n) / 8 + random.integers(200, size=n) * 2.0**-53
    assert_same(sorting_order(draws), draws.argsort(kind="stable"))


@given(SEEDS, st.integers(0, 60), st.sampled_from([0, 1, 10, 500, 20_000]))
def test_randperm_picks_k_values_by_skipping(seed, k, spare):
    twin = seeded(seed)
    picked = randperm(k + spare, k).tolist()
    assert picked == some_of(twin, k + spare, k)
    assert len(set(picked) & set(range(1, k + spare + 1))) == k
    assert rand() == twin.random_sample()


@pytest.mark.parametrize("n", [10**12, 2**53])
def test_randperm_picks_evenly_from_more_values_than_memory_holds(n):
    rng(1)
    picked = randperm(n, 500)
    assert len(set(picked)) == 500
    assert scipy.stats.kstest(picked / n, "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    ("args", "sizes"),
    [
        ((100,), [70, 15, 15]),
        ((100, [], None), [70, 15, 15]),
        ((30, 0.7, 0.15, 0.15), [20, 5, 5]),
        ((np.float64(1000), 60, 30, 10), [600, 300, 100]),
        ((7, 1, 0, 0), [7, 0, 0]),
        ((3, 0, 0.5, 0.5), [0, 2, 1]),
        ((0,), [0, 0, 0]),
    ],
)
def test_dividerand_cuts_a_permutation_and_sorts_the_parts(args, sizes):
    order = seeded(3).random_sample(sum(sizes)).argsort() + 1
    for part, expected in zip(
        dividerand(*args), np.split(order, np.cumsum(sizes[:2])), strict=True
    ):
        assert_same(part, np.sort(expected))
    rng(3)
    assert_same(dividerand(*args, nargout=1), np.sort(order[: sizes[0]]))
