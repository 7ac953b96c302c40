"""Read the command's input: samples in rows, and perhaps a label for each."""

from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._calling.arguments import quoted
from matcompat._errors import FileFormatError
from matcompat._files.load import load
from matcompat._files.readmatrix import read_table
from matcompat._files.tables.table import Table, TextCells
from matcompat._process.samples import read_samples
from matcompat._struct import Struct

# What to tell the user on standard error, once the command has succeeded.
Notes: TypeAlias = list[str]

# The commands write these beside their data.
_COMPANIONS = ("label", "mu", "sigma")


class Samples(NamedTuple):
    data: Array
    label: Array | None = None
    label_position: int = 0


def is_mat(path: Path) -> bool:
    return path.suffix.lower() == ".mat"


def read_input(args: Namespace, notes: Notes) -> Samples:
    position = None if args.label_column is None else args.label_column - 1
    if is_mat(args.file):
        matrix, label = _from_mat(args, notes)
    elif args.variable:
        raise ValueError(f"{args.file} is not a .mat file, so it has no --variable. Leave it out.")
    else:
        table = read_text_or_sheet(args, notes)
        if position is not None and (cells := table.text_cells.get(position)):
            raise ValueError(
                f"{args.file}: the label column {args.label_column} holds {_text(cells)}. Labels "
                "must be numbers: replace each by a number, or leave it out with --read Range."
            )
        matrix, label = table.matrix, None
    if position is None:
        return Samples(matrix, label)
    columns = matrix.shape[1]
    if columns == 1:
        raise ValueError(f"{args.file} has one column, so --label-column leaves nothing to scale.")
    if not 0 <= position < columns:
        raise ValueError(
            f"--label-column counts from 1, and {args.file} has {columns} columns. "
            f"Got {args.label_column}."
        )
    notes.append(f"Kept column {args.label_column} unscaled, as the label.")
    return Samples(np.delete(matrix, position, axis=1), matrix[:, [position]], position)


def read_text_or_sheet(args: Namespace, notes: Notes) -> Table:
    options = {name: _option_value(name, value) for name, value in args.read}
    try:
        table = read_table(args.file, **options)
    except FileFormatError as error:
        hint = " Here, write such an option as: --read NAME VALUE" if "Pass '" in str(error) else ""
        raise FileFormatError(f"{error}{hint}") from None
    skipped = f", below {table.header_lines} skipped header line(s)" if table.header_lines else ""
    notes.append(f"Read {args.file}: {size_text(table.matrix.shape)}{skipped}.")
    for column, cells in table.text_cells.items():
        notes.append(f"Column {column + 1}: {cells.total} cell(s) of {_text(cells)}, became NaN.")
    return table


def _option_value(name: str, text: str) -> Any:
    plain_name = name.lower().replace("_", "")
    if plain_name in ("sheet", "numheaderlines") and text.isdecimal():
        return int(text)
    if plain_name == "trimnonnumeric":
        return {"true": True, "1": True, "false": False, "0": False}.get(text.lower(), text)
    return text


def _text(cells: TextCells) -> str:
    return f"text, such as {cells.example!r} in row {cells.line}"


def _from_mat(args: Namespace, notes: Notes) -> tuple[Array, Array | None]:
    if args.read:
        raise ValueError("--read is for text files and spreadsheets. Leave it out for a .mat file.")
    variables = load(args.file)
    name = args.variable or _only_matrix(variables, args.file)
    value = variable(variables, name, args.file)
    matrix = read_samples(str(args.file), f"'{name}'", value).values
    notes.append(f"Read {args.file}: {name}, {size_text(matrix.shape)}.")
    label = vars(variables).get("label")
    takes_label = args.label_column is None and not args.variable and name != "label"
    if takes_label and _is_matrix(label) and np.atleast_2d(label).shape == (len(matrix), 1):
        notes.append("Kept its variable 'label'.")
        return matrix, np.atleast_2d(label)
    return matrix, None


def variable(variables: Any, name: str, path: Path) -> Any:
    """Return a variable, or a field of one, such as PS.gain."""
    value = variables
    for field in name.split("."):
        if not isinstance(value, Struct) or field not in value:
            known = f" There are: {quoted(value)}." if isinstance(value, Struct) else ""
            raise ValueError(f"{path} holds no '{name}'.{known}")
        value = value[field]
    return value


def _only_matrix(variables: Struct, path: Path) -> str:
    names = [name for name, value in variables.items() if _is_matrix(value)]
    names = [name for name in names if name not in _COMPANIONS] or names
    if len(names) != 1:
        raise ValueError(
            f"{path} holds {len(names)} matrices of numbers. "
            f"Choose with --variable from: {quoted(variables)}."
        )
    return names[0]


def _is_matrix(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "fiub"
