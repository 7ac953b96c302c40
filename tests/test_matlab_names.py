"""Run each line of the index of MATLAB names, and compare it with Octave or with a stated value."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import matcompat
from matcompat import load, rng, save
from tests.support import ROOT

OURS, SPELLINGS = (ROOT / "docs" / "matlab-names.md").read_text("utf-8").split("## Lines of NumPy")
LINES = dict(re.findall(r"^\| `([^`]+)` \| `([^`]+)` \|", SPELLINGS, re.MULTILINE))
NAN = np.nan

# Ties, negative numbers, unequal sides and a repeated row make the obvious spellings fail.
VARIABLES = {
    "A": np.array([[3.5, -1, 4], [-7, 5, 9.25], [2, 5, -3], [3.5, -8.5, 0]]),
    "B": np.array([[2.0, 7, 1], [1, -2, 8], [2, 7, 1], [1, -4, 5]]),
    "C": np.array([[4.0, 1, -2], [1, 9, 3], [-2, 3, 1]]),
    "v": np.array([2.0, 7, -1, 7]),
    "t": np.array([1.0, 2, 3, 5]),
    "y": np.array([1.23456, -2, 4, 5]),
    "idx": np.array([3, 1]),
}
WITH_NAN = VARIABLES | {
    "A": np.array([[NAN, -1, 4], [-7, 5, 9.25], [2, 5, -3], [NAN, -8.5, 0]]),
    "v": np.array([NAN, 7, NAN, 7]),
}
FILES = {
    "gaps.csv": "1,,3\n4,5\n7,8,9\n",
    "named.csv": "id,a,b,c\n1,2,3,4\n5,6,7,8\n",
    "named.txt": "a\tb\n1\t2\n3\t4\n",
}

# The first four draws after rng(0), in the order that fills a 2×2 matrix.
DRAWS = np.array([[0.814723686393179, 0.126986816293506], [0.905791937075619, 0.913375856139019]])
# What Octave lacks, or does otherwise than MATLAB. Here t(2) is NaN, and A is that of WITH_NAN.
STATED = {
    "mse(t - y)": (0.23456**2 + 1 + 0) / 3,
    "mae(t - y)": (0.23456 + 1 + 0) / 3,
    "sumsqr(A)": 1 + 16 + 49 + 25 + 85.5625 + 4 + 25 + 9 + 72.25,
    "full(ind2vec(idx))": [[0, 1], [0, 0], [1, 0]],
    "vec2ind(B)": [1, 1, 2],
    "unidrnd(6, 2, 2)": [[5, 1], [6, 6]],
    "unifrnd(2, 4, 2, 2)": 2 + 2 * DRAWS,
    "table(t', y', 'VariableNames', {'t', 'y'})": {"t": [1, NAN, 3, 5], "y": [1.23456, -2, 4, 5]},
    "array2table(B)": {"B1": [2, 1, 2, 1], "B2": [7, -2, 7, -4], "B3": [1, 8, 1, 5]},
    "array2table(B, 'VariableNames', {'p', 'q', 'r'})": {
        "p": [2, 1, 2, 1],
        "q": [7, -2, 7, -4],
        "r": [1, 8, 1, 5],
    },
    "table2array(T)": [[30, 1, 0.5], [40, 0, 2]],
    "T.age": [[30], [40]],
    "T{:, 2:end}": [[1, 0.5], [0, 2]],
    "csvwrite('out.txt', y * 1e5)": "1.2346e+05,-2e+05,4e+05,5e+05\n",
}
IN_OCTAVE = [line for line in LINES if line not in STATED]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def outputs_of(matlab):
    """The names that a line assigns to. A plain expression has none."""
    assigned = re.match(r"(\w+|\[[\w~, ]+\]) = ", matlab)
    return re.findall(r"\w+", assigned[1]) if assigned else []


def python_results(matlab, variables):
    ours = ("num2str", "rand", "readmatrix", "round", "writematrix")
    scope = {"np": np, "pd": pd, **{name: getattr(matcompat, name) for name in ours}, **variables}
    if names := outputs_of(matlab):
        exec(LINES[matlab], scope)
        return [scope[name] for name in names]
    result = eval(LINES[matlab], scope)
    return [Path("out.txt").read_text() if "out.txt" in matlab else result]


def octave_statement(matlab):
    if "out.txt" in matlab:
        return f"{matlab}; results{{end + 1}} = {{fileread('out.txt')}};"
    if names := outputs_of(matlab):
        return f"{matlab}; results{{end + 1}} = {{{', '.join(names)}}};"
    return f"result = {matlab}; results{{end + 1}} = {{result}};"


def assert_agrees(actual, expected, line):
    if isinstance(expected, str):
        assert actual == expected, line
    elif isinstance(expected, dict):
        pd.testing.assert_frame_equal(actual, pd.DataFrame(expected, dtype=float))
    else:
        actual, expected = np.atleast_2d(actual, expected)
        assert actual.shape == expected.shape, line
        np.testing.assert_allclose(actual, expected, rtol=1e-12, err_msg=line)


@pytest.mark.parametrize("variables", [VARIABLES, WITH_NAN], ids=["finite", "with NaN"])
def test_lines_that_octave_has(octave, variables):
    save("in.mat", {name: value * 1.0 for name, value in variables.items()})
    statements = "\n".join(map(octave_statement, IN_OCTAVE))
    octave(f"load in.mat; results = {{}};\n{statements}\nsave -v7 results.mat results")
    for line, results in zip(IN_OCTAVE, load("results.mat").results[0], strict=True):
        actual, expected = python_results(line, variables), list(results[0])
        if line.startswith("[V, D]"):  # The sign of each eigenvector is free.
            actual[0] = actual[0] * np.sign(actual[0][0] * expected[0][0])
        for pair in zip(actual, expected, strict=True):
            assert_agrees(*pair, line)


@pytest.mark.parametrize("line", STATED)
def test_lines_with_stated_values(line):
    table = pd.DataFrame({"age": [30.0, 40], "smokes": [True, False], "dose": [0.5, 2]})
    before = rng(0)
    (actual,) = python_results(line, WITH_NAN | {"t": np.array([1, NAN, 3, 5]), "T": table})
    rng(before)
    assert_agrees(actual, STATED[line], line)


def test_no_line_escapes_the_tests():
    rows = re.findall(r"^\| (?!MATLAB |--- )", SPELLINGS, re.MULTILINE)
    assert len(rows) == len(LINES)


def test_the_index_lists_every_function():
    listed = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| ([^|]+)", OURS, re.MULTILINE))))
    assert listed - {"struct"} >= {name for name in matcompat.__all__ if name.islower()}
