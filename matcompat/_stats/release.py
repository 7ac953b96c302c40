"""Choose the order of a call's sums by the release of MATLAB that it names."""

import re
from typing import Any

from matcompat._arrays import Array
from matcompat._calling.arguments import is_default
from matcompat._calling.numbers import brief
from matcompat._engine.blocks import Axes
from matcompat._engine.sums import Summation

# Releases are named by their year since R2006a. Those before it run up to R14SP3.
_RELEASE = r"r?((?:19|20)\d\d[ab])|r(?:[1-9]|1[0-4])(?:\.\d|sp\d)?"


def summation_of(function: str, x: Array, axes: Axes, release: Any) -> Summation:
    return Summation.plan(x.shape, axes, is_before_r2020b(function, release))


def is_before_r2020b(function: str, release: Any) -> bool:
    """Check the name of a release. None stands for current MATLAB."""
    if release is None or is_default(release):
        return False
    match = re.fullmatch(_RELEASE, release.strip().lower()) if isinstance(release, str) else None
    if match is None:
        raise ValueError(
            f"{function}: release must name a release of MATLAB, such as 'R2019b', "
            f"got {brief(release)}. Leave it out for the results of current MATLAB."
        )
    return (match[1] or "") < "2020b"
