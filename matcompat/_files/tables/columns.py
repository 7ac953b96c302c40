"""What the columns of a table hold, as a sample of rows from all over the file shows it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from matcompat._files.tables.cells import filled_width, is_comment, kind_of, text_of


class Columns:
    """The table is as wide as the rows that hold most of its numbers.

    In those rows, a column of labels has more words than numbers. Any other holds numbers.
    """

    def __init__(self, sample: Sequence[list[Any]]) -> None:
        self._sample = sample
        filled = (cells[: filled_width(cells)] for cells in sample)
        rows = [list(map(kind_of, cells)) for cells in filled if cells and not is_comment(cells)]
        with_numbers = [kinds for kinds in rows if "number" in kinds or "quantity" in kinds]
        self.has_numbers = bool(with_numbers)
        rows = with_numbers or rows
        weights: Counter[int] = Counter()
        for kinds in rows:
            weights[len(kinds)] += kinds.count("number") + kinds.count("quantity") or 1
        self.width = max(reversed(weights), key=weights.__getitem__, default=0)
        self.labels: set[int] = set()
        self._quantities: set[int] = set()
        usual = (kinds for kinds in rows if len(kinds) == self.width)
        for index, column in enumerate(zip(*usual, strict=True)):
            numbers, quantities = column.count("number"), column.count("quantity")
            if column.count("word") > numbers + quantities:
                self.labels.add(index)
            elif quantities > numbers:
                self._quantities.add(index)

    def holds_numbers(self, index: int) -> bool:
        return index < self.width and index not in self.labels

    def is_number_in(self, index: int, cell: Any) -> bool:
        """Tell whether a cell is a number among numbers, or a quantity among quantities."""
        kinds = ("number", "quantity") if index in self._quantities else ("number",)
        return self.holds_numbers(index) and kind_of(cell) in kinds

    def is_date_in(self, index: int, cell: Any) -> bool:
        """Tell whether a label starts with a digit, and is written as others in its column are."""
        if index not in self.labels or not text_of(cell).lstrip()[:1].isdigit():
            return False
        return list(map(_pattern, self._column(index))).count(_pattern(cell)) > 1

    def repeats(self, index: int, cell: Any) -> bool:
        return self._column(index).count(cell) > 1

    def stands_beside_numbers(self, index: int, cell: Any) -> bool:
        rows = (cells for cells in self._sample if cells[index : index + 1] == [cell])
        return any(any(map(self.is_number_in, range(len(row)), row)) for row in rows)

    def is_comment_among_data(self, cells: list[Any]) -> bool:
        return is_comment(cells) and self.holds_numbers(0)

    def is_lone_gap(self, cells: list[Any]) -> bool:
        """Tell whether a row is the empty cell of a single column, and not an empty line."""
        return self.width == 1 and cells == [""]

    def _column(self, index: int) -> list[Any]:
        return [cells[index] for cells in self._sample if index < len(cells)]


def _pattern(cell: Any) -> str:
    """Reduce '31 Jan 2024' to '0 a 0'."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text_of(cell).strip()))
