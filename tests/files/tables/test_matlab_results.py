"""The readers beside what MATLAB saved after it read the same files."""

import pandas as pd
import pytest

import matcompat
from tests.support import assert_same, corpus_entries

CASES = [
    case for case in corpus_entries("readers/manifest.json") if "write" not in case["function"]
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_saved_result(corpus, case):
    ours = getattr(matcompat, case["function"])(corpus / "readers" / case["file"], *case["args"])
    saved = matcompat.load(corpus / "readers" / case["mat"])
    if isinstance(ours, matcompat.Struct):
        # The fields were saved as variables.
        assert list(ours) == ["data", "textdata", "colheaders"]
        for name, value in ours.items():
            assert_same(value, saved[name])
        return
    expected = saved[case["variables"][0].removeprefix("s.")]
    if isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, expected, check_exact=True)
        assert ours.attrs == expected.attrs
    else:
        assert_same(ours, expected)
