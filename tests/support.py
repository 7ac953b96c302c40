"""Paths and checks that the tests share."""

import json
import os
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent
WINE = ROOT / "fixtures" / "wine.data"

_corpus = os.environ.get("MATCOMPAT_CORPUS")
CORPUS = Path(_corpus).resolve() if _corpus and Path(_corpus).is_dir() else None


def corpus_entries(name):
    """The entries of a JSON list in the corpus. Without the corpus: none, so pytest skips."""
    return json.loads((CORPUS / name).read_text(encoding="utf-8")) if CORPUS else []


def assert_same(actual, expected):
    """Equal values, shape and dtype, with NaN equal to NaN."""
    np.testing.assert_array_equal(np.asarray(actual), np.asarray(expected), strict=True)
