"""ProcessFunction: MATLAB's call forms, written once for all process functions."""

from collections.abc import Mapping
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype, size_text
from matcompat._calling.arguments import name_leading, named_options, quoted
from matcompat._calling.containers import Data
from matcompat._calling.outputs import Pair, check_nargout
from matcompat._calling.structs import fields_of
from matcompat._errors import warn
from matcompat._process.process import Process, owner_of
from matcompat._process.samples import is_cell, read_samples, same_cell, time_steps, with_rows
from matcompat._process.settings import Settings
from matcompat._struct import Struct

_MODES = {"apply": "x, ps", "reverse": "y, ps", "dy_dx": "x, y, ps", "dx_dy": "x, y, ps"}


class ProcessFunction:
    """A callable with MATLAB's forms: fit, 'apply', 'reverse', 'dy_dx' and 'dx_dy'."""

    def __init__(self, process: type[Process]) -> None:
        self.process = process
        self.__name__ = self.__qualname__ = process.name
        self.__module__ = "matcompat"
        self.__doc__ = process.__doc__

    def __repr__(self) -> str:
        return f"<process function {self.__name__}>"

    def __reduce__(self) -> str:
        return self.__name__

    @overload
    def __call__(
        self, x: Literal["apply", "reverse", "dy_dx", "dx_dy"], *args: Any, **keywords: Any
    ) -> Any: ...
    @overload
    def __call__(self, x: ArrayLike, *args: Any, nargout: Literal[1], **keywords: Any) -> Any: ...
    @overload
    def __call__(
        self, x: ArrayLike, *args: Any, nargout: Literal[2] = 2, **keywords: Any
    ) -> tuple[Any, Struct]: ...
    def __call__(self, x: Any, *args: Any, nargout: int | None = None, **keywords: Any) -> Any:
        if nargout is not None:
            check_nargout(self.__name__, nargout, 1 if isinstance(x, str) else 2)
        if isinstance(x, str):
            return self._run_mode(x, args, keywords)
        y, settings = self._fit(x, self._parameters(args, keywords))
        return y if nargout == 1 else Pair((y, settings))

    def apply(self, x: ArrayLike, ps: Any) -> Any:
        """Transform new data with the settings of an earlier fit."""
        return transform(self.process.from_settings(ps), x, forward=True)

    def reverse(self, y: ArrayLike, ps: Any) -> Any:
        """Undo the transform."""
        return transform(self.process.from_settings(ps), y, forward=False)

    def dy_dx(self, x: ArrayLike, y: ArrayLike, ps: Any) -> Array:
        """Return the derivative of apply: a 1×Q cell with one matrix for each sample."""
        return self._derivatives(x, ps, forward=True)

    def dx_dy(self, x: ArrayLike, y: ArrayLike, ps: Any) -> Array:
        """Return the derivative of reverse: a 1×Q cell with one matrix for each sample."""
        return self._derivatives(x, ps, forward=False)

    def _run_mode(self, word: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        name, mode = self.__name__, word.lower()
        if mode not in _MODES:
            raise ValueError(
                f"{name}: the first argument is the text {word!r}, which is not one of "
                f"{quoted(_MODES)}. To fit, pass numbers; to read them from a file, use load."
            )
        if len(args) + len(keywords) != _MODES[mode].count(",") + 1:
            raise TypeError(f"{name}: call it as {name}('{mode}', {_MODES[mode]}).")
        return getattr(self, mode)(*args, **keywords)

    def _parameters(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        name, defaults = self.__name__, self.process.defaults
        if not args and not keywords:
            return dict(defaults)
        if "axis" in keywords or "dim" in keywords:
            raise TypeError(
                f"{name}: it works on each row, and has no dim or axis. "
                f"For columns, transpose: y, ps = {name}(x.T), then use y.T."
            )
        given = {}
        if args and (fields := fields_of(args[0])) is not None:
            given = self._parameters_in(fields)
            args = args[1:]
        named = named_options(name, name_leading(args, defaults), keywords, [*defaults])
        return {**defaults, **given, **named}

    def _parameters_in(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Other fields are ignored, so that edited settings can serve as parameters."""
        name, known = self.__name__, [*self.process.defaults]
        self.process.refuse_foreign(fields)
        chosen = {key: value for key, value in fields.items() if str(key).lower() in known}
        if fields and known and not chosen and owner_of(fields) is None:
            warn(
                f"{name}: the struct has none of the fields {quoted(known)}, so defaults are used."
            )
        return named_options(name, (), chosen, known)

    def _fit(self, x: Any, parameters: dict[str, Any]) -> tuple[Any, Struct]:
        process = self.process
        if is_cell(x):
            data, values = None, self._joined(time_steps(process.name, x))
        else:
            data = read_samples(process.name, "x", x, lazy=process.is_rowwise)
            values = data.values
        if process.needs_several_samples and values.shape[1] == 1 and len(values) > 1:
            warn(
                f"{process.name} works on each row, and x is a {size_text(values.shape)} column, "
                "so every row is constant. If the column is one variable, pass x.T."
            )
        with np.errstate(all="ignore"):
            if data is not None and process.is_rowwise:
                y, fields = process.fit_and_apply(values, parameters, data.is_copy)
                return data.restore(y), Settings.of_class("struct", fields)
            settings = Settings.of_class("struct", process.fit(values, parameters))
        fitted = process.from_settings(settings)
        if data is None:
            return transform(fitted, x, forward=True), settings
        return _transform_data(fitted, "x", data, forward=True), settings

    def _joined(self, items: list[Any]) -> Array:
        matrices = [read_samples(self.__name__, "x", item).values for item in items]
        if len({len(matrix) for matrix in matrices}) > 1:
            sizes = ", ".join(dict.fromkeys(size_text(matrix.shape) for matrix in matrices))
            raise ValueError(
                f"{self.__name__}: the matrices of a cell need equal row counts, got {sizes}. "
                "Rows are variables, and columns are samples."
            )
        return np.hstack(matrices) if matrices else np.empty((0, 0))

    def _derivatives(self, x: Any, ps: Any, forward: bool) -> Array:
        process = self.process.from_settings(ps)
        values, _ = _with_rows(process, "x", read_samples(process.name, "x", x), process.xrows)
        rows, samples = values.shape
        if process.no_change:
            derivative = np.eye(rows)
        else:
            with np.errstate(all="ignore"):
                derivative = process.dy_dx(values) if forward else process.dx_dy(values)
        stack = np.empty((samples, *derivative.shape[-2:]), float_dtype(values.dtype))
        stack[...] = derivative
        return np.fromiter(stack, object, samples)[None]


def transform(process: Process, value: Any, forward: bool) -> Any:
    """Apply or reverse settings that are already read, on a matrix or a cell of them."""
    if is_cell(value):
        steps = time_steps(process.name, value)
        return same_cell(value, [transform(process, step, forward) for step in steps])
    name = "x" if forward else "y"
    data = read_samples(process.name, name, value, lazy=process.is_rowwise)
    return _transform_data(process, name, data, forward)


def _transform_data(process: Process, name: str, data: Data, forward: bool) -> Any:
    values, is_sample = _with_rows(process, name, data, process.xrows if forward else process.yrows)
    if process.no_change:
        result, moved = values.astype(float_dtype(values.dtype)), None
    else:
        with np.errstate(all="ignore"):
            result = process.apply(values) if forward else process.reverse(values)
        sources = process.sources if forward else None
        moved = None if process.is_rowwise else (int(is_sample), sources)
    return data.restore(result.T if is_sample else result, moved)


def _with_rows(process: Process, name: str, data: Data, rows: int) -> tuple[Array, bool]:
    return with_rows(process.name, name, data, rows, "the settings take", process.is_rowwise)
