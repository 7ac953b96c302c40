"""Every variable in MATLAB's own files prints, and has the size and class that whos gives."""

import warnings

import pytest

from matcompat import MatcompatWarning, load
from matcompat._display.values import size_and_class
from tests.display.printing import display_text
from tests.support import corpus_entries


@pytest.mark.parametrize(
    "entry", corpus_entries("classes/manifest.json"), ids=lambda entry: entry["file"]
)
def test_variables(corpus, entry):
    pytest.importorskip("matio")
    with warnings.catch_warnings(action="ignore", category=MatcompatWarning):
        variables = load(corpus / "classes" / entry["file"])
    assert len(repr(variables).splitlines()) == 2 + len(entry["variables"])
    for name, value in variables.items():
        assert name in display_text(value, name)
    assert {name: size_and_class(value) for name, value in variables.items()} == {
        name: (tuple(whos["shape"]), whos["class"]) for name, whos in entry["variables"].items()
    }
