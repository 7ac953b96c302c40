"""Calls whose output MATLAB printed."""

import json
import warnings

import numpy as np
import pytest

import matcompat
from tests.support import ROOT

CASES = json.loads((ROOT / "fixtures" / "printed.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_printed_output(case):
    function = getattr(matcompat, case["function"])
    args = [function(*arg["fit"])[1] if isinstance(arg, dict) else arg for arg in case["args"]]
    count = len(case["outputs"])
    keywords = {} if case["function"] in ("mean", "rescale") else {"nargout": count}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*every row is constant")
        results = function(*args, **keywords)
    for result, expected in zip([results] if count == 1 else results, case["outputs"], strict=True):
        fields = expected if isinstance(expected, dict) else {None: expected}
        for name, value in fields.items():
            actual = result if name is None else result[name]
            if isinstance(value, str):
                assert actual == value
            else:
                assert np.atleast_2d(actual).shape == np.atleast_2d(value).shape
                np.testing.assert_allclose(actual, value, rtol=0, atol=case["atol"])
