"""rng, and what holds for everything that draws from the stream."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from matcompat import Struct, dividerand, load, rand, randi, randn, randperm, rands, rng, save
from matcompat._random.stream import rewound_on_error
from tests.support import assert_same

SEEDS = st.integers(0, 2**32 - 1)
ROW_OF = {
    "rand": lambda n: rand(1, n),
    "randn": lambda n: randn(1, n),
    "randi": lambda n: randi([-5, 90], 1, n),
    "rands": lambda n: rands(1, n),
}
CALLS = ROW_OF | {
    "randperm": randperm,
    "randperm of some": lambda n: randperm(3 * n, n),
    "dividerand": lambda n: np.hstack(dividerand(n)),
}


@given(SEEDS.filter(bool))
def test_a_seed_is_that_of_numpys_twister(seed):
    rng(seed, "twister")
    assert_same(rand(1, 700)[0], np.random.RandomState(seed).random_sample(700))
    assert rng().Seed == seed


@pytest.mark.parametrize(
    "args", [(0,), (0.0,), (np.zeros((1, 1)),), ("default",), ("Default",), ("twister",)]
)
def test_zero_and_default_mean_5489(args):
    rng(7)
    rng(*args)
    assert rand() == np.random.RandomState(5489).random_sample()


def test_a_new_process_starts_as_matlab_does():
    code = "from matcompat import rand; print(f'{rand():.15f}')"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"0.814723686393179"


def test_the_old_way_to_seed_takes_zero_literally():
    assert rand("twister", 0) is None
    assert rand() == np.random.RandomState(0).random_sample()


def test_shuffle_reports_a_new_seed_that_repeats_it():
    rng("shuffle")
    seed, first = rng().Seed, rand(1, 3)
    rng("shuffle")
    assert rng(seed).Seed != seed
    assert_same(rand(1, 3), first)


def test_numpys_own_stream_is_left_alone():
    before = np.random.get_bit_generator().state["state"]
    rng(3)
    for call in CALLS.values():
        call(20)
    np.testing.assert_equal(np.random.get_bit_generator().state["state"], before)


@pytest.mark.parametrize("name", ROW_OF)
@given(SEEDS, st.lists(st.integers(0, 400), min_size=1, max_size=8))
def test_drawing_in_pieces_gives_what_one_call_gives(name, seed, lengths):
    rng(seed)
    pieces = np.hstack([ROW_OF[name](length) for length in lengths])
    after_pieces = rng(seed)
    assert_same(ROW_OF[name](sum(lengths)), pieces)
    assert_same(rng().State, after_pieces.State)


@given(SEEDS, st.lists(st.tuples(st.sampled_from(list(CALLS)), st.integers(0, 300)), max_size=6))
def test_saved_settings_repeat_any_sequence(seed, calls):
    rng(seed)
    rand(1, seed % 1000)
    settings = rng()
    first = [CALLS[name](n) for name, n in calls]
    rng(1)
    rng(settings)
    assert rng().Seed == seed
    for (name, n), expected in zip(calls, first, strict=True):
        assert_same(CALLS[name](n), expected)


@pytest.mark.parametrize("read", [load, scipy.io.loadmat])
def test_settings_come_back_from_a_file(read, tmp_path):
    rng(9)
    randn(3)
    save(tmp_path / "state.mat", s=rng())
    expected = rand(2)
    rng(read(tmp_path / "state.mat")["s"])
    assert_same(rand(2), expected)


@pytest.mark.parametrize("name", CALLS)
def test_each_call_from_a_thread_gets_an_unbroken_run_of_draws(name):
    rng(5)
    expected = sorted(CALLS[name](3000).tobytes() for _ in range(24))
    state = rng(5).State
    with ThreadPoolExecutor(4) as pool:
        assert sorted(each.tobytes() for each in pool.map(CALLS[name], [3000] * 24)) == expected
    assert_same(rng().State, state)


def test_an_error_can_undo_the_draws_before_it():
    rng(4)
    with pytest.raises(ValueError, match="k=4"), rewound_on_error():
        randperm(rand(1, 3).size, 4)
    with rewound_on_error():
        first = rand()
    assert [first, rand()] == np.random.RandomState(4).random_sample(2).tolist()


def test_an_error_never_undoes_the_draws_of_another_thread():
    rng(4)
    with ThreadPoolExecutor(1) as pool, pytest.raises(ValueError, match="k=4"), rewound_on_error():
        randperm(pool.submit(rand, 1, 3).result().size, 4)
    assert rand() == np.random.RandomState(4).random_sample(4)[-1]


def settings(**changes):
    return Struct({"Type": "twister", "Seed": 0, "State": np.ones(625), **changes})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rng(-1), "rng: the seed must be 0 or more, got -1"),
        (lambda: rng(1.5), "rng: the seed must be a whole number"),
        (lambda: rng(2**32), r"less than 2\*\*32"),
        (lambda: rng(np.nan), "finite"),
        (lambda: rng([1, 2]), "one real number"),
        (lambda: rng(1, "philox"), "generator 'philox' is not supported"),
        (lambda: rng("v5uniform"), "generator 'v5uniform' is not supported"),
        (lambda: rng(settings(Type="combRecursive")), "generator 'combRecursive'"),
        (lambda: rng(Struct(Seed=1)), "need the fields"),
        (lambda: rng(settings(State=np.ones(624))), "not a state"),
        (lambda: rng(settings(State=np.zeros(625))), "not a state"),
        (lambda: rng(settings(State=np.full(625, 625))), "not a state"),
        (lambda: rng(settings(State=np.full(625, 1.5))), "not a state"),
        (lambda: rng(settings(Seed=-1)), "0 or more"),
        (lambda: rand("seed", 0), "rand: the generator 'seed' is not supported"),
        (lambda: rand("state", 0), "rand: the generator 'state' is not supported"),
        (lambda: randn("state", 0), "randn: the generator 'state' is not supported"),
        (lambda: rand(2.5), "rand: a size must be a whole number, got 2.5"),
        (lambda: randn(2, np.inf), "randn: a size must be finite"),
        (lambda: rand(np.ones((2, 2))), "pass x.shape"),
        (lambda: rand(2, "single"), "'single' is not supported"),
        (lambda: rand(2, "like", 1.0), "'like' is not supported"),
        (lambda: randi(0), "no whole number from 1 up to 0"),
        (lambda: randi(2.5), "whole number"),
        (lambda: randi([1, 2, 3]), r"\[imin, imax\]"),
        (lambda: randi(256, 2, "uint8"), "too large for the class uint8"),
        (lambda: randi([-(2**53), 2**53]), "too large"),
        (lambda: rands(-1, 2), "rands: s must be 0 or more"),
        (lambda: randperm(-1), "randperm: n must be 0 or more"),
        (lambda: randperm(3, 4), "cannot pick k=4"),
        (lambda: randperm(2**53 + 1, 1), "at most"),
        (lambda: dividerand(9.5), "dividerand: q must be a whole number"),
        (lambda: dividerand(np.ones((2, 9))), "number of samples"),
        (lambda: dividerand(9, 0.5, -0.1, 0.2), "ratios must be 0 or more"),
        (lambda: dividerand(9, 0, 0, 0), "not all 0"),
    ],
)
def test_bad_input_is_refused_before_anything_is_drawn(call, message):
    rng(11)
    with pytest.raises(ValueError, match=message):
        call()
    assert rand() == np.random.RandomState(11).random_sample()
