"""The column of uint32 that stands for an array of objects, as `store` describes it."""

import math
from typing import Any

import numpy as np

from matcompat._files.mat.values import Shape

REFERENCE_MARK = 0xDD000000
# Members of an enumeration are a struct with this field instead.
ENUMERATION_MARK = "EnumerationInstanceTag"


def parsed_reference(value: Any) -> tuple[Shape, list[int], int] | None:
    """The size, the numbers of the objects and that of the class, or None for any other value."""
    if not isinstance(value, np.ndarray) or value.dtype != np.uint32 or value.shape[1:] != (1,):
        return None
    if len(value) < 5 or value[0, 0] != REFERENCE_MARK:
        return None
    _, dimensions, *words, class_number = value[:, 0].tolist()
    shape, numbers = tuple(words[:dimensions]), words[dimensions:]
    is_whole = 2 <= len(shape) == dimensions <= 64 and math.prod(shape) == len(numbers)
    return (shape, numbers, class_number) if is_whole else None
