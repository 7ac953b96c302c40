"""What the columns of a table hold, as a sample of rows from all over the file shows it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from matcompat._files.tables.cells import Kind, filled_width, is_comment, kind_of, text_of

_LIST = re.compile(r"\d+(?:, ?\d+){2,}")


class Columns:
    """The table is as wide as the rows that hold most of its numbers.

    In those rows, a column of labels has more words than numbers. Any other holds numbers.
    """

    def __init__(self, sample: Sequence[list[Any]]) -> None:
        self._sample = sample
        filled = (cells[: filled_width(cells)] for cells in filterfalse(is_comment, sample))
        rows = [list(map(kind_of, cells)) for cells in filter(None, filled)]
        with_numbers = list(filter(_count_numbers, rows))
        self.has_numbers = bool(with_numbers)
        self._kinds = list(zip(*_of_usual_width(with_numbers or rows), strict=True))
        self.width = len(self._kinds)
        self.lists = set(filter(self._holds_lists, range(self.width)))
        self.labels = self.lists | {
            index
            for index, kinds in enumerate(self._kinds)
            if kinds.count("word") > _count_numbers(kinds)
        }

    def _holds_lists(self, index: int) -> bool:
        """Beside '4,17,23' and '5,8,9', neither '4' nor '4,170' is a number."""
        has_text = "word" in self._kinds[index] or "quantity" in self._kinds[index]
        return has_text and sum(map(_is_list, self._column(index))) > 1

    def holds_numbers(self, index: int) -> bool:
        return index < self.width and index not in self.labels

    def is_number_in(self, index: int, cell: Any) -> bool:
        """Tell whether a cell is a number among numbers, or a quantity among quantities."""
        if not self.holds_numbers(index):
            return False
        kind, count = kind_of(cell), self._kinds[index].count
        return kind == "number" or (kind == "quantity" and count(kind) > count("number"))

    def has_serial_label(self, cells: list[Any]) -> bool:
        """Tell whether a row has a date, or a label such as 'Run 1', as other rows have.

        The names x1, x2 and x3 are a series that runs across the row instead.
        """
        for index in self.labels:
            pattern = _pattern(cells[index]) if index < len(cells) else ""
            if "0" in pattern and list(map(_pattern, self._column(index))).count(pattern) > 1:
                across = (cell for at, cell in enumerate(cells) if self.holds_numbers(at))
                return pattern not in map(_pattern, across)
        return False

    def repeats(self, index: int, cell: Any) -> bool:
        return self._column(index).count(cell) > 1

    def stands_beside_numbers(self, index: int, cell: Any) -> bool:
        rows = (row for row in self._sample if index < len(row) and row[index] == cell)
        return self.repeats(index, cell) and any(map(self.count_numbers, rows))

    def count_numbers(self, cells: list[Any]) -> int:
        return sum(map(self.is_number_in, range(len(cells)), cells))

    def is_comment_among_data(self, cells: list[Any]) -> bool:
        return is_comment(cells) and self.holds_numbers(0)

    def is_lone_gap(self, cells: list[Any]) -> bool:
        """Tell whether a row is the empty cell of a single column, and not an empty line."""
        return self.width == 1 and cells == [""]

    def _column(self, index: int) -> list[Any]:
        return [cells[index] for cells in self._sample if index < len(cells)]


def _of_usual_width(rows: list[list[Kind]]) -> list[list[Kind]]:
    weights: Counter[int] = Counter()
    for kinds in rows:
        weights[len(kinds)] += _count_numbers(kinds) or 1
    width = max(reversed(weights), key=weights.__getitem__, default=0)
    return [kinds for kinds in rows if len(kinds) == width]


def _count_numbers(kinds: Sequence[str]) -> int:
    return kinds.count("number") + kinds.count("quantity")


def _is_list(cell: Any) -> bool:
    return bool(_LIST.fullmatch(str(cell))) and kind_of(cell) != "number"


def _pattern(cell: Any) -> str:
    """Reduce 'Run 12' to 'Run 0'. The words of a date vary too: 'Jan 2024' becomes 'a 0'."""
    text = text_of(cell).strip()
    if re.search(r"^\d|\W\d{4}$", text):
        text = re.sub(r"[^\W\d]+", "a", text)
    return re.sub(r"\d+", "0", text)
