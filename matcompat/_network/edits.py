"""What an assignment to a part of a network checks, and what else it changes."""

import difflib
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from matcompat._arrays import DOUBLE, Array, size_text
from matcompat._calling.arguments import is_default, quoted
from matcompat._calling.numbers import as_numbers, as_whole_number, brief, require_real
from matcompat._errors import warn
from matcompat._network.default_fields import empty, plot_parameters, row_cell
from matcompat._network.functions import TRANSFER_FUNCTIONS, look_up
from matcompat._network.places import WEIGHT_CELLS, Place
from matcompat._network.ports import default_parameters, refit_port
from matcompat._network.sizes import is_complete, require_sizes, resize
from matcompat._network.training.division import DIVISIONS
from matcompat._network.training.parameters import unwrapped
from matcompat._network.training.performance import PERFORMANCES
from matcompat._network.training.rules import HARMLESS_PARAMETERS, RULES
from matcompat._struct import Struct, copied

# The field names and cell indices that lead from a network to one of its parts.
Path: TypeAlias = tuple[Any, ...]

# Each table is for the fields <kind>Fcn and <kind>Param.
_TABLES: dict[str, Mapping[str, Any]] = {
    "train": RULES,
    "divide": DIVISIONS,
    "perform": PERFORMANCES,
}
_DERIVED = re.compile("num.*|size|range|processed(Size|Range)|example(Input|Output)")
_NAME = "network"
_MOST_NEURONS = 20_000


def path_text(path: Path) -> str:
    return "net" + "".join(f".{key}" if isinstance(key, str) else str([*key]) for key in path)


def spelling_among(names: Iterable[str], name: str) -> str | None:
    """Letter case does not matter, and lambda_ stands for lambda, which Python reserves."""
    wanted = name.lower().removesuffix("_")
    return next((known for known in names if known.lower() == wanted), None)


def no_such_field(path: Path, name: str, names: Iterable[str]) -> str:
    by_lower = {known.lower(): known for known in names}
    close = difflib.get_close_matches(name.lower(), by_lower, 1)
    fix = f"Did you mean '{by_lower[close[0]]}'?" if close else ""
    listed = f"Its fields are {quoted(by_lower.values(), 50)}." if by_lower else "It is empty."
    return f"{path_text(path)} has no field '{name}'. {fix or listed}"


def choose(function: str, net: Struct, kind: str, name: Any) -> None:
    """Set net.trainFcn, net.divideFcn or net.performFcn, with its default parameters."""
    name = "" if is_default(name) else function_name(function, f"net.{kind}Fcn", name)
    defaults = look_up(function, f"net.{kind}Fcn", name, _TABLES[kind]).defaults
    net[f"{kind}Fcn"], net[f"{kind}Param"] = name, copied(Struct(defaults))


def set_steps(function: str, path: str, port: Struct, names: Any) -> None:
    """Set a port's process functions. Those that it had before keep their parameters."""
    names = [function_name(function, path, name) for name in items_of(names)]
    before = dict(zip(port.processFcns.flat, port.processParams.flat, strict=True))
    pairs = zip(names, default_parameters(function, path, names), strict=True)
    port.processParams = row_cell([copied(before.get(name, default)) for name, default in pairs])
    port.processFcns = row_cell(names)


def function_name(function: str, path: str, value: Any) -> str:
    """Old scripts write names such as 'TANSIG'."""
    if not isinstance(value, str):
        raise TypeError(f"{function}: {path} must be the name of a function, got {brief(value)}.")
    return value.lower()


def transfer_name(function: str, path: str, value: Any) -> str:
    name = function_name(function, path, value)
    look_up(function, path, name, TRANSFER_FUNCTIONS)
    return name


def layer_size(function: str, path: str, value: Any) -> int:
    size = as_whole_number(function, path, value, least=1)
    if size > _MOST_NEURONS:
        raise ValueError(f"{function}: {path} can be at most {_MOST_NEURONS:,}, got {size:,}.")
    return size


def items_of(value: Any) -> list[Any]:
    """Read one item, or a list or cell of them."""
    if isinstance(value, set):
        raise TypeError(
            f"{brief(value)} is a Python set, which has no order. Write a cell of names with "
            "square brackets, as in ['tansig', 'purelin']."
        )
    # MATLAB's empty cell {} is an empty dict in Python.
    is_empty = is_default(value) or (isinstance(value, dict) and not value)
    return [] if is_empty else np.array(value, object).ravel().tolist()


def assign(net: Struct, path: Path, owner: Any, value: Any) -> None:
    """Carry out net<path> = value. `owner` is the struct or cell that holds the last key."""
    key, text = path[-1], path_text(path)
    if not is_complete(net):
        owner[key] = value
        return
    match path:
        case ["trainParam" | "divideParam" | "performParam" as field, _]:
            _set_parameter(net, field, owner, key, value)
            if not isinstance(net[field], Struct):
                net[field] = owner  # Version 6 has [] where there are no parameters.
        case [*_, str()] if key not in owner:
            raise AttributeError(no_such_field(path[:-1], key, owner))
        case ["trainFcn" | "divideFcn" | "performFcn"]:
            choose(_NAME, net, key.removesuffix("Fcn"), value)
        case ["trainParam" | "divideParam" | "performParam"]:
            if not (isinstance(value, Mapping) or is_default(value)):
                raise TypeError(f"{_NAME}: {text} must be a struct, got {brief(value)}.")
            parameters = copied(Struct(_defaults(net, key)))
            for name, item in ({} if is_default(value) else unwrapped(value)).items():
                _set_parameter(net, key, parameters, name, item)
            net[key] = parameters
        case ["IW" | "LW" | "b" as cell, index]:
            owner[index] = _weights(net, cell, index, value)
        case ["IW" | "LW" | "b"]:
            net[key] = _weight_cell(net, key, value)
        case ["inputs" | "outputs" as ports, index, "processFcns" | "processParams", *_]:
            _edit_port(net[ports][index], path, value)
            resize(net)
        case ["layers", _, "size" | "dimensions"]:
            owner.size = owner.dimensions = layer_size(_NAME, text, value)
            resize(net)
        case ["layers", _, "transferFcn"]:
            owner[key] = transfer_name(_NAME, text, value)
            resize(net)
        case [*_, "initFcn" | "learnFcn" | "netInputFcn" | "weightFcn"] if isinstance(value, str):
            owner[key] = value.lower()
        case ["biasConnect" | "inputConnect" | "layerConnect" | "outputConnect"]:
            net[key] = _matrix(text, value, np.atleast_2d(net[key]).shape).astype(bool)
            resize(net)
        case ["plotFcns"]:
            names = items_of(value)
            net.plotFcns, net.plotParams = row_cell(names), plot_parameters(names)
        case [str()] | [_, _, str()] if _DERIVED.fullmatch(key):
            raise AttributeError(
                f"{_NAME}: {text} follows from the layers and the data, and cannot be set. "
                "Give the layer sizes to the constructor, and the data to configure or train."
            )
        case _:
            owner[key] = copied(value)


def _defaults(net: Struct, field: str) -> Mapping[str, Any]:
    kind = field.removesuffix("Param")
    entry = _TABLES[kind].get(net[f"{kind}Fcn"])
    return entry.defaults if entry else {}


def _set_parameter(net: Struct, field: str, parameters: Struct, name: str, value: Any) -> None:
    """MATLAB stores any parameter, so one that nothing reads gets a warning, not an error."""
    own = _defaults(net, field) or parameters
    known = [*own, *(HARMLESS_PARAMETERS if field == "trainParam" else ())]
    spelling = spelling_among(known, name)
    if spelling is None:
        chosen = field.replace("Param", "Fcn")
        warn(
            f"{_NAME}: {no_such_field((field,), name, own)} The value is stored, but has no effect "
            f"while net.{chosen} is {net[chosen]!r}."
        )
    elif spelling in ("showWindow", "showCommandLine") and np.size(value) == 1:
        value = as_numbers(_NAME, f"net.{field}.{spelling}", value).any()
    elif isinstance(value, np.integer):
        value = float(value)
    elif spelling.endswith("Ind"):
        indices = as_numbers(_NAME, f"net.{field}.{spelling}", value)
        value = indices.reshape(1, -1).astype(bool if indices.dtype == bool else DOUBLE)
    parameters[spelling or name] = copied(value)


def _matrix(path: str, value: Any, shape: tuple[int, ...]) -> Array:
    """A 1-D array or a scalar fits a row or a column of its length."""
    array = as_numbers(_NAME, path, value)
    require_real(_NAME, path, array)
    if array.ndim < 2 and 1 in shape and array.size == shape[0] * shape[1]:
        array = array.reshape(shape)
    if array.shape != shape:
        fix = "Transpose it." if array.shape == shape[::-1] else "Pass a matrix of that size."
        if array.size == shape[0] * shape[1] and array.shape != shape[::-1]:
            fix = f"To fill it by columns as MATLAB does, use .reshape({shape}, order='F')."
        raise ValueError(
            f"{_NAME}: {path} must be {size_text(shape)}, got {size_text(array.shape)}. {fix}"
        )
    return array.astype(DOUBLE)


def _weights(net: Struct, cell: str, index: tuple[int, int], value: Any) -> Array:
    descriptions, flags = WEIGHT_CELLS[cell]
    place = Place(cell, index, net[descriptions][index])
    if not isinstance(place.about, Struct):
        if is_default(value):
            return empty()
        raise ValueError(
            f"{_NAME}: {place.path} is not connected (see net.{flags}), so it has no weights. "
            "Python counts from 0: MATLAB's net.LW{2,1} is net.LW[1, 0]."
        )
    require_sizes(_NAME, net)
    return _matrix(place.path, value, place.shape)


def _weight_cell(net: Struct, cell: str, value: Any) -> Array:
    result: Array = net[cell].copy()
    if isinstance(value, list | tuple) and result.shape[1] > 1:
        value = [item for row in value if isinstance(row, list | tuple) for item in row]
    is_cell = isinstance(value, np.ndarray) and value.dtype.kind == "O"
    items = list(value.flat) if is_cell else value
    if not isinstance(items, list | tuple) or len(items) != result.size:
        raise ValueError(
            f"{_NAME}: net.{cell} is a {size_text(result.shape)} cell, got {brief(value)}. "
            f"Set one of its matrices, as in net.{cell}[0, 0] = ..., or pass a list of them all."
        )
    for (layer, source), item in zip(np.ndindex(result.shape), items, strict=True):
        result[layer, source] = _weights(net, cell, (layer, source), item)
    return result


def _edit_port(port: Struct, path: Path, value: Any) -> None:
    """Fit the process functions again, on a copy, so that an error leaves the port as it was."""
    edited, text = copied(port), path_text(path)
    match path[2:]:
        case ["processFcns"]:
            set_steps(_NAME, text, edited, value)
        case ["processParams", index, name]:
            edited.processParams[index][name] = value
        case _:
            raise AttributeError(
                f"{_NAME}: {text} cannot be set. Set the whole list of processFcns, or one "
                "parameter, as in processParams[0].ymin = 0."
            )
    refit_port(_NAME, edited)
    if path[2] == "processParams":
        # The caller may hold a view of these parameters, and edit them again.
        port.processParams[path[3]][path[4]] = value
        edited.processParams = port.processParams
    vars(port).update(edited)
