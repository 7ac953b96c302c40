"""What stands around a value's rows: its name, its class line and the headings of its pages."""

import sys
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from matcompat._arrays import Array, is_pandas, is_sparse, size_text
from matcompat._display.formats import DEFAULT_WINDOW, Window
from matcompat._display.pages import INDENT, page_bodies, sparse_body, text_lines
from matcompat._display.summaries import field_text
from matcompat._display.values import (
    Size,
    as_array,
    computed,
    is_categorical,
    is_numeric,
    size_and_class,
    struct_array_fields,
)
from matcompat._lists import is_struct

# The signs of MATLAB's layout, and what stands for each where the output's encoding lacks it.
_ASCII_SIGNS = {"×": "x", "↵": "\\n", "←": "\\r"}


def bare_lines(value: Any, window: Window) -> list[str]:
    """Return the lines that `disp` prints."""
    value = _printable(value)
    if is_struct(value):
        return _field_lines(value, window) or [_struct_heading(value)]
    if (fields := struct_array_fields(value)) is not None:
        return _struct_array_lines(value, fields)
    array = as_array(value)
    if array is not None:
        return _array_lines(array, "", window) if array.size else []
    return [] if 0 in size_and_class(value)[0] else _other_body(value, window, quote_text=False)


def named_lines(value: Any, name: str, window: Window) -> list[str]:
    """Return the lines that `display` prints."""
    gap = window.gap
    return [*gap, *_named_lines(_printable(value), name, window), *gap]


def struct_text(struct: Mapping[str, Any]) -> str:
    """Return a struct as it prints below its name, in the default format."""
    return joined(_struct_lines(struct, DEFAULT_WINDOW))


def disp_text(value: Any) -> str:
    return joined(bare_lines(value, DEFAULT_WINDOW))


def joined(lines: list[str]) -> str:
    text = "\n".join(lines)
    if text.isascii():
        return text
    for sign, stand_in in _ASCII_SIGNS.items():
        if not sign.encode(output_encoding(), "ignore"):
            text = text.replace(sign, stand_in)
    # MATLAB's chars are UTF-16 units. Pair them up, since a surrogate cannot be printed.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def output_encoding() -> str:
    return getattr(sys.stdout, "encoding", None) or "utf-8"


def _printable(value: Any) -> Any:
    value = computed(value)
    if not isinstance(value, np.ndarray | np.void) or value.size != 1:
        return value
    if value.dtype.names is not None:
        record = np.asarray(value).reshape(1)
        return {name: record[name][0] for name in value.dtype.names}
    return value if struct_array_fields(value) is None else value.item()


def _named_lines(value: Any, name: str, window: Window) -> list[str]:
    gap = window.gap
    if is_struct(value):
        return [f"{name} = ", *gap, *_struct_lines(value, window)]
    if (fields := struct_array_fields(value)) is not None:
        return [f"{name} = ", *gap, *_struct_array_lines(value, fields)]
    array = as_array(value)
    size, matlab_class = size_and_class(value if array is None else array)
    has_numbers = array is not None and is_numeric(array)
    if 0 in size:
        return [f"{name} =", *gap, _empty_line(size, matlab_class, has_numbers)]
    if is_sparse(value):
        heading = [f"  {size_text(size)} sparse {matlab_class} matrix", *gap]
    else:
        heading = _class_lines(size, matlab_class, has_numbers, window)
    if array is None:
        return [f"{name} =", *gap, *heading, *_other_body(value, window, quote_text=True)]
    lines = [*heading, *_array_lines(array, name, window)]
    return lines if array.ndim > 2 else [f"{name} =", *gap, *lines]


def _array_lines(array: Array, name: str, window: Window) -> list[str]:
    bodies = page_bodies(array, window, quote_text=bool(name))
    if array.ndim == 2:
        return bodies[0]
    gap = window.gap
    indices = product(*(map(str, range(1, length + 1)) for length in array.shape[:1:-1]))
    lines = []
    for index, body in zip(indices, bodies, strict=True):
        lines += [*gap, *gap, f"{name}(:,:,{','.join(index[::-1])}) =", *gap, *body]
    return lines[2 * len(gap) :]


def _other_body(value: Any, window: Window, *, quote_text: bool) -> list[str]:
    if isinstance(value, str):
        return text_lines([value], quoted=quote_text)
    if is_sparse(value):
        return sparse_body(value, window)
    if is_categorical(value):
        return bare_lines(np.asarray(value), window)
    text = value.to_string() if is_pandas(value, "DataFrame") else str(value)
    return [INDENT + line for line in text.splitlines()]


def _class_lines(size: Size, matlab_class: str, has_numbers: bool, window: Window) -> list[str]:
    is_text = matlab_class == "char" and size[0] == 1 and len(size) == 2
    if matlab_class == "double" or is_text or (size, matlab_class) == ((1, 1), "string"):
        return []
    if size == (1, 1) and matlab_class not in ("cell", "table", "timetable"):
        return [f"  {matlab_class}", *window.gap]
    return [f"  {size_text(size)} {_kind(size, matlab_class, has_numbers)}", *window.gap]


def _empty_line(size: Size, matlab_class: str, has_numbers: bool) -> str:
    if (size, matlab_class) == ((0, 0), "double"):
        return "     []"
    return f"  {size_text(size)} empty {_kind(size, matlab_class, has_numbers)}"


def _kind(size: Size, matlab_class: str, has_numbers: bool) -> str:
    if matlab_class in ("table", "timetable"):
        return matlab_class
    if not has_numbers or matlab_class == "logical" or len(size) > 2:
        return f"{matlab_class} array"
    if size[0] == 1:
        return f"{matlab_class} row vector"
    return f"{matlab_class} column vector" if size[1] == 1 else f"{matlab_class} matrix"


def _struct_lines(struct: Mapping[str, Any], window: Window) -> list[str]:
    fields = _field_lines(struct, window)
    return [_struct_heading(struct), "", *fields] if fields else [_struct_heading(struct)]


def _struct_heading(struct: Mapping[str, Any]) -> str:
    _, matlab_class = size_and_class(struct)
    kind = "struct" if matlab_class == "struct" else f"{matlab_class} object"
    return f"  {kind} with fields:" if struct.keys() else f"  {kind} with no fields."


def _field_lines(struct: Mapping[str, Any], window: Window) -> list[str]:
    width = max((len(str(name)) for name in struct), default=0) + len(INDENT)
    room = window.room - width - len(": ")
    return [
        f"{name!s:>{width}}: {field_text(value, window.format, room)}"
        for name, value in struct.items()
    ]


def _struct_array_lines(structs: Array, fields: list[str]) -> list[str]:
    size, matlab_class = size_and_class(structs)
    heading = f"  {size_text(size)} {'' if structs.size else 'empty '}{matlab_class} array with"
    if not fields:
        return [f"{heading} no fields."]
    return [f"{heading} fields:", "", *(INDENT + name for name in fields)]
