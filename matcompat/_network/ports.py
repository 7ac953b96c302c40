"""Fit the process functions of a network's inputs and outputs, which are its ports."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._network.default_fields import empty, row_cell
from matcompat._network.functions import look_up
from matcompat._process.fixunknowns import fixunknowns
from matcompat._process.mapminmax import mapminmax
from matcompat._process.mapstd import mapstd
from matcompat._process.premnmx import minmax
from matcompat._process.processpca import processpca
from matcompat._process.removeconstantrows import removeconstantrows
from matcompat._process.removerows import removerows
from matcompat._struct import Struct, copied

_PROCESS_FUNCTIONS: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
    "fixunknowns": (fixunknowns, {}),
    "mapminmax": (mapminmax, {"ymin": -1, "ymax": 1}),
    "mapstd": (mapstd, {"ymean": 0, "ystd": 1}),
    "processpca": (processpca, {"maxfrac": 0}),
    "removeconstantrows": (removeconstantrows, {"max_range": 0}),
    "removerows": (removerows, {"ind": empty()}),
}
_FITTED_TO_RANGES = {"mapminmax", "removeconstantrows", "removerows"}


def default_parameters(function: str, path: str, names: Sequence[str]) -> list[Struct]:
    return [copied(Struct(look_up(function, path, name, _PROCESS_FUNCTIONS)[1])) for name in names]


def fit_port(function: str, port: Struct, values: Array) -> None:
    """Fit the port's process functions to `values`. After an error, the port is as it was."""
    ranges, all_settings = minmax(values), []
    for name, parameters in zip(port.processFcns.flat, port.processParams.flat, strict=True):
        process, defaults = look_up(function, "processFcns", name, _PROCESS_FUNCTIONS)
        # Before there is data, a row index has nothing to refer to.
        given = {key: parameters[key] for key in defaults if key in parameters and len(values)}
        values, settings = process(values, nargout=2, **given)
        all_settings.append(Struct(settings))
    port.processSettings = row_cell(all_settings)
    port.range, port.size = ranges, len(ranges)
    port.processedRange, port.processedSize = minmax(values), len(values)


def refit_port(function: str, port: Struct) -> None:
    """Fit edited process functions to the example data that newff keeps, or to the ranges.

    Where neither is enough, the port is left unconfigured, and train fits it.
    """
    ranges = np.array(port.range, float)
    example = np.array(port[example_field(port)], float, ndmin=2)
    if example.size:
        fit_port(function, port, example)
    elif np.isfinite(ranges).all() and set(port.processFcns.flat) <= _FITTED_TO_RANGES:
        fit_port(function, port, ranges)
    else:
        fit_port(function, port, empty())


def drop_steps(port: Struct, is_idle: Callable[[Struct], Any]) -> None:
    kept = [not is_idle(settings) for settings in port.processSettings.flat]
    for name in ("processFcns", "processParams", "processSettings"):
        port[name] = port[name][:, kept]


def example_field(port: Struct) -> str:
    return "exampleInput" if "exampleInput" in port else "exampleOutput"
