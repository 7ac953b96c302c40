"""The options of the readers, checked, and the checks that the writers share."""

import codecs
import locale
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from matcompat._calling.arguments import is_left_out, named_options, quoted
from matcompat._files.tables.ranges import Area, area_from, is_whole

BLANKS = " "

_TEXT_ONLY = ("Delimiter", "ConsecutiveDelimitersRule", "Encoding", "CommentStyle")
_EVERY_READER = (
    *("FileType", "Sheet", "Range", "NumHeaderLines", "DecimalSeparator", "ThousandsSeparator"),
    *("TreatAsMissing", "TrimNonNumeric", *_TEXT_ONLY),
)
_SPREADSHEET_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".xltx", ".xltm", ".ods"}
_NAMED_DELIMITERS = {"comma": ",", "space": " ", "tab": "\t", r"\t": "\t", "semi": ";"}
_NAMED_DELIMITERS |= {"semicolon": ";", "bar": "|"}


class ReadOptions(NamedTuple):
    is_spreadsheet: bool
    sheet: str | int | None = None
    area: Area = Area()
    delimiters: tuple[str, ...] = ()
    repeated_delimiters: str | None = None
    decimal: str | None = None
    # The signs, other than a decimal point, that the caller says are inside numbers.
    marks: str = ""
    encoding: str = "utf-8"
    comments: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    trim: bool | None = None
    # readtable looks for names in the first row of a range, unless it is told whether they are.
    wants_names: bool = False
    has_names: bool | None = None


def path_from(function: str, filename: object) -> Path:
    if not isinstance(filename, str | os.PathLike):
        raise TypeError(
            f"{function}: the file name must be a str or a Path, got {type(filename).__name__}."
        )
    return Path(os.path.expanduser(filename))


def given_options(
    function: str, pairs: Sequence[Any], keywords: Mapping[str, Any], own: Sequence[str] = ()
) -> dict[str, Any]:
    """Collect the options that every reader takes, and those that are this function's own."""
    return named_options(function, pairs, keywords, (*_EVERY_READER, *own))


def read_options(function: str, suffix: str, given: Mapping[str, Any]) -> ReadOptions:
    is_spreadsheet = names_spreadsheet(function, suffix, given)
    if not given:
        return ReadOptions(is_spreadsheet)
    for name in _TEXT_ONLY if is_spreadsheet else ("Sheet",):
        if name in given:
            kind = "a spreadsheet" if is_spreadsheet else "a text file"
            raise ValueError(f"{function}: '{name}' does not apply to {kind}. Leave it out.")
    delimiters = _texts(function, given, "Delimiter")
    rule = "ConsecutiveDelimitersRule"
    rules = ("split", "join", "error")
    return ReadOptions(
        is_spreadsheet,
        sheet=sheet_from(function, given.get("Sheet")),
        area=_area(function, given),
        delimiters=tuple(delimiter_from(function, name) for name in delimiters),
        repeated_delimiters=choice(function, given, rule, rules) if rule in given else None,
        decimal=_decimal(function, given),
        marks=given.get("DecimalSeparator", "").strip(".") + given.get("ThousandsSeparator", ""),
        encoding=encoding_from(function, given.get("Encoding", "utf-8")),
        comments=_comments(function, given),
        missing=_texts(function, given, "TreatAsMissing"),
        trim=flag(function, given, "TrimNonNumeric", False) if "TrimNonNumeric" in given else None,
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


def flag(function: str, given: Mapping[str, Any], name: str, default: bool) -> bool:
    value = given.get(name, default)
    if np.ndim(value) or value not in (True, False):
        raise TypeError(f"{function}: '{name}' must be True or False, got {value!r}.")
    return bool(value)


def delimiter_from(function: str, value: object) -> str:
    if isinstance(value, str):
        delimiter = _NAMED_DELIMITERS.get(value.lower(), value)
        if re.fullmatch(r'[^\w.+\-"\r\n]+', delimiter):
            return delimiter
    raise ValueError(
        f"{function}: 'Delimiter' must be a sign that is no part of a number, such as ';', "
        f"or one of 'comma', 'space', 'tab', 'semi', 'bar', got {value!r}."
    )


def sheet_and_range(sheet: Any, range: Any) -> tuple[Any, Any]:
    """Sort the arguments of xlsread and xlswrite: a lone text with a colon is the range."""
    sheet, range = (None if is_left_out(argument) else argument for argument in (sheet, range))
    is_range = isinstance(sheet, str) and ":" in sheet and range is None
    return (None, sheet) if is_range else (sheet, range)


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


def _texts(function: str, given: Mapping[str, Any], name: str) -> tuple[str, ...]:
    value = given.get(name, ())
    value = value.ravel().tolist() if isinstance(value, np.ndarray) else value
    texts = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"{function}: '{name}' must be text or a list of texts, got {value!r}.")
    return texts


def _comments(function: str, given: Mapping[str, Any]) -> tuple[str, ...]:
    marks = _texts(function, given, "CommentStyle")
    if len(marks) > 2 or not all(marks):
        raise ValueError(
            f"{function}: 'CommentStyle' is one mark, such as '%', or an opening and a closing "
            f"mark, such as ['/*', '*/'], got {given['CommentStyle']!r}."
        )
    return marks


def encoding_from(function: str, name: Any) -> str:
    """Return Python's name for an encoding. MATLAB's windows-936 is its cp936."""
    try:
        known = locale.getencoding() if name.lower() == "system" else name
        known = re.sub(r"(?i)^(?:windows-|ibm)(?=\d+$)", "cp", known)
        b" ".decode(known, errors="replace")
    except (LookupError, TypeError, AttributeError):
        raise ValueError(
            f"{function}: unknown 'Encoding' {name!r}. "
            "Use a name such as 'UTF-8', 'UTF-16', 'windows-1252', 'GBK' or 'system'."
        ) from None
    return codecs.lookup(known).name


def _decimal(function: str, given: Mapping[str, Any]) -> str | None:
    thousands = decimal = None
    if "ThousandsSeparator" in given:
        thousands = choice(function, given, "ThousandsSeparator", (",", ".", " ", "'"))
    if "DecimalSeparator" in given:
        decimal = choice(function, given, "DecimalSeparator", (".", ","))
    if decimal and decimal == thousands:
        raise ValueError(
            f"{function}: 'DecimalSeparator' and 'ThousandsSeparator' are both '{decimal}'. "
            "Give each its own sign."
        )
    return decimal or {",": ".", ".": ",", None: None}.get(thousands)


def _area(function: str, given: Mapping[str, Any]) -> Area:
    area = area_from(function, given["Range"]) if "Range" in given else Area()
    if "NumHeaderLines" not in given:
        return area
    count = given["NumHeaderLines"]
    if not is_whole(count, 0):
        raise ValueError(f"{function}: 'NumHeaderLines' is a whole number from 0, got {count!r}.")
    return area._replace(top=max(area.top or 1, int(count) + 1))
