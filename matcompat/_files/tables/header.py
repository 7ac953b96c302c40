"""Where a table's data starts. Each rule has the name that the manual gives it."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import Any

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import (
    Row,
    filled_width,
    is_comment,
    is_empty,
    is_several_numbers,
    is_unit,
    kind_of,
    shown,
    text_of,
)
from matcompat._files.tables.columns import Columns
from matcompat._files.tables.options import ReadOptions

_MOST_DETAILS = 25


def first_data_row(rows: Iterator[Row], columns: Columns, options: ReadOptions) -> int | None:
    """Return the number of the first row below the titles, names and units."""
    first = None
    rows = _without_comments(_below_details(rows, columns.width), columns)
    for number, cells in rows:
        row = _TopRow(cells, columns)
        if not first and row.is_title():
            continue
        if row.is_names() or (row.is_doubtful() and _told(number, cells, options)):
            return _below_names(rows, (number, cells), columns)
        # A row such as '2024' or 'Rows,12' is data only if no names follow it.
        first = first or number
        if row.is_surely_data():
            break
    return first


def _below_names(rows: Iterator[Row], names: Row, columns: Columns) -> int | None:
    first, last, named = None, names[0], count_names(names[1], columns)
    for number, cells in rows:
        has_all_names = named >= max(columns.width, 2) and number == last + 1
        if columns.is_lone_gap(cells):
            first = first or number
        elif _TopRow(cells, columns).is_below_names(has_all_names):
            first, last, named = None, number, max(named, count_names(cells, columns))
        else:
            return first or number
    return first


def _without_comments(rows: Iterator[Row], columns: Columns) -> Iterator[Row]:
    """Leave out empty rows too. A label such as '% fat' with values beside it is no comment."""
    for number, cells in rows:
        is_label = is_comment(cells) and 0 in columns.labels and columns.count_numbers(cells)
        if (
            is_label
            or columns.is_lone_gap(cells)
            or (filled_width(cells) and not is_comment(cells))
        ):
            yield number, cells


def count_names(cells: list[Any], columns: Columns) -> int:
    """Count the different names in a row. The first cell counts even if it is empty."""
    return len({cell for cell in cells[1 : columns.width] if not is_empty(cell)} | {cells[0]})


class _TopRow:
    """A row at the top of a file, beside the columns below it."""

    def __init__(self, cells: list[Any], columns: Columns) -> None:
        self._cells = cells = cells[: filled_width(cells) or 1]
        self._columns = columns
        self._kinds = list(map(kind_of, cells))
        self._is_short = len(cells) < columns.width
        self._numbers = columns.count_numbers(cells)
        self._is_labelled = any(self._kinds[i] == "word" for i in columns.labels if i < len(cells))
        self._words = self._over_numbers("word")
        # By how many its different words outnumber its numbers.
        self._surplus = len(set(self._words.values())) - self._numbers
        # Data: whatever else it holds, a row that starts with a number or is in a series is data.
        self._is_data = (
            self._kinds[0] == "number"
            or is_several_numbers(text_of(cells[0]))
            or columns.has_serial_label(cells)
        )

    def is_title(self) -> bool:
        """Title: a short row that starts with a word, unless it is a label with values."""
        has_values = self._is_data or (self._is_labelled and not self._is_all_words())
        return self._is_short and self._kinds[0] == "word" and not has_values

    def is_names(self) -> bool:
        """Names: words over the numbers, which rows of data do not hold as they hold 'ND'."""
        if self._is_data:
            return False
        if self._numbers:
            return self._surplus > self._is_labelled
        # '400 nm' and '500 nm' may be names, but '<0.1' is a value.
        if len({cell for cell in self._over_numbers("quantity").values() if cell[0] != "<"}) > 1:
            return True
        return (bool(self._words) or self._is_all_words()) and self._is_new()

    def is_below_names(self, has_all_names: bool) -> bool:
        """Tell whether a row holds units or more names. Words that come again are data."""
        if self._is_data or self._numbers:
            return False
        if any(map(is_unit, self._words.values())):
            return True
        if not self._words:
            return self._is_dashes()
        least = 2 + self._is_labelled if has_all_names else min(2, len(self._words))
        return not self._words_repeat() and (self._lacks_label() or self._surplus >= least)

    def _is_dashes(self) -> bool:
        """Tell whether dashes stand for the units, and not for the gaps of a row of data."""
        if {text_of(cell).strip() for cell in self._cells} - {""} != {"-"}:
            return False
        gaps = self._over_numbers("missing").items()
        return bool(self._columns.labels) or not any(self._columns.repeats(*it) for it in gaps)

    def _lacks_label(self) -> bool:
        if self._columns.labels:
            return not self._is_labelled
        # Beside a label, these letters would more likely be grades than units.
        return {*self._words.values()} <= {*"AKNV"}

    def is_doubtful(self) -> bool:
        """Tell whether a row has words and numbers as 'nm,400,500' has, or is pandas' ',0,1,2'."""
        texts = [text_of(cell).strip() for cell in self._cells]
        if len(texts) > 2 and texts == ["", *map(str, range(len(texts) - 1))]:
            return True
        if self._is_data or not self._numbers or self._kinds[0] != "word" or self._words_repeat():
            return False
        return not self._is_labelled or self._surplus > 0

    def is_surely_data(self) -> bool:
        if self._is_short:
            return self._is_data and self._numbers > 1
        return self._is_data or self._numbers > 0

    def _over_numbers(self, kind: str) -> dict[int, Any]:
        found = (index for index, its_kind in enumerate(self._kinds) if its_kind == kind)
        return {index: self._cells[index] for index in found if self._columns.holds_numbers(index)}

    def _is_all_words(self) -> bool:
        return set(self._kinds) - {"empty"} == {"word"}

    def _is_new(self) -> bool:
        cells = self._words or {len(self._cells) - 1: self._cells[-1]}
        return not any(self._columns.stands_beside_numbers(*cell) for cell in cells.items())

    def _words_repeat(self) -> bool:
        return all(self._columns.repeats(*word) for word in self._words.items())


def _below_details(rows: Iterator[Row], width: int) -> Iterator[Row]:
    """Details: skip lines such as 'Samples,178' if an empty row, names and more rows follow.

    Above a wider table they are short, and need no rule. But blanks split a title such as
    'Wine data 1991' into any number of cells.
    """
    top = list(islice(rows, _MOST_DETAILS if width == 2 else 5))
    filled = [cells[: filled_width(cells)] for _, cells in top]
    count = len(list(takewhile(_is_detail, filled if width == 2 else filled[:1])))
    below = list(filter(None, filled[count:]))
    has_gap = width > 1 and len(below) > 1 and not filled[count]
    has_names = has_gap and len(below[0]) > 1 and set(map(kind_of, below[0])) == {"word"}
    return chain(top[count:] if has_names else top, rows)


def _is_detail(cells: list[Any]) -> bool:
    has_value = len(cells) > 1 and text_of(cells[-1]).lstrip()[0].isdigit()
    return (len(cells) == 1 or has_value) and set(map(kind_of, cells[:-1] or cells)) == {"word"}


def _told(number: int, cells: list[Any], options: ReadOptions) -> bool:
    """Return whether the caller said that a doubtful row is names. Refuse it if nobody said."""
    if options.has_names is not None:
        return options.has_names
    fix = f"'NumHeaderLines', {number} to skip it, or 'NumHeaderLines', {number - 1} to keep it"
    if options.wants_names:
        fix = "'ReadVariableNames', True or False"
    start = ", ".join(map(shown, cells[:3]))
    raise UnreadableError(f"Row {number} ({start}) may be a header or data. Pass {fix}.")
