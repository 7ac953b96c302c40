"""Matrices as lines of text, a piece at a time."""

from collections.abc import Iterator

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, is_sparse, nan_filled

_VALUES_PER_CHUNK = 1 << 14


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
            "Convert it to a numeric array, or save it in a MAT-file."
        )
    if np.ma.is_masked(array):
        array = nan_filled(array)
    return np.atleast_2d(np.asarray(array))


def delimited_chunks(
    matrix: Array, delimiter: str = ",", *, round_trip: bool = False
) -> Iterator[bytes]:
    """Yield a 2-D array as delimited lines, with MATLAB's digits or the fewest that read back.

    >>> matrix = np.array([[1, 0.1 + 0.2, np.nan]])
    >>> list(delimited_chunks(matrix)), list(delimited_chunks(matrix, round_trip=True))
    ([b'1,0.3,NaN\\n'], [b'1,0.30000000000000004,NaN\\n'])
    """
    width = matrix.shape[1]
    if matrix.dtype.kind in "biu":
        value = "%d"
    elif round_trip:
        value = "%r"
    else:
        value = "%.7g" if matrix.real.dtype.itemsize <= 4 else "%.15g"
    if matrix.dtype.kind == "c":
        value = "%.17g" if round_trip else value
        value += value.replace("%", "%+") + "i"
        matrix = np.stack([matrix.real, matrix.imag], axis=2).reshape(len(matrix), 2 * width)
    row_format = delimiter.replace("%", "%%").join([value] * width) + "\n"
    for chunk in formatted_rows(matrix, row_format):
        if round_trip:
            for end in (delimiter.encode(), b"\n"):
                chunk = chunk.replace(b".0" + end, end)
        yield chunk


def formatted_rows(matrix: Array, row_format: str) -> Iterator[bytes]:
    """Apply a % format to each row, spelling NaN and Inf as MATLAB does."""
    if matrix.size == 0:
        return
    step = max(1, _VALUES_PER_CHUNK // matrix.shape[1])
    for start in range(0, len(matrix), step):
        rows = matrix[start : start + step]
        chunk = (row_format.encode() * len(rows)) % tuple(rows.ravel().tolist())
        yield chunk.replace(b"nan", b"NaN").replace(b"inf", b"Inf")
