"""What removeconstantrows and removerows share: keep some rows, and refill the others."""

from typing import Any

import numpy as np

from matcompat._arrays import Array, float_dtype
from matcompat._engine.elementwise import take_rows
from matcompat._process.process import Process
from matcompat._process.settings import Fields


class RowSelection(Process):
    """A subclass names its two index fields, and sets `filling` for the removed rows."""

    sources: Array
    filling: Any = np.nan

    def __init__(self, ps: Fields, keep: str, remove: str) -> None:
        self.xrows = ps.count("xrows")
        self.sources = ps.positions(keep, self.xrows)
        self.removed = ps.positions(remove, self.xrows)
        self.yrows = len(self.sources)
        rows = np.concatenate([self.sources, self.removed])
        if len(rows) != self.xrows or not np.bincount(rows, minlength=self.xrows).all():
            raise ps.invalid(f"ps.{keep} and ps.{remove} must list each row once between them")
        self.no_change = ps.is_set("no_change")

    def apply(self, x: Array) -> Array:
        return take_rows(x, self.sources)

    def reverse(self, y: Array) -> Array:
        x = np.empty_like(y, float_dtype(y.dtype), shape=(self.xrows, y.shape[1]))
        x[self.sources] = y
        x[self.removed] = self.filling
        return x

    def dy_dx(self, x: Array) -> Array:
        return self.apply(np.eye(self.xrows))
