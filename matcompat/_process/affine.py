"""What mapminmax and mapstd share: y = (x - xoffset) * gain + yoffset, row by row."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from matcompat._arrays import DOUBLE, Array, float_dtype
from matcompat._calling.numbers import as_real_number
from matcompat._engine.blocks import Formula
from matcompat._engine.elementwise import map_elements
from matcompat._engine.on_dask import compute, is_dask, may_be_true
from matcompat._engine.slices import measure_slices, scale_slices
from matcompat._errors import warn
from matcompat._process.process import ALONG_ROWS, Process
from matcompat._process.settings import Fields


def forward(x: Array, out: Array, xoffset: Any, gain: Any, yoffset: Any) -> Array:
    # Folding these steps into one multiply-add changes the last bit.
    np.subtract(x, xoffset, out)
    np.multiply(out, gain, out)
    np.add(out, yoffset, out)
    return out


def backward(y: Array, out: Array, xoffset: Any, gain: Any, yoffset: Any) -> Array:
    np.subtract(y, yoffset, out)
    np.divide(out, gain, out)
    np.add(out, xoffset, out)
    return out


def gain_and_offset(gain: Array, xoffset: Array, usable: Array, yoffset: float) -> list[Array]:
    """Give the rows that cannot be scaled the settings that leave them unchanged."""
    if not may_be_true(~usable):
        return [gain, xoffset.copy()]
    return [np.where(usable, gain, 1.0), np.where(usable, xoffset, yoffset)]


class AffineMap(Process):
    """The first of a subclass's two parameters is its yoffset."""

    is_rowwise = True
    needs_several_samples = True

    @staticmethod
    @abstractmethod
    def check(first: float, second: float, /) -> None:
        """Refuse parameters that make no sense."""

    @staticmethod
    @abstractmethod
    def measure(x: Array, first: float, second: float, /) -> list[Array]:
        """Return the per-row fields in x's class, with gain and xoffset last."""

    @staticmethod
    @abstractmethod
    def fields(columns: Sequence[Array], first: float, second: float, /) -> dict[str, Any]:
        """Arrange the per-row fields as MATLAB's settings."""

    @staticmethod
    @abstractmethod
    def derive(ps: Fields) -> list[Array]:
        """Return gain and xoffset for settings that are too old to hold them."""

    @classmethod
    def fit(cls, x: Array, parameters: Mapping[str, Any]) -> dict[str, Any]:
        pair = cls._checked(parameters)
        columns = measure_slices(lambda rows: _doubles(cls.measure(rows, *pair)), x, ALONG_ROWS)
        return cls.fields(compute(columns), *pair)

    @classmethod
    def fit_and_apply(
        cls, x: Array, parameters: Mapping[str, Any], overwrite: bool = False
    ) -> tuple[Array, dict[str, Any]]:
        if is_dask(x):
            return super().fit_and_apply(x, parameters)
        pair = cls._checked(parameters)

        def fit(rows: Array) -> tuple[tuple[Any, ...], list[Array]]:
            columns = cls.measure(rows, *pair)
            return (columns[-1], columns[-2], pair[0]), _doubles(columns)

        y, columns = scale_slices(fit, forward, x, ALONG_ROWS, float_dtype(x.dtype), (), overwrite)
        return y, cls.fields(columns, *pair)

    @classmethod
    def _checked(cls, parameters: Mapping[str, Any]) -> list[float]:
        pair = [as_real_number(cls.name, key, parameters[key]) for key in cls.defaults]
        cls.check(*pair)
        return pair

    def __init__(self, ps: Fields) -> None:
        self.yoffset = ps.number(self.telltale)
        if "gain" in ps:
            self.gain = ps.column("gain")
            self.xoffset = ps.column("xoffset", len(self.gain))
        else:
            with np.errstate(all="ignore"):
                self.gain, self.xoffset = self.derive(ps)
        self.xrows = self.yrows = len(self.gain)
        self.no_change = ps.is_set("no_change")
        if self.no_change and ((self.gain != 1) | (self.xoffset != self.yoffset)).any():
            warn(
                f"{self.name}: these settings have no_change set, although their gain and offset "
                "do change the data. The data is returned unchanged, as in MATLAB. "
                "To scale it, set ps.no_change = False."
            )

    def as_fields(self, ps: Fields) -> dict[str, Any]:
        """Return the settings that these were read from, with a fit's order, classes and shapes."""
        known: dict[str, Any] = {"name": self.name, "gain": self.gain, "xoffset": self.xoffset}
        known |= {"xrows": self.xrows, "yrows": self.yrows, "no_change": self.no_change}
        fields = {}
        for name, example in self.fit(np.empty((0, 0)), self.defaults).items():
            is_column = isinstance(example, np.ndarray)
            read, convert = (ps.column, np.array) if is_column else (ps.number, type(example))
            if name in known or name in ps:
                fields[name] = convert(known[name] if name in known else read(name))
        return fields

    def apply(self, x: Array) -> Array:
        return self._map(forward, x)

    def reverse(self, y: Array) -> Array:
        return self._map(backward, y)

    def dy_dx(self, x: Array) -> Array:
        return np.diag(np.broadcast_to(self.gain[:, 0], len(x)))

    def dx_dy(self, x: Array) -> Array:
        return np.diag(np.broadcast_to(1 / self.gain[:, 0], len(x)))

    def _map(self, formula: Formula, x: Array) -> Array:
        dtype = float_dtype(x.dtype)
        xoffset, gain = self.xoffset, self.gain
        if dtype is not DOUBLE:
            xoffset, gain = xoffset.astype(dtype), gain.astype(dtype)
        return map_elements(formula, x, (xoffset, gain, self.yoffset), dtype)


def _doubles(columns: list[Array]) -> list[Array]:
    return columns if columns[0].dtype is DOUBLE else [each.astype(DOUBLE) for each in columns]
