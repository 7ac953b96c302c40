"""Tables and timetables, to and from DataFrames. Importing this needs the 'mat' extra.

What a DataFrame has no place for travels in its `attrs`, so that it can be written back.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from matcompat._arrays import Array
from matcompat._files.mat import matio_internals
from matcompat._files.mat.chars import padded_rows, text_of_units
from matcompat._files.mat.objects.to_objects import array_of_column
from matcompat._files.mat.problems import UnsavableError
from matcompat._files.mat.values import Object, ObjectArray, StructArray, cell
from matcompat._struct import Struct

# Properties with one text for each variable, under their names in a table and in a timetable.
_PER_VARIABLE = {
    "VariableDescriptions": "varDescriptions",
    "VariableUnits": "varUnits",
    "VariableContinuity": "varContinuity",
}
_WHOLE_TABLE = ("Description", "UserData")
_TEXT_DTYPE = "str" if int(pd.__version__.partition(".")[0]) >= 3 else "string"


def frame_of_table(table: Object) -> Any:
    properties = table["props"]
    names = _names(properties, table["varnames"], "VariableNames2048", "VariableNamesOriginal")
    frame = _frame(names, table["data"], int(table["nrows"]))
    if table["rownames"].size:
        frame.index = table["rownames"].ravel().tolist()
    dimensions = _names(
        properties, properties["DimensionNames"], "DimensionNames2048", "DimensionNamesOriginal"
    )
    if dimensions != ["Row", "Variables"]:
        frame.attrs["DimensionNames"] = dimensions
    _describe(frame, names, vars(properties))
    return frame


def frame_of_timetable(timetable: Object) -> Any:
    stored = timetable["any"]
    names = _names(stored, stored["varNames"], "varNames2048", "varNamesOrig")
    dimensions = _names(stored, stored["dimNames"], "dimNames2048", "dimNamesOrig")
    rows = int(stored["numRows"])
    frame = _frame(names, stored["data"], rows)
    frame.index = pd.Index(_row_times(stored["rowTimes"], rows), name=dimensions[0])
    if dimensions[1] != "Variables":
        frame.attrs["DimensionNames"] = dimensions
    described = {name: stored[alias] for name, alias in _PER_VARIABLE.items() if alias in stored}
    _describe(frame, names, described | vars(stored["arrayProps"]))
    return frame


def _names(properties: Struct, plain: Array, *alternatives: str) -> list[str]:
    """Names that older releases would refuse are stored a second time, beside a flag."""
    for name in alternatives:
        if vars(properties).get(_flag_of(name)):
            return list(properties[name].flat)
    return list(plain.flat)


def _flag_of(name: str) -> str:
    return f"use{name[0].upper()}{name[1:]}"


def _frame(names: list[str], variables: Array, rows: int) -> Any:
    columns: dict[str, Any] = {}
    attrs: dict[str, dict[str, Any]] = {}
    for name, variable in zip(names, variables.flat, strict=True):
        matrix, stored_class = _as_matrix(variable)
        if matrix.ndim != 2 or len(matrix) != rows or not matrix.shape[1]:
            raise ValueError(f"its variable '{name}' does not fit the columns of a DataFrame")
        labels = [name]
        if matrix.shape[1] > 1:
            labels = [f"{name}_{number + 1}" for number in range(matrix.shape[1])]
            while not {*columns, *names}.isdisjoint(labels):
                labels = [f"{label}_1" for label in labels]
            attrs.setdefault("VariableColumns", {})[name] = labels
        if stored_class:
            attrs.setdefault("VariableClasses", {})[name] = stored_class
        for number, label in enumerate(labels):
            columns[label] = _series(matrix[:, number])
    frame = pd.DataFrame(columns, index=pd.RangeIndex(rows))
    frame.attrs.update(attrs)
    return frame


def _as_matrix(variable: Any) -> tuple[Any, str | None]:
    """A variable with one element for each entry, and its class if the elements do not show it."""
    if isinstance(variable, pd.Categorical):
        return variable, None
    if isinstance(variable, str):
        return cell([variable], (1, 1)), "char"
    if isinstance(variable, Struct):
        return cell([variable], (1, 1)), variable.matlab_class
    if isinstance(variable, StructArray):
        return np.asarray(variable), variable.matlab_class
    if not isinstance(variable, np.ndarray | np.generic):
        return np.empty(0), None
    if variable.dtype.kind == "U" and variable.ndim == 2:
        rows = [text_of_units(row) for row in np.asarray(variable).view(np.uint32)]
        return cell(rows, (len(rows), 1)), "char"
    if variable.dtype.names:
        return cell(list(variable.ravel("F")), variable.shape), "calendarDuration"
    return np.atleast_2d(variable), None


def _series(column: Any) -> Any:
    if column.dtype.kind == "T":
        return pd.Series(column.astype(object), dtype=_TEXT_DTYPE)
    return pd.Series(column, dtype=column.dtype)


def _row_times(stored: Any, rows: int) -> Any:
    """Regular times are stored as the first one, with a rate or a step."""
    if isinstance(stored, Object):
        raise ValueError("NumPy cannot hold its row times")
    if not isinstance(stored, Struct):
        return np.ravel(stored)
    origin, step, counts = stored["origin"], stored["stepSize"], np.arange(rows)
    if stored["specifiedAsRate"]:
        return origin + np.round(counts * (1e9 / stored["sampleRate"])).astype("m8[ns]")
    if isinstance(step, np.timedelta64):
        return origin + step * counts
    months, days, milliseconds = (step[name][0, 0] * counts for name in step.dtype.names)
    month = origin.astype("M8[M]")
    return (month + months) + (origin - month) + days + milliseconds


def _describe(frame: Any, names: list[str], properties: Mapping[str, Any]) -> None:
    for key in _PER_VARIABLE:
        if np.size(properties.get(key, ())):
            frame.attrs[key] = dict(zip(names, properties[key].flat, strict=True))
    for key in _WHOLE_TABLE:
        value = properties.get(key, "")
        if not (isinstance(value, str | np.ndarray) and len(value) == 0):
            frame.attrs[key] = value


def table_of_frame(frame: Any) -> Object:
    """A timetable if the index holds times, and else a table."""
    variables = _variables(frame)
    names = list(variables)
    data = cell(list(variables.values()), (1, len(names)))
    described = {
        key: _row(
            [texts.get(name, "unset" if key == "VariableContinuity" else "") for name in names]
        )
        for key in _PER_VARIABLE
        if isinstance(texts := frame.attrs.get(key), Mapping)
    }
    whole = {key: frame.attrs[key] for key in _WHOLE_TABLE if key in frame.attrs}
    row_dimension, variable_dimension = frame.attrs.get("DimensionNames", ("Row", "Variables"))
    if isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex):
        stored = matio_internals.default_timetable_properties()
        stored["arrayProps"] |= whole
        stored |= {_PER_VARIABLE[key]: texts for key, texts in described.items()}
        dimensions = [str(frame.index.name or "Time"), variable_dimension]
        stored |= {
            "data": data,
            "numRows": len(frame),
            "numVars": len(names),
            "rowTimes": array_of_column(frame.index)[:, None],
            "varNames": _stored_names(stored, names, "varNamesOrig", "Var"),
            "dimNames": _stored_names(stored, dimensions, "dimNamesOrig", "Dim"),
        }
        return Object.of_class("timetable", {"any": stored})
    properties = matio_internals.default_table_properties() | described | whole
    dimensions = [row_dimension, variable_dimension]
    properties["DimensionNames"] = _stored_names(
        properties, dimensions, "DimensionNamesOriginal", "Dim"
    )
    fields = {
        "data": data,
        "ndims": 2,
        "nrows": len(frame),
        "rownames": _row_names(frame.index),
        "nvars": len(names),
        "varnames": _stored_names(properties, names, "VariableNamesOriginal", "Var"),
        "props": properties,
    }
    return Object.of_class("table", fields)


def _stored_names(properties: dict[str, Any], names: list[str], original: str, stem: str) -> Array:
    """The inverse of `_names`."""
    if all(name.isascii() and name.isidentifier() and name[0] != "_" for name in names):
        return _row(names)
    properties[original], properties[_flag_of(original)] = _row(names), True
    return _row([f"{stem}{number + 1}" for number in range(len(names))])


def _row(texts: list[str]) -> Array:
    return cell(texts, (1, len(texts)))


def _row_names(index: Any) -> Array:
    if index.name is None and index.equals(pd.RangeIndex(len(index))):
        return cell([], (0, 0))
    return _row(_labels(index, "index", "reset_index()")).T


def _labels(index: Any, role: str, fix: str) -> list[str]:
    labels = [str(label) for label in index]
    if index.nlevels > 1 or len(set(labels)) < len(labels) or "" in labels:
        raise UnsavableError(
            f"A table needs one level of distinct, non-empty labels in its {role}. Use .{fix}."
        )
    return labels


def _variables(frame: Any) -> dict[str, Any]:
    labels = _labels(frame.columns, "columns", "set_axis(names, axis=1)")
    columns = dict(zip(labels, (column for _, column in frame.items()), strict=True))
    groups = {
        group[0]: (name, group)
        for name, group in frame.attrs.get("VariableColumns", {}).items()
        if name not in columns and _are_alike([columns.get(label) for label in group])
    }
    grouped = {label for _, group in groups.values() for label in group}
    variables = {}
    for label in labels:
        if label in groups or label not in grouped:
            name, group = groups.get(label, (label, [label]))
            stored_class = frame.attrs.get("VariableClasses", {}).get(name)
            variables[name] = _variable([columns[member] for member in group], stored_class)
    return variables


def _are_alike(columns: list[Any]) -> bool:
    return all(column is not None and column.dtype == columns[0].dtype for column in columns)


def _variable(columns: list[Any], stored_class: str | None) -> Any:
    arrays = [array_of_column(column, strings=True) for column in columns]
    if isinstance(arrays[0], pd.Categorical):
        codes = np.column_stack([array.codes for array in arrays])
        return pd.Categorical.from_codes(codes, dtype=arrays[0].dtype)
    if len(arrays) == 1:
        matrix = arrays[0][:, None]
    else:
        matrix = (np.ma if np.ma.isMaskedArray(arrays[0]) else np).column_stack(arrays)
    if stored_class is None or not matrix.size:
        return matrix
    entries = matrix.ravel().tolist()
    if stored_class == "char" and all(isinstance(entry, str) for entry in entries):
        return padded_rows(entries).astype(np.uint32).view("U1")
    if stored_class == "calendarDuration" and all(isinstance(entry, np.void) for entry in entries):
        return np.array(entries).reshape(matrix.shape)
    if all(isinstance(entry, Struct) and entry.matlab_class == stored_class for entry in entries):
        kind = ObjectArray if isinstance(entries[0], Object) else StructArray
        return kind.of_class(stored_class, matrix)
    return matrix
