"""The options of `readmatrix`, checked."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from matcompat._calling.arguments import named_options, quoted
from matcompat._files.tables.ranges import is_whole

BLANKS = " "

_TEXT_ONLY = ("Delimiter", "Encoding", "CommentStyle")
_NAMES = (
    *("FileType", "Sheet", "Range", "NumHeaderLines", "DecimalSeparator", "ThousandsSeparator"),
    *("TreatAsMissing", "TrimNonNumeric", *_TEXT_ONLY),
)
_SPREADSHEET_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".xltx", ".xltm", ".ods"}
_NAMED_DELIMITERS = {"comma": ",", "space": " ", "tab": "\t", r"\t": "\t", "semi": ";"}
_NAMED_DELIMITERS |= {"semicolon": ";", "bar": "|"}


class Area(NamedTuple):
    """The part of a file to read. Rows count from 1, and None leaves an edge to detection."""

    first_row: int | None = None
    last_row: int | None = None
    columns: slice | None = None


class ReadOptions(NamedTuple):
    """`marks` are the signs, other than a decimal point, that the caller says are in numbers."""

    is_spreadsheet: bool
    sheet: str | int | None = None
    area: Area = Area()
    delimiters: tuple[str, ...] = ()
    decimal: str | None = None
    marks: str = ""
    encoding: str = "utf-8"
    comments: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    trim: bool | None = None


def path_from(function: str, filename: object) -> Path:
    if not isinstance(filename, str | os.PathLike):
        raise TypeError(
            f"{function}: the file name must be a str or a Path, got {type(filename).__name__}."
        )
    return Path(os.path.expanduser(filename))


def read_options(suffix: str, pairs: Sequence[Any], keywords: Mapping[str, Any]) -> ReadOptions:
    given = named_options("readmatrix", pairs, keywords, _NAMES)
    is_spreadsheet = names_spreadsheet("readmatrix", suffix, given)
    if not given:
        return ReadOptions(is_spreadsheet)
    for name in _TEXT_ONLY if is_spreadsheet else ("Sheet",):
        if name in given:
            kind = "a spreadsheet" if is_spreadsheet else "a text file"
            raise ValueError(f"readmatrix: '{name}' does not apply to {kind}. Leave it out.")
    delimiters = _texts(given, "Delimiter")
    return ReadOptions(
        is_spreadsheet,
        sheet=_sheet(given.get("Sheet")),
        area=_area(given),
        delimiters=tuple(delimiter_from("readmatrix", name) for name in delimiters),
        decimal=_decimal(given),
        marks=given.get("DecimalSeparator", "").strip(".") + given.get("ThousandsSeparator", ""),
        encoding=_encoding(given.get("Encoding", "utf-8")),
        comments=_comments(given),
        missing=_texts(given, "TreatAsMissing"),
        trim=_flag(given, "TrimNonNumeric"),
    )


def names_spreadsheet(function: str, suffix: str, given: Mapping[str, Any]) -> bool:
    """Tell from 'FileType', or else from the extension, whether a file is a spreadsheet."""
    if "FileType" not in given:
        return suffix.lower() in _SPREADSHEET_SUFFIXES
    return choice(function, given, "FileType", ("text", "spreadsheet")) == "spreadsheet"


def choice(function: str, given: Mapping[str, Any], name: str, values: Sequence[str]) -> str:
    """Return an option that must be one of `values`, of which the first is the default."""
    value = given.get(name, values[0])
    if not isinstance(value, str) or value.lower() not in values:
        raise ValueError(f"{function}: '{name}' must be one of {quoted(values)}, got {value!r}.")
    return value.lower()


def delimiter_from(function: str, value: object) -> str:
    if isinstance(value, str):
        delimiter = _NAMED_DELIMITERS.get(value.lower(), value)
        if re.fullmatch(r'[^\w.+\-"\r\n]+', delimiter):
            return delimiter
    raise ValueError(
        f"{function}: 'Delimiter' must be a sign that is no part of a number, such as ';', "
        f"or one of 'comma', 'space', 'tab', 'semi', 'bar', got {value!r}."
    )


def flag(function: str, given: Mapping[str, Any], name: str, default: bool) -> bool:
    value = given.get(name, default)
    if np.ndim(value) or value not in (True, False):
        raise TypeError(f"{function}: '{name}' must be True or False, got {value!r}.")
    return bool(value)


def sheet_from(function: str, value: Any) -> str | int | None:
    if value is None or isinstance(value, str):
        return value
    if not is_whole(value, 1):
        raise ValueError(f"{function}: 'Sheet' is a name, or a number from 1, got {value!r}.")
    return int(value)


def sheet_name_among(names: Sequence[str], wanted: str | int | None) -> str | None:
    """Choose a sheet by its number from 1, by its exact name, or by its name in any letter case."""
    if not isinstance(wanted, str):
        return next(iter(names[(wanted or 1) - 1 :]), None)
    if wanted in names:
        return wanted
    return next((name for name in names if name.casefold() == wanted.casefold()), None)


def _texts(given: Mapping[str, Any], name: str) -> tuple[str, ...]:
    value = given.get(name, ())
    texts = tuple(value) if isinstance(value, list | tuple | np.ndarray) else (value,)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"readmatrix: '{name}' must be text or a list of texts, got {value!r}.")
    return texts


def _flag(given: Mapping[str, Any], name: str) -> bool | None:
    if name not in given:
        return None
    if np.ndim(given[name]) or given[name] not in (True, False):
        raise TypeError(f"readmatrix: '{name}' must be True or False, got {given[name]!r}.")
    return bool(given[name])


def _is_whole(value: object, least: int) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        return False
    return float(value).is_integer() and least <= float(value) < 2**53


def _sheet(value: Any) -> str | int | None:
    if value is None or isinstance(value, str):
        return value
    if not _is_whole(value, 1):
        raise ValueError(f"readmatrix: 'Sheet' is a name, or a number from 1, got {value!r}.")
    return int(value)


def _comments(given: Mapping[str, Any]) -> tuple[str, ...]:
    marks = _texts(given, "CommentStyle")
    if len(marks) > 2 or not all(marks):
        raise ValueError(
            "readmatrix: 'CommentStyle' is one mark, such as '%', or an opening and a closing "
            f"mark, such as ['/*', '*/'], got {given['CommentStyle']!r}."
        )
    return marks


def _encoding(name: Any) -> str:
    try:
        b" ".decode(name, errors="replace")
    except (LookupError, TypeError):
        raise ValueError(
            f"readmatrix: unknown 'Encoding' {name!r}. "
            "Use a name such as 'UTF-8', 'UTF-16', 'windows-1252' or 'Shift_JIS'."
        ) from None
    return str(name)


def _decimal(given: Mapping[str, Any]) -> str | None:
    thousands = decimal = None
    if "ThousandsSeparator" in given:
        thousands = choice("readmatrix", given, "ThousandsSeparator", (",", ".", " ", "'"))
    if "DecimalSeparator" in given:
        decimal = choice("readmatrix", given, "DecimalSeparator", (".", ","))
    if decimal and decimal == thousands:
        raise ValueError(
            f"readmatrix: 'DecimalSeparator' and 'ThousandsSeparator' are both '{decimal}'. "
            "Give each its own sign."
        )
    return decimal or {",": ".", ".": ",", None: None}.get(thousands)


def _area(given: Mapping[str, Any]) -> Area:
    area = _range(given["Range"]) if "Range" in given else Area()
    if "NumHeaderLines" not in given:
        return area
    count = given["NumHeaderLines"]
    if not _is_whole(count, 0):
        raise ValueError(f"readmatrix: 'NumHeaderLines' is a whole number from 0, got {count!r}.")
    return area._replace(first_row=max(area.first_row or 1, int(count) + 1))


def _range(value: Any) -> Area:
    edges = _edges_in(value) if isinstance(value, str) else np.ravel(value).tolist()
    if len(edges) in (1, 2, 4) and all(edge is None or _is_whole(edge, 1) for edge in edges):
        edges = [edge and int(edge) for edge in edges]
        top, left, bottom, right = edges + [None] * (4 - len(edges))
        if (bottom is None or top <= bottom) and (right is None or left <= right):
            return Area(top, bottom, slice(left - 1, right) if left else None)
    raise ValueError(
        "readmatrix: 'Range' must be like 'B2:D9', 'B2', 'B:D', '2:9' or [2, 2, 9, 4], "
        f"from the top left to the bottom right, got {value!r}."
    )


def _edges_in(text: str) -> list[Any]:
    """Return [top, left, bottom, right], or nothing for text that is not in A1 notation."""
    text = text.replace("$", "").replace(" ", "").upper()
    if not re.fullmatch(r"(?a)[A-Z]+\d+(:[A-Z]+\d+)?|[A-Z]+:[A-Z]+|\d+:\d+", text):
        return []
    edges: list[int | None] = []
    for corner in text.split(":"):
        letters = corner.rstrip("0123456789")
        digits = corner[len(letters) :]
        column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        edges += [int(digits) if digits else None, column or None]
    return edges
