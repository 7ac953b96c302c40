"""Tables and timetables, to and from DataFrames. Importing this needs pandas.

What a DataFrame has no place for travels in its `attrs`, so that it can be written back.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from matcompat._arrays import Array
from matcompat._files.mat.chars import padded_rows, text_of_units
from matcompat._files.mat.names import LONGEST_NAME, check_variable_name
from matcompat._files.mat.objects import times
from matcompat._files.mat.objects.columns import array_of_column, series_of_array, trimmed_names
from matcompat._files.mat.problems import UnsavableError, damaged
from matcompat._files.mat.values import Object, ObjectArray, StructArray, TableProperties, cell
from matcompat._struct import Struct

RESERVED_NAMES = ("Properties", "RowNames", "VariableNames", ":")
# Properties with one text for each variable, under their names in a table and in a timetable.
_PER_VARIABLE = {
    "VariableDescriptions": "varDescriptions",
    "VariableUnits": "varUnits",
    "VariableContinuity": "varContinuity",
}
_NO_CELLS = cell([], (0, 0))
# The rows or columns of an empty array take no bytes, so the size of a file does not limit them.
_MOST_EMPTY_LINES = 1 << 16


def frame_of_variables(
    names: Sequence[str],
    variables: Sequence[Any],
    rows: int,
    *,
    row_names: Sequence[str] = (),
    dimensions: Sequence[str] | None = None,
    descriptions: Sequence[str] = (),
) -> Any:
    """The DataFrame of a table. Each variable has `rows` rows, or is 1-D."""
    frame = _frame(names, variables, rows)
    dimensions = _apart_from(names, dimensions or ["Row", "Variables"])
    if len(row_names):
        frame.index = pd.Index(row_names, name=None if dimensions[0] == "Row" else dimensions[0])
    if dimensions != ["Row", "Variables"]:
        frame.attrs["DimensionNames"] = dimensions
    if len(descriptions):
        frame.attrs["VariableDescriptions"] = _by_name(names, descriptions)
    return frame


def frame_of_table(table: Object) -> Any:
    stored, rows = vars(table["props"]), int(table["nrows"])
    names = _names(stored, table["varnames"], "VariableNames2048", "VariableNamesOriginal")
    dimensions = _names(
        stored, stored.get("DimensionNames", ()), "DimensionNames2048", "DimensionNamesOriginal"
    )
    row_names = list(table["rownames"].flat)
    if len(row_names) not in (0, rows):
        raise damaged(f"a table of {rows} rows has {len(row_names)} row names")
    frame = frame_of_variables(
        names, table["data"].ravel(), rows, row_names=row_names, dimensions=dimensions
    )
    _describe(frame, names, stored)
    return frame


def frame_of_timetable(timetable: Object) -> Any:
    stored = vars(timetable["any"])
    names = _names(stored, stored["varNames"], "varNames2048", "varNamesOrig")
    dimensions = _names(stored, stored["dimNames"], "dimNames2048", "dimNamesOrig")
    frame = _frame(names, stored["data"].ravel(), int(stored["numRows"]))
    if not names and len(frame) > _MOST_EMPTY_LINES and isinstance(stored["rowTimes"], Struct):
        raise ValueError("it has very many rows, and no variables")
    frame.index = pd.Index(_row_times(stored["rowTimes"], len(frame)), name=dimensions[0])
    if dimensions[1] != "Variables":
        frame.attrs["DimensionNames"] = dimensions
    if format := times.mark_of(stored_variables(timetable)[-1], "Format"):
        frame.attrs["RowTimesFormat"] = format
    if not isinstance(events := stored.get("timeEvents", _NO_CELLS), np.ndarray):
        frame.attrs["Events"] = TableProperties(timeEvents=events)
    described = {name: stored[alias] for name, alias in _PER_VARIABLE.items() if alias in stored}
    _describe(frame, names, stored | described | vars(stored["arrayProps"]))
    return frame


def stored_variables(table: Object) -> list[Any]:
    """The variables of a table, or those of a timetable and then its row times or start time."""
    if table.matlab_class == "table":
        return list(table["data"].flat)
    row_times = table["any"]["rowTimes"]
    start = row_times["origin"] if isinstance(row_times, Struct) else row_times
    return [*table["any"]["data"].flat, start]


def _names(properties: Mapping[str, Any], plain: Any, *alternatives: str) -> list[str]:
    """Names that older releases would refuse are stored a second time, beside a flag."""
    chosen = (properties[name] for name in alternatives if properties.get(_flag_of(name)))
    return list(np.ravel(next(chosen, plain)))


def _flag_of(name: str) -> str:
    return f"use{name[0].upper()}{name[1:]}"


def _apart_from(taken: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """MATLAB renames a dimension that has a variable's name: Row becomes Row_1."""
    names: list[str] = []
    for stem in wanted:
        name, number = stem, 0
        while name in taken or name in names or name in RESERVED_NAMES:
            number += 1
            name = f"{stem}_{number}"
        names.append(name)
    return names


def _by_name(names: Sequence[str], entries: Any) -> dict[str, Any]:
    if len(entries) != len(names):
        raise damaged(f"a table has {len(names)} variable names for {len(entries)} entries")
    return dict(zip(names, entries, strict=True))


def _frame(names: Sequence[str], variables: Any, rows: int) -> Any:
    if len(set(names)) < len(names):
        raise ValueError("two of its variables have one name")
    columns: dict[str, Any] = {}
    attrs: dict[str, dict[str, Any]] = {}
    for name, variable in _by_name(names, variables).items():
        matrix, stored_class = _as_matrix(variable, rows)
        if matrix is None or matrix.ndim != 2 or (rows and not matrix.shape[1]):
            raise ValueError(f"its variable '{name}' does not fit the columns of a DataFrame")
        if len(matrix) != rows:
            raise damaged(f"a table of {rows} rows has {len(matrix)} in its variable '{name}'")
        labels = [name]
        if not matrix.shape[1]:
            matrix = matrix.reshape(0, 1)
        elif matrix.shape[1] > 1:
            labels = [f"{name}_{number + 1}" for number in range(matrix.shape[1])]
            while not {*columns, *names}.isdisjoint(labels):
                labels = [f"{label}_1" for label in labels]
            attrs.setdefault("VariableColumns", {})[name] = labels
        if stored_class:
            attrs.setdefault("VariableClasses", {})[name] = stored_class
        if format := times.mark_of(variable, "Format"):
            attrs.setdefault("VariableFormats", {})[name] = format
        for number, label in enumerate(labels):
            column = matrix[:, number]
            is_plain = type(column) is np.ndarray and column.dtype.kind in "fiub"
            columns[label] = column if is_plain else series_of_array(column)
    frame = pd.DataFrame(columns, index=pd.RangeIndex(rows), copy=False)
    frame.attrs.update(attrs)
    return frame


def _as_matrix(variable: Any, rows: int) -> tuple[Any, str | None]:
    """A variable with one element for each entry, and its class if the elements do not show it."""
    if isinstance(variable, str):
        return cell([variable] * min(rows, 1), (-1, 1)), "char"
    # One object may stand for many rows, as an enumeration does.
    if isinstance(variable, Struct) and (rows == 1 or not isinstance(variable, Object)):
        return cell([variable], (1, 1)), variable.matlab_class
    if not isinstance(variable, np.ndarray | np.generic | pd.Categorical):
        return None, None
    if not variable.size and max(variable.shape) > _MOST_EMPTY_LINES:
        return None, None
    if isinstance(variable, StructArray):
        return np.asarray(variable), variable.matlab_class
    if variable.dtype.kind == "U" and variable.ndim == 2:
        texts = [text_of_units(row) for row in np.asarray(variable).view(np.uint32)]
        return cell(texts, (len(texts), 1)), "char"
    if variable.dtype.kind == "V":
        return cell(list(variable.ravel("F")), variable.shape), "calendarDuration"
    return variable if variable.ndim > 1 else variable.reshape(-1, 1), None


def _row_times(stored: Any, rows: int) -> Any:
    """Regular times are stored as the first one, with a rate or a step."""
    if isinstance(stored, Object):
        raise ValueError("NumPy cannot hold its row times")
    if not isinstance(stored, Struct):
        if stored.size != rows:
            raise damaged(f"a timetable of {rows} rows has {stored.size} row times")
        return series_of_array(np.ravel(stored))
    starts = series_of_array(np.repeat(stored["origin"], rows))
    step, counts = stored["stepSize"], np.arange(rows)
    if stored["specifiedAsRate"]:
        return starts + np.round(counts * (1e9 / stored["sampleRate"])).astype("m8[ns]")
    if step.dtype.kind == "m":
        return starts + step * counts
    # Months and days follow the zone's clocks, and the 31st becomes a shorter month's last day.
    months, days, milliseconds = (step[name][0, 0] * counts for name in step.dtype.names)
    start = starts.dt.tz_localize(None).to_numpy()
    month, day = start.astype("M8[M]"), start.astype("M8[D]")
    later = month + months.astype("m8[M]")
    last_day = later + np.timedelta64(1, "M") - np.timedelta64(1, "D")
    dates = np.minimum(later + (day - month), last_day)
    local = pd.Series(dates + days.astype("m8[D]") + (start - day)).dt
    return local.tz_localize(starts.dt.tz, False, pd.Timedelta(hours=1)) + milliseconds


def _describe(frame: Any, names: list[str], stored: Mapping[str, Any]) -> None:
    for key in _PER_VARIABLE:
        if np.size(stored.get(key, ())):
            frame.attrs[key] = _by_name(names, stored[key].ravel())
    for key in ("Description", "UserData"):
        value = stored.get(key, "")
        if not (value == "" if isinstance(value, str) else getattr(value, "shape", ()) == (0, 0)):
            frame.attrs[key] = value
    custom = TableProperties(stored.get("TableCustomProperties") or {})
    custom |= dict(stored.get("CustomProps") or {})
    for key, value in dict(stored.get("VariableCustomProps") or {}).items():
        entries = series_of_array(_as_matrix(value, 1)[0].ravel())
        custom[key] = entries.set_axis(names[: len(entries)])
    if custom:
        frame.attrs["CustomProperties"] = custom


def is_timetable(frame: Any) -> bool:
    return isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex)


def has_row_names(frame: Any) -> bool:
    return frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame)))


def dimension_names(frame: Any) -> list[str]:
    """MATLAB's names for the rows and the variables. The first heads the row names or times."""
    rows, variables = frame.attrs.get("DimensionNames", ("Row", "Variables"))
    rows = frame.index.name or ("Time" if is_timetable(frame) else rows)
    taken = [*map(str, frame.columns), *frame.attrs.get("VariableColumns", ())]
    return _apart_from(taken, [str(rows), variables])


def table_of_frame(frame: Any) -> Object:
    """A timetable if the index holds times, and else a table."""
    attrs, variables, dimensions = frame.attrs, _variables(frame), dimension_names(frame)
    names, data = list(variables), _row(list(variables.values()))
    described = {
        key: _row([texts.get(name, "unset" if "Continuity" in key else "") for name in names])
        if isinstance(texts := attrs.get(key), Mapping)
        else _NO_CELLS
        for key in _PER_VARIABLE
    }
    whole = {"Description": attrs.get("Description", ""), "UserData": attrs.get("UserData")}
    stored = _custom_properties(attrs.get("CustomProperties", {}), names)
    # The versions are those of MATLAB's own files with these fields.
    if is_timetable(frame):
        row_times = _with_format(array_of_column(frame.index), attrs.get("RowTimesFormat"))
        stored |= {
            **{"versionSavedFrom": 6, "minCompatibleVersion": 2, "incompatibilityMsg": ""},
            "arrayProps": whole | {"TableCustomProperties": stored["CustomProps"]},
            **{"data": data, "numDims": 2, "numRows": len(frame), "numVars": len(names)},
            **_stored_names(dimensions, "dimNames", "dimNamesOrig", "Dim"),
            **_stored_names(names, "varNames", "varNamesOrig", "Var"),
            **{_PER_VARIABLE[key]: texts for key, texts in described.items()},
            "rowTimes": row_times[:, None],
            "timeEvents": attrs.get("Events", {}).get("timeEvents"),
        }
        return Object.of_class("timetable", {"any": stored})
    stored |= {
        **{"versionSavedFrom": 4, "minCompatibleVersion": 1, "incompatibilityMsg": ""},
        "VersionSavedFrom": 4,
        **_stored_names(dimensions, "DimensionNames", "DimensionNamesOriginal", "Dim"),
        **_stored_names(names, "varnames", "VariableNamesOriginal", "Var"),
        **whole,
        **described,
    }
    row_names = _NO_CELLS
    if has_row_names(frame):
        labels = trimmed_names(frame.index, "row names")
        row_names = _row(_checked(labels, frame.index, "index", "reset_index()")).T
    fields = {"data": data, "ndims": 2, "nrows": len(frame), "rownames": row_names}
    fields |= {"nvars": len(names), "varnames": stored.pop("varnames"), "props": stored}
    return Object.of_class("table", fields)


def _custom_properties(custom: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    """A property with a value for each variable is a Series, so it follows their names."""
    of_table: dict[str, Any] = {}
    of_variables: dict[str, Any] = {}
    for key, value in custom.items():
        if not isinstance(value, pd.Series):
            of_table[key] = value
        elif value.empty:
            of_variables[key] = None
        else:
            of_variables[key] = array_of_column(value.reindex(names), strings=True)
    return {"CustomProps": of_table, "VariableCustomProps": of_variables}


def _stored_names(names: list[str], plain: str, original: str, stem: str) -> dict[str, Any]:
    """The inverse of `_names`."""
    if max(map(len, names), default=0) > LONGEST_NAME:
        raise UnsavableError(f"A table's names have at most {LONGEST_NAME} characters. Rename it.")
    with suppress(ValueError):
        for name in names:
            check_variable_name(name)
        return {plain: _row(names), original: _NO_CELLS, _flag_of(original): False}
    stand_ins = [f"{stem}{number + 1}" for number in range(len(names))]
    return {plain: _row(stand_ins), original: _row(names), _flag_of(original): True}


def _row(items: list[Any]) -> Array:
    return cell(items, (1, len(items)))


def _checked(labels: list[str], index: Any, role: str, fix: str) -> list[str]:
    if index.nlevels > 1 or len({"", *labels}) <= len(labels):
        raise UnsavableError(
            f"A table needs one level of distinct, non-empty labels in its {role}. Use .{fix}."
        )
    return labels


def _variables(frame: Any) -> dict[str, Any]:
    labels = [str(label) for label in frame.columns]
    _checked(labels, frame.columns, "columns", "set_axis(names, axis=1)")
    for name in set(labels).intersection(RESERVED_NAMES):
        raise UnsavableError(f"MATLAB's tables reserve the name '{name}'. Rename that column.")
    attrs = frame.attrs
    # pandas would copy all of attrs into each column.
    columns = dict(zip(labels, (column for _, column in pd.DataFrame(frame).items()), strict=True))
    groups = {
        group[0]: (name, group)
        for name, group in attrs.get("VariableColumns", {}).items()
        if name not in columns and _are_alike([columns.get(label) for label in group])
    }
    grouped = {label for _, group in groups.values() for label in group}
    variables = {}
    for label in labels:
        if label in groups or label not in grouped:
            name, group = groups.get(label, (label, [label]))
            stored_class = attrs.get("VariableClasses", {}).get(name)
            variable = _variable([columns[member] for member in group], stored_class)
            variables[name] = _with_format(variable, attrs.get("VariableFormats", {}).get(name))
    return variables


def _are_alike(columns: list[Any]) -> bool:
    return all(column is not None and column.dtype == columns[0].dtype for column in columns)


def _with_format(variable: Any, format: str | None) -> Any:
    if not (format and isinstance(variable, np.ndarray) and times.is_times(variable)):
        return variable
    return times.marked(variable, zone=times.mark_of(variable, "TimeZone"), format=format)


def _variable(columns: list[Any], stored_class: str | None) -> Any:
    first, *others = arrays = [array_of_column(column, strings=True) for column in columns]
    if isinstance(first, pd.Categorical):
        codes = np.column_stack([array.codes for array in arrays])
        return pd.Categorical.from_codes(codes, dtype=first.dtype)
    matrix = first[:, None]
    if others:
        matrix = (np.ma if any(map(np.ma.isMaskedArray, arrays)) else np).column_stack(arrays)
        if times.is_times(matrix):
            matrix = times.marked(matrix, zone=times.mark_of(first, "TimeZone"))
    if stored_class is None or not matrix.size:
        return matrix
    entries = matrix.ravel().tolist()
    if stored_class == "char" and all(isinstance(entry, str) for entry in entries):
        return padded_rows(entries).astype(np.uint32).view("U1")
    if stored_class == "calendarDuration" and all(isinstance(entry, np.void) for entry in entries):
        return np.array(entries).reshape(matrix.shape)
    # The members of an array of objects may have classes of their own.
    if all(isinstance(entry, Object) for entry in entries):
        return entries[0] if len(entries) == 1 else ObjectArray.of_class(stored_class, matrix)
    if all(isinstance(entry, Struct) and entry.matlab_class == stored_class for entry in entries):
        return StructArray.of_class(stored_class, matrix)
    return matrix
