"""MATLAB's call forms, which all process functions share."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, ParamSpec, Protocol, TypeAlias, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype, size_text
from matcompat._calling.arguments import name_leading, named_options, quoted
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.outputs import Outputs, output_count
from matcompat._calling.structs import fields_of
from matcompat._engine.elementwise import result_array
from matcompat._errors import warn
from matcompat._process.applying import derivatives, transform, transform_data
from matcompat._process.definition import PROCESSES, Definition, owner_of
from matcompat._process.samples import is_cell, joined_steps, read_samples
from matcompat._process.settings import Settings

P = ParamSpec("P")
Mode: TypeAlias = Literal["apply", "reverse", "dy_dx", "dx_dy"]

_MODES = {"apply": "x, ps", "reverse": "y, ps", "dy_dx": "x, y, ps", "dx_dy": "x, y, ps"}


class _Transform(Protocol):
    @overload
    def __call__(self, x: FrameOrDask, /, ps: Any) -> Any: ...
    @overload
    def __call__(self, x: ArrayLike, /, ps: Any) -> Array: ...
    @overload
    def __call__(self, **arguments: Any) -> Any: ...


class ProcessFunction(Protocol[P]):
    """How a type checker sees a function that has `with_modes`."""

    apply: _Transform
    reverse: _Transform

    def dy_dx(self, x: ArrayLike, y: ArrayLike, ps: Any) -> Array: ...
    def dx_dy(self, x: ArrayLike, y: ArrayLike, ps: Any) -> Array: ...
    @overload
    def __call__(self, x: FrameOrDask, *args: Any, **options: Any) -> Any: ...
    @overload
    def __call__(self, mode: Mode, x: FrameOrDask, /, *args: Any) -> Any: ...
    @overload
    def __call__(self, mode: Mode, x: ArrayLike, /, *args: Any) -> Array: ...
    @overload
    def __call__(self, x: ArrayLike, *args: Any, nargout: Literal[1], **options: Any) -> Array: ...
    @overload
    def __call__(
        self, x: ArrayLike, *args: Any, nargout: Literal[2] = 2, **options: Any
    ) -> tuple[Array, Settings]: ...
    @overload
    def __call__(self, *args: P.args, **options: P.kwargs) -> Any: ...


def with_modes(function: Callable[P, Any]) -> ProcessFunction[P]:
    """Let f("apply", x, ps) be written f.apply(x, ps), and likewise the other modes."""
    name = function.__name__

    def apply(x: ArrayLike, ps: Any) -> Any:
        """Transform new data with the settings of an earlier fit."""
        return transform(PROCESSES[name].from_settings(ps), x, forward=True)

    def reverse(y: ArrayLike, ps: Any) -> Any:
        """Undo the transform."""
        return transform(PROCESSES[name].from_settings(ps), y, forward=False)

    def dy_dx(x: ArrayLike, y: ArrayLike, ps: Any) -> Array:
        """Return the derivative of apply: a 1×Q cell with one matrix for each sample."""
        return derivatives(PROCESSES[name].from_settings(ps), x, forward=True)

    def dx_dy(x: ArrayLike, y: ArrayLike, ps: Any) -> Array:
        """Return the derivative of reverse: a 1×Q cell with one matrix for each sample."""
        return derivatives(PROCESSES[name].from_settings(ps), x, forward=False)

    for mode in (apply, reverse, dy_dx, dx_dy):
        # pickle finds a function by these names.
        mode.__module__, mode.__qualname__ = function.__module__, f"{name}.{mode.__name__}"
        setattr(function, mode.__name__, mode)
    return cast(ProcessFunction[P], function)


def run(
    function: Any,
    x: Any,
    args: tuple[Any, ...],
    nargout: int | None,
    options: dict[str, Any],
    **parameters: Any,
) -> Any:
    """Fit, or run the mode that x names. `parameters` are the function's own, in their order."""
    definition = PROCESSES[function.__name__]
    keywords = {name: value for name, value in parameters.items() if value is not None} | options
    if isinstance(x, str):
        if nargout is not None:
            output_count(definition.name, nargout, 1, 1)
        return _run_mode(function, x, args, keywords)
    outputs = output_count(definition.name, nargout, 2, 2)
    given = _parameters(definition, [*parameters], args, keywords) if args or keywords else {}
    y, ps = _fit(definition, x, given)
    return y if outputs == 1 else Outputs((y, ps))


def _run_mode(function: Any, word: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    name, mode = function.__name__, word.lower()
    if mode not in _MODES:
        raise ValueError(
            f"{name}: the first argument is the text {word!r}, which is not one of "
            f"{quoted(_MODES)}. To fit, pass numbers; to read them from a file, use load."
        )
    if len(args) + len(keywords) != _MODES[mode].count(",") + 1:
        raise TypeError(f"{name}: call it as {name}('{mode}', {_MODES[mode]}).")
    return getattr(function, mode)(*args, **keywords)


def _parameters(
    definition: Definition, names: list[str], args: tuple[Any, ...], keywords: dict[str, Any]
) -> dict[str, Any]:
    name = definition.name
    if "axis" in keywords or "dim" in keywords:
        raise TypeError(
            f"{name}: it works on each row, and has no dim or axis. "
            f"For columns, transpose: y, ps = {name}(x.T), then use y.T."
        )
    pairs = []
    if args and (fields := fields_of(args[0])) is not None:
        pairs, args = _pairs_in(definition, names, fields), args[1:]
    return named_options(name, [*pairs, *name_leading(args, names)], keywords, names)


def _pairs_in(definition: Definition, names: list[str], fields: Mapping[str, Any]) -> list[Any]:
    """Other fields are ignored, so that edited settings can serve as parameters."""
    definition.refuse_foreign(fields)
    pairs = [each for pair in fields.items() if str(pair[0]).lower() in names for each in pair]
    if fields and names and not pairs and owner_of(fields) is None:
        warn(
            f"{definition.name}: the struct has none of the fields {quoted(names)}, "
            "so defaults are used."
        )
    return pairs


def _fit(definition: Definition, x: Any, parameters: dict[str, Any]) -> tuple[Any, Settings]:
    name, is_one_matrix = definition.name, not is_cell(x)
    if is_one_matrix:
        data = read_samples(name, "x", x, lazy=definition.is_rowwise)
    else:
        data = joined_steps(name, x)
    values, y = data.values, None
    if definition.needs_several_samples and values.shape[1] == 1 and len(values) > 1:
        warn(
            f"{name} works on each row, and x is a {size_text(values.shape)} column, "
            "so every row is constant. If the column is one variable, pass x.T."
        )
    if definition.is_rowwise and is_one_matrix and isinstance(values, np.ndarray):
        # Each group of rows is scaled while the fit has it in cache.
        y = parameters["out"] = result_array(values, float_dtype(values.dtype), data.is_copy)
    with np.errstate(all="ignore"):
        ps = Settings.fitted(definition.fit(values, **parameters), data.labels[0])
    if y is not None:
        return data.restore(y), ps
    process = definition.from_settings(ps)
    return transform_data(process, data, True) if is_one_matrix else transform(process, x, True), ps
