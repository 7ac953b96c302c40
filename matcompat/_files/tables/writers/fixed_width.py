"""The text that `save -ascii` writes: numbers in columns of a fixed width."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._files.mat.chars import padded_rows, units_of_text
from matcompat._files.tables.writers.block import Block
from matcompat._files.tables.writers.digits import formatted, numeric_array


def ascii_chunks(variables: Mapping[str, Any], *, double: bool, tabs: bool) -> Iterator[bytes]:
    """Return the text of `save -ascii` in pieces. Bad values are refused before the first."""
    matrices = [_real_matrix(name, value) for name, value in variables.items()]
    value_format = ("%25.16e" if double else "%16.7e") + ("\t" if tabs else "")
    return (
        formatted((value_format * rows.shape[1] + "\n") * len(rows), rows.ravel()).encode()
        for matrix in matrices
        for [rows] in Block([matrix]).bands()
    )


def _real_matrix(name: str, value: object) -> Array:
    subject = f"save: with '-ascii', '{name}'"
    if isinstance(value, str):
        value = units_of_text(value)
    elif isinstance(value, np.ndarray) and value.dtype.kind == "U" and value.ndim == 1:
        value = padded_rows(value.tolist())
    elif isinstance(value, np.ndarray) and value.dtype == "U1":
        value = value.view(np.uint32)
    matrix = numeric_array(value, subject)
    if matrix.ndim > 2:
        raise ValueError(
            f"{subject} must be two-dimensional, got {size_text(matrix.shape)}. "
            "Reshape it, or save it in a MAT-file."
        )
    if matrix.dtype.kind == "c":
        raise ValueError(
            f"{subject} would lose its imaginary part. "
            "Save its .real and .imag as two variables, or save it in a MAT-file."
        )
    return matrix
