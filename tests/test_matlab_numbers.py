"""Random numbers, premnmx, pca, round and num2str, against what MATLAB printed or saved."""

import json
import warnings

import numpy as np
import pytest

import matcompat
from tests.support import ROOT, corpus_entries

PRINTED = json.loads((ROOT / "fixtures" / "printed-numbers.json").read_text(encoding="utf-8"))
FUNCTIONS = (
    "dividerand num2str pca pcacov premnmx rand randi randn randperm rands rng round tramnmx"
)


def run(case, **variables):
    """Return the result of the case's call, and the variables that it ran with."""
    variables |= {"np": np} | {name: getattr(matcompat, name) for name in FUNCTIONS.split()}
    exec(case.get("setup", ""), variables)
    return eval(case["call"], variables), variables


@pytest.mark.parametrize("case", PRINTED, ids=lambda case: case["id"])
def test_printed_output(case):
    result, _ = run(case)
    expected, decimals = case["expected"], case["decimals"]
    if isinstance(expected, str):
        assert result == expected
    elif np.asarray(expected).dtype.kind == "U":
        assert ["".join(row) for row in result] == expected
    else:
        half_a_digit = 0 if decimals is None else 0.5 * 10.0**-decimals
        assert np.atleast_2d(result).shape == np.atleast_2d(expected).shape
        assert np.abs(np.subtract(result, expected)).max() <= half_a_digit


@pytest.mark.parametrize("case", corpus_entries("numbers/manifest.json"), ids=lambda c: c["id"])
def test_saved_output(case, corpus):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", matcompat.MatcompatWarning)
        files = {
            name: matcompat.load(corpus / "numbers" / case[key])
            for name, key in {"s": "file", "d": "input_file"}.items()
            if key in case
        }
    result, variables = run(case, **files)
    result, expected = np.atleast_2d(result, eval(case["expected"], variables))
    assert result.shape == expected.shape
    if case["tolerance"]:
        assert np.abs(result - expected).max() <= case["tolerance"] * np.abs(expected).max()
    else:
        np.testing.assert_array_equal(result, expected)


def test_the_settings_that_matlab_saved_continue_its_stream(corpus):
    saved = matcompat.load(corpus / "numbers" / "rng_advanced_state.mat").optimresults.output
    matcompat.rng(saved.rngstate)
    assert matcompat.rand() == np.random.RandomState(5489).random_sample(125452)[-1]


def test_our_settings_are_saved_as_matlab_saves_its_own(corpus, tmp_path):
    theirs = matcompat.load(corpus / "numbers" / "rng_default_state.mat").srng
    matcompat.rng("default")
    matcompat.save(tmp_path / "ours.mat", srng=matcompat.rng())
    ours = matcompat.load(tmp_path / "ours.mat").srng
    assert list(ours) == list(theirs)
    for name in theirs:
        np.testing.assert_array_equal(ours[name], theirs[name], strict=True)
