"""What removeconstantrows and removerows share: keep some rows, and refill the others."""

from typing import Any

import numpy as np

from matcompat._arrays import Array, float_dtype
from matcompat._engine.elementwise import take_rows
from matcompat._process.definition import Process
from matcompat._process.settings import Fields


def read_selection(ps: Fields, keep: str, remove: str, constants: str | None = None) -> Process:
    """The arguments name fields of `ps`. Without constants, reverse fills in NaN."""
    xrows = ps.count("xrows")
    kept, removed = ps.positions(keep, xrows), ps.positions(remove, xrows)
    rows = np.concatenate([kept, removed])
    if len(rows) != xrows or not np.bincount(rows, minlength=xrows).all():
        raise ps.invalid(f"ps.{keep} and ps.{remove} must list each row once between them")
    filling: Any = np.nan if constants is None else ps.column(constants, len(removed))

    def reverse(y: Array) -> Array:
        x = np.empty_like(y, float_dtype(y.dtype), shape=(xrows, y.shape[1]))
        x[kept] = y
        x[removed] = filling
        return x

    return Process(
        ps,
        xrows,
        yrows=len(kept),
        no_change=ps.is_set("no_change"),
        apply=lambda x: take_rows(x, kept),
        reverse=reverse,
        dy_dx=lambda x: np.eye(xrows)[kept],
        dx_dy=lambda x: np.eye(xrows)[:, kept],
        sources=kept,
    )
