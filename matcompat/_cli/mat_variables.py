"""How the variables of a MAT-file hold the command's table, in both directions.

The matrix holds the scaled columns, and `label` the others. The rest are there only if needed:
`column_names` and `label_names` hold the header, `label_columns` the places of labels that do not
come first, and `label_text` the spelling of labels such as 1.50.
"""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from matcompat._arrays import Array, is_pandas, size_text
from matcompat._calling.arguments import quoted
from matcompat._cli.samples import (
    LEAST_ID,
    InputTable,
    Label,
    Notes,
    Samples,
    label_of_texts,
    label_texts,
    with_inserted,
)
from matcompat._files.load import load
from matcompat._files.tables.writers.block import as_cells
from matcompat._files.tables.writers.frames import block_of_frame
from matcompat._process.samples import read_samples
from matcompat._struct import Struct

# The commands write these matrices beside their data.
_COMPANIONS = ("label", "label_columns", "mu", "sigma")


def is_mat(path: Path) -> bool:
    return path.suffix.lower() == ".mat"


def variable(variables: Any, name: str, path: Path) -> Any:
    """Return a variable, or a field of one, such as PS.gain."""
    value = variables
    for field in name.split("."):
        if not isinstance(value, Struct) or field not in value:
            known = f" There are: {quoted(value)}." if isinstance(value, Struct) else ""
            raise ValueError(f"{path} holds no '{name}'.{known}")
        value = value[field]
    return value


def label_variables(samples: Samples, version: str) -> dict[str, Any]:
    if not samples.labels:
        return {}
    positions, labels = list(samples.labels), list(samples.labels.values())
    if version == "4" and any(label.numbers is None for label in labels):
        raise ValueError(
            "Version 4 has no cell arrays for labels of text. Choose --version 6 or 7."
        )
    columns = [label_texts(label) if label.numbers is None else label.numbers for label in labels]
    variables: dict[str, Any] = {"label": np.column_stack(columns)}
    if version != "4" and any(map(_is_spelled_otherwise, labels)):
        variables["label_text"] = np.column_stack(list(map(label_texts, labels)))
    if positions != list(range(len(positions))):
        variables |= positions_variable(samples)
    return variables | names_variable("label_names", samples.names_at(positions), version)


def positions_variable(samples: Samples) -> dict[str, Array]:
    return {"label_columns": np.array([*samples.labels]) + 1.0} if samples.labels else {}


def names_variable(name: str, names: list[str], version: str) -> dict[str, Array]:
    """Return a row cell of the names, or for version 4, which has no cells, a char matrix."""
    if not names:
        return {}
    return {name: np.array(names) if version == "4" else np.array([names], object)}


def names_in(variables: Struct, name: str, count: int) -> list[str] | None:
    """Return the names that a variable holds, if it holds one for each of `count` columns."""
    value = vars(variables).get(name)
    if isinstance(value, np.ndarray) and value.dtype.kind == "U" and value.ndim == 2:
        value = ["".join(row).rstrip() for row in value.tolist()]
    is_text = isinstance(value, str | list | np.ndarray)
    names = np.array(value, object).ravel().tolist() if is_text else []
    return names if len(names) == count and all(isinstance(it, str) for it in names) else None


def label_positions(variables: Struct, scaled: int, width: int) -> list[int]:
    """Return the recorded places of the labels, if they fit a table of this width."""
    places = vars(variables).get("label_columns", ())
    recorded = set(np.ravel(places).tolist()) if _is_matrix(places) else set()
    positions = [at for at in range(width) if at + 1 in recorded]
    return positions if len(positions) == len(recorded) == width - scaled else []


def table_in_mat(args: Namespace, notes: Notes) -> InputTable:
    if args.read:
        raise ValueError("--read is for text files and spreadsheets. Leave it out for a .mat file.")
    variables = load(args.file)
    name = args.variable or _only_data(variables, args.file)
    value = variable(variables, name, args.file)
    if is_pandas(value, "DataFrame"):
        block = block_of_frame(str(args.file), value, with_index=True)
        notes.append(f"Read {args.file}: {name}, {size_text((len(value), block.width))}.")
        return _table_of(list(map(_label_in, block.columns)), len(value), block.names)
    if isinstance(value, np.ndarray) and value.ndim > 2:
        raise ValueError(
            f"'{name}' in {args.file} is {size_text(value.shape)}. "
            "Reshape it to a matrix with one sample in each row."
        )
    data = read_samples(str(args.file), f"'{name}'", value).values
    notes.append(f"Read {args.file}: {name}, {size_text(data.shape)}.")
    # Without a record of the table's layout, --label-column counts the matrix's own columns.
    has_layout = "label_columns" in variables or "label_names" in variables
    has_label = "label" in variables and not args.variable and name != "label"
    takes_label = has_label and (has_layout or not args.label_column)
    labels = _labels_in(variables, *data.shape) if takes_label else {}
    if has_label:
        notes.append(f"{'Kept' if labels else 'Left out'} its variable 'label'.")
    if names := names_in(variables, "column_names", data.shape[1]):
        label_names = names_in(variables, "label_names", len(labels)) or ["label"] * len(labels)
        names = with_inserted(names, dict(zip(labels, label_names, strict=True)))
    columns = with_inserted([Label(column, column) for column in data.T], labels)
    marked = [at for at, label in labels.items() if label.numbers is not None]
    return _table_of(columns, len(data), names, marked, None if labels else data)


def _table_of(
    columns: list[Label],
    rows: int,
    names: list[str] | None,
    marked: Sequence[int] = (),
    matrix: Array | None = None,
) -> InputTable:
    """Pass the `matrix` of the columns if there is one already."""
    numbers = {at: it.numbers for at, it in enumerate(columns) if it.numbers is not None}
    if matrix is None:
        is_single = all(it.dtype == np.float32 for at, it in numbers.items() if at not in marked)
        matrix = np.full((rows, len(columns)), np.nan, np.float32 if is_single else float, "F")
        for at in numbers.keys() - marked:
            matrix[:, at] = numbers[at]
    return InputTable(
        matrix,
        names,
        [at in numbers for at in range(len(columns))],
        lambda positions: [columns[at] for at in positions],
        without_numbers=set(range(len(columns))) - numbers.keys(),
        marked=marked,
    )


def _labels_in(variables: Struct, rows: int, columns: int) -> dict[int, Label]:
    values = vars(variables).get("label")
    if not isinstance(values, np.ndarray | np.generic) or values.dtype.kind not in "fiubO":
        return {}
    matrix = np.atleast_2d(values)
    if matrix.ndim > 2 or len(matrix) != rows:
        return {}
    try:
        labels = [_label_in(it) if it.dtype.kind == "O" else Label(it, it) for it in matrix.T]
    except TypeError:  # Cells of arrays or structs are no labels.
        return {}
    texts = vars(variables).get("label_text")
    if isinstance(texts, np.ndarray) and texts.shape == matrix.shape:
        labels = list(map(_respelled, labels, texts.T))
    positions = label_positions(variables, columns, columns + len(labels))
    return dict(zip(positions or range(len(labels)), labels, strict=True))


def _label_in(column: Array) -> Label:
    if column.dtype.kind in "fiu":
        holds_ids = column.dtype.kind != "f" and (abs(column) >= LEAST_ID).any()
        return Label(column, None if holds_ids else column)
    cells = as_cells(column, "label")
    return Label(cells, cells.astype(float) if set(map(type, cells)) == {float} else None)


def _respelled(label: Label, texts: Array) -> Label:
    """Take the spelling only if it still fits: the numbers may have been edited since."""
    spelled = label_of_texts(list(map(str, texts)))
    if label.numbers is None or spelled.numbers is None:
        return label
    return spelled if np.array_equal(spelled.numbers, label.numbers, equal_nan=True) else label


def _is_spelled_otherwise(label: Label) -> bool:
    if label.numbers is None or label.cells.dtype.kind != "O":
        return False
    return bool((label_texts(label) != label_texts(Label(label.numbers, None))).any())


def _only_data(variables: Struct, path: Path) -> str:
    matrices = [name for name, value in variables.items() if _is_matrix(value)]
    tables = [name for name, value in variables.items() if is_pandas(value, "DataFrame")]
    names = [name for name in matrices if name not in _COMPANIONS] or tables or matrices
    if len(names) != 1:
        raise ValueError(
            f"{path} holds {len(names)} matrices or tables of numbers. "
            f"Choose with --variable from: {quoted(matrices + tables or variables)}."
        )
    return names[0]


def _is_matrix(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "fiub"
