"""The command's table: columns of numbers to scale, and labels that pass through as written."""

import re
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import listed
from matcompat._files.tables.cells import text_of
from matcompat._files.tables.writers.block_text import cell_text
from matcompat._files.tables.writers.digits import number_lines

# What to tell the user on standard error, once the command has succeeded.
Notes: TypeAlias = list[str]
_T = TypeVar("_T")

# Excel keeps 15 digits of a number, and a double few more.
LEAST_ID = 1e15
_NUMBER_OR_GAP = re.compile(r"(?a) *(([-+]?(?!0\d)(\d+(\.\d*)?|\.\d+)([eE][-+]\d+)?|NaN) *)?")


class Label(NamedTuple):
    """A column that is not scaled: its cells, and the same as numbers where that loses nothing."""

    cells: Array
    numbers: Array | None


class InputTable(NamedTuple):
    """Every column of a file. In `matrix`, a cell that is no number is NaN."""

    matrix: Array
    names: list[str] | None
    # False for a column of words, dates or ids. An empty column may be one of numbers.
    is_numeric: list[bool]
    # These two take positions, from 0. The second tells which text in those columns became NaN.
    labels: Callable[[list[int]], list[Label]]
    lost_text: Callable[[list[int]], Notes] = lambda positions: []
    without_numbers: Container[int] = ()
    # The columns of numbers that the file itself marks as labels.
    marked: Sequence[int] = ()

    def holds_numbers(self, position: int) -> bool:
        return self.is_numeric[position] and position not in self.without_numbers

    def columns(self, positions: list[int]) -> Array:
        is_whole = positions == list(range(self.matrix.shape[1]))
        return self.matrix if is_whole else self.matrix.take(positions, axis=1)


class Samples(NamedTuple):
    """`labels` are kept by their position, and the columns of `data` fill the other positions."""

    data: Array
    labels: dict[int, Label]
    names: list[str] | None

    @property
    def width(self) -> int:
        return int(self.data.shape[1]) + len(self.labels)

    @property
    def data_positions(self) -> list[int]:
        return [position for position in range(self.width) if position not in self.labels]

    def names_at(self, positions: Sequence[int]) -> list[str]:
        return [self.names[position] for position in positions] if self.names else []


def with_inserted(items: list[_T], others: dict[int, _T]) -> list[_T]:
    """Put the others at their positions.

    >>> with_inserted(["x", "y"], {0: "id", 3: "class"})
    ['id', 'x', 'y', 'class']
    """
    rest = iter(items)
    return [others[at] if at in others else next(rest) for at in range(len(items) + len(others))]


def label_of_texts(texts: list[str]) -> Label:
    """Ids such as 007, 12E3 and 9007199254740993 are no numbers, nor are 1.1 and 1.10 together."""
    cells = np.array(texts, object)
    if not all(map(_NUMBER_OR_GAP.fullmatch, texts)):
        return Label(cells, None)
    numbers = np.array([float(text.strip() or "nan") for text in texts])
    is_filled = ~np.isnan(numbers)
    are_distinct = len(np.unique(numbers[is_filled])) == len(set(cells[is_filled].tolist()))
    return Label(cells, numbers if are_distinct and not (abs(numbers) >= LEAST_ID).any() else None)


def label_texts(label: Label) -> Array:
    """Return the cells as text, with logicals as a sheet shows them."""
    if set(map(type, label.cells)) <= {str}:
        return label.cells
    if label.cells.dtype.kind != "O":
        return np.array(number_lines(label.cells[:, None], ",", exact=True).split(), object)
    texts = [
        text_of(it) if isinstance(it, bool) else cell_text(it, exact=True) for it in label.cells
    ]
    return np.array(texts, object)


def columns_text(positions: Sequence[int], names: list[str] | None) -> str:
    """Name columns in a message.

    >>> columns_text([0], None), columns_text([0, 2], ["id", "x", ""])
    ('column 1', 'columns 1 (id), 3')
    """
    texts = [f"{at + 1} ({names[at]})" if names and names[at] else f"{at + 1}" for at in positions]
    return f"column{'s' * (len(texts) > 1)} {listed(texts)}"
