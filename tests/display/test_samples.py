"""Output that MATLAB printed, reproduced character for character."""

import numpy as np
import pytest

from matcompat import Struct
from tests.display.printing import disp_text, display_text
from tests.support import corpus_entries


def value_of(sample):
    if sample["class"] == "char":
        return sample["text"]
    if sample["class"] == "struct":
        return Struct({name: value_of(field) for name, field in sample.get("fields", {}).items()})
    x = np.array(sample["real"], "bool" if sample["class"] == "logical" else sample["class"])
    if "imag" in sample:
        x = x.astype(np.result_type(x, np.complex64))
        x.imag = sample["imag"]
    return x.reshape(sample["shape"])


@pytest.mark.parametrize("sample", corpus_entries("display.json"), ids=lambda sample: sample["id"])
def test_sample(sample):
    options = {name: sample[name] for name in ("format", "width", "compact")}
    if sample["name"] is None:
        assert disp_text(value_of(sample), **options) == sample["text"]
    else:
        gap = "" if sample["compact"] else "\n"
        printed = display_text(value_of(sample), sample["name"], **options)
        assert printed == gap + sample["text"] + gap


def test_scaled_matrix():
    y = [[-1 / 3, 1, 1], [-1 / 3, 0, -0.5], [1, 1, 0], [-1, -1, -1]]
    assert display_text(y) == (
        "\n"
        "ans =\n"
        "\n"
        "   -0.3333    1.0000    1.0000\n"
        "   -0.3333         0   -0.5000\n"
        "    1.0000    1.0000         0\n"
        "   -1.0000   -1.0000   -1.0000\n"
        "\n"
    )
