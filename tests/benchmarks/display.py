"""disp beside np.array2string. Both write every element."""

import sys
from functools import partial

import numpy as np

from tests.benchmarks.timing import Case
from tests.display.printing import disp_text


def cases():
    rng = np.random.default_rng(0)
    for data, x, format, precision in [
        ("4×3 double", rng.normal(size=(4, 3)), "short", 4),
        ("178×13 double", rng.normal(size=(178, 13)), "short", 4),
        ("10000×13 double", rng.normal(size=(10_000, 13)), "short", 4),
        ("300×300 double, format long", rng.normal(size=(300, 300)), "long", 15),
        ("1×100000 whole numbers", rng.integers(0, 5000, 100_000).astype(float), "short", 4),
        ("200×200 complex", rng.normal(size=(200, 400)).view(complex), "short", 4),
        ("300×300 int32", rng.integers(-999, 999, (300, 300), dtype="int32"), "short", 4),
        ("300×300 logical", rng.random((300, 300)) < 0.5, "short", 4),
        ("3×3×10000 double", rng.normal(size=(3, 3, 10_000)), "short", 4),
    ]:
        peer = partial(np.array2string, x, precision=precision, threshold=sys.maxsize)
        yield Case("disp", data, partial(disp_text, x, format=format), {"np.array2string": peer})
