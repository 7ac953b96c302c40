"""Numbers as text, with the digits that MATLAB writes."""

import math

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, is_sparse, nan_filled
from matcompat._files.tables.writers.decimals import FEWEST_VALUES, decimal_lines


def numeric_array(value: object, subject: str) -> Array:
    """Return numbers as an array of at least two dimensions, with masked entries as NaN."""
    if is_sparse(value):
        raise TypeError(f"{subject} is sparse. Convert it with .toarray() first.")
    try:
        array = np.asanyarray(value)
    except ValueError:
        raise ValueError(f"{subject} has rows of different lengths. Pad them with NaN.") from None
    if array.dtype.kind not in NUMERIC_KINDS:
        raise TypeError(
            f"{subject} must hold numbers only, got {type(value).__name__} of dtype {array.dtype}. "
            "Convert it to a numeric array, or use writetable, xlswrite or a MAT-file."
        )
    if np.ma.is_masked(array):
        array = nan_filled(array)
    return np.atleast_2d(np.asarray(array))


def number_lines(matrix: Array, delimiter: str, *, exact: bool = False) -> str:
    """Write a 2-D array as delimited lines, with MATLAB's digits or the fewest that read back.

    >>> matrix = np.array([[1, 0.1 + 0.2, np.nan]])
    >>> number_lines(matrix, ","), number_lines(matrix, ";", exact=True)
    ('1,0.3,NaN\\n', '1;0.30000000000000004;NaN\\n')
    """
    height, width = matrix.shape
    digits = None if exact else 7 if matrix.real.dtype.itemsize <= 4 else 15
    values, spec = matrix.ravel(), f"%.{digits}g" if digits else "%r"
    if matrix.dtype.kind == "c":
        values = np.column_stack([values.real, values.imag]).ravel()
        spec = f"%.{digits or 17}g%+.{digits or 17}gi"
    elif matrix.dtype.kind != "f":
        spec = "%d"
    if matrix.dtype.kind == "f" and len(values) >= FEWEST_VALUES:
        template, values = decimal_lines(values.astype(float), width, digits)
        text = template % tuple(formatted(f"{spec}\n" * len(values), values).split())
    else:
        text = formatted((",".join([spec] * width) + "\n") * height, values)
    return text.replace(",", delimiter)


def number_text(value: complex, *, exact: bool) -> str:
    """Write one Python number as `number_lines` would."""
    if isinstance(value, int):
        return f"{value:d}"
    if isinstance(value, float) and math.isfinite(value):
        return repr(value).removesuffix(".0") if exact else f"{value:.15g}"
    return number_lines(np.array([[value]]), ",", exact=exact)[:-1]


def formatted(template: str, values: Array) -> str:
    """Apply a % format, spelling NaN and Inf as MATLAB does."""
    text = template % tuple(values.astype(float if values.dtype.kind == "f" else object).tolist())
    if template.startswith("%r"):
        text = text.replace(".0,", ",").replace(".0\n", "\n")
    return text.replace("nan", "NaN").replace("inf", "Inf")
