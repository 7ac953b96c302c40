"""Which rows of a file are its table, and which are titles, names, units and notes.

The rules have the names that the manual gives them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import (
    Row,
    filled_width,
    is_empty,
    is_number,
    is_several_numbers,
    is_unit,
    kind_of,
    shown,
    text_of,
)
from matcompat._files.tables.options import ReadOptions

_ROWS_OF_DETAILS = 25


class Columns:
    """The table's width and its columns of labels, as a sample from all over the file shows them.

    A column holds labels if it has more words than numbers, in the rows that hold a number.
    """

    def __init__(self, sample: Sequence[list[Any]]) -> None:
        self._sample = sample
        rows = [
            list(map(kind_of, cells[: filled_width(cells)]))
            for cells in sample
            if cells and not is_comment(cells[0])
        ]
        numbers: Counter[int] = Counter()
        for kinds in rows:
            numbers[len(kinds)] += kinds.count("number") + kinds.count("quantity")
        self.has_numbers = any(numbers.values())
        weights = numbers if self.has_numbers else Counter(map(len, filter(None, rows)))
        self.width = max(sorted(weights, reverse=True), key=weights.__getitem__, default=0)
        if self.has_numbers:
            rows = [kinds for kinds in rows if "number" in kinds or "quantity" in kinds]
        votes = zip(*(kinds for kinds in rows if len(kinds) == self.width), strict=True)
        self.labels: set[int] = set()
        self.quantities: set[int] = set()
        for index, column in enumerate(votes):
            plain, quantities = column.count("number"), column.count("quantity")
            if column.count("word") > plain + quantities:
                self.labels.add(index)
            elif quantities > plain:
                self.quantities.add(index)

    def holds_numbers(self, index: int) -> bool:
        return index < self.width and index not in self.labels

    def is_comment_among_data(self, cells: list[Any]) -> bool:
        return bool(cells) and is_comment(cells[0]) and self.holds_numbers(0)

    def is_value(self, index: int, cell: Any) -> bool:
        """Tell whether a cell is like the values of its column: a number, a price or a date."""
        kind = kind_of(cell)
        if index not in self.labels:
            expected = kind == "number" or (kind == "quantity" and index in self.quantities)
            return expected and index < self.width
        if not text_of(cell).lstrip()[:1].isdigit():
            return False
        return sum(_pattern(other) == _pattern(cell) for other in self._column(index)) > 1

    def repeats(self, index: int, cell: Any) -> bool:
        return self._column(index).count(cell) > 1

    def _column(self, index: int) -> list[Any]:
        return [cells[index] for cells in self._sample if index < len(cells)]


class Layout(NamedTuple):
    """`above` holds the rows above the data, and `names` is the one that heads the columns."""

    columns: Columns
    first_row: int
    above: list[Row]
    names: list[Any] | None


def find_layout(rows: Iterable[Row], columns: Columns, options: ReadOptions) -> Layout:
    """Find where the data starts. `rows` are the file's rows from its first line on."""
    seen: list[Row] = []
    rows = _recorded(rows, seen)
    if top := options.area.top:
        first_row = top
        rows = (row for row in rows if row[0] >= top and filled_width(row[1]))
        first = next(rows, None)
        if options.wants_names:
            seen = []
            if first and _is_names_row(first[1], options):
                seen, first_row = [first], _next_number(rows, first)
    else:
        find = _first_data_row if columns.has_numbers else _first_row_of_text
        first_row = find(rows, columns, options) or _next_number((), (seen or [(0, [])])[-1])
    above = [row for row in seen if row[0] < first_row]
    names = _names_among(above, columns)
    if options.has_names and names is None and len(above) < len(seen):
        # The caller knows that a row which looks like data, such as 'land,2019,2020', is names.
        first = seen[len(above)]
        following = _next_number(chain(seen[len(above) + 1 :], rows), first)
        return Layout(columns, following, [*above, first], first[1])
    return Layout(columns, first_row, above, names)


def count_notes(last_rows: Iterable[list[Any]], columns: Columns) -> int:
    """Notes: count the lines of text, and the empty rows, below the table. The last comes first."""
    count = 0
    for position, cells in enumerate(last_rows, 1):
        width = filled_width(cells)
        if width > 1 or is_missing_value(cells, columns):
            break
        if width and not _may_be_note(cells[0], columns):
            break
        # Directly under labelled rows, 'Bob,,' is a label without values.
        is_label = width and 0 in columns.labels and len(cells) > 1
        if not is_label and (not width or count == position - 1):
            count = position
    return count


def is_missing_value(cells: list[Any], columns: Columns) -> bool:
    """Tell whether a row is the one empty cell of a single column, and not an empty line."""
    return columns.width == 1 and cells == [""]


def is_comment(first: object) -> bool:
    return isinstance(first, str) and (first[:1] == "%" or first[:2] in ("#", "# ", "##"))


def _first_data_row(rows: Iterator[Row], columns: Columns, options: ReadOptions) -> int | None:
    """Return the number of the first row below the titles, names and units."""
    first = names = None
    previous = 0
    for number, cells in _below_details(rows, columns):
        if is_missing_value(cells, columns):
            first = first or number
        row = _TopRow(cells[: filled_width(cells)], columns)
        if row.is_blank_or_comment() or (not names and not first and row.is_title()):
            continue
        if row.is_header(names, follows_gap=number > previous + 1) or (
            not names and row.is_ambiguous() and _taken_as_names(number, cells, options)
        ):
            first, previous = None, number
            names = max(names or set(), _names_in(cells, columns), key=len)
            continue
        first = first or number
        # A row such as '2024' or 'NA,NA' is data only if no names follow it.
        if names or row.starts_table():
            break
    return first


def _first_row_of_text(rows: Iterator[Row], columns: Columns, options: ReadOptions) -> int | None:
    """In a table without numbers, the first full row holds the names."""
    first = next((row for row in rows if filled_width(row[1]) >= columns.width), None)
    if first is None:
        return None
    return first[0] if options.has_names is False else _next_number(rows, first)


class _TopRow:
    """A row at the top of a file, beside the columns below it."""

    def __init__(self, cells: list[Any], columns: Columns) -> None:
        self._cells = cells
        self._columns = columns
        self._kinds = list(map(kind_of, cells))
        values = [index for index, cell in enumerate(cells) if columns.is_value(index, cell)]
        self.numbers = sum(map(columns.holds_numbers, values))
        self._is_labelled = any(
            self._kinds[index] == "word" for index in columns.labels if index < len(cells)
        )
        self._words = self._of_kind("word")
        # '1,abc,def' is data, and so is '2020-01-01,ERR' above other dates.
        self._is_data = (
            len(values) > self.numbers
            or self._kinds[:1] == ["number"]
            or any(is_several_numbers(text_of(cell)) for cell in cells[:1])
        )

    def is_blank_or_comment(self) -> bool:
        is_labelled_data = 0 in self._columns.labels and self.numbers
        return not self._cells or (is_comment(self._cells[0]) and not is_labelled_data)

    def starts_table(self) -> bool:
        if len(self._cells) < self._columns.width:
            return self.numbers > 1 and self._is_data
        return self._is_data or self.numbers > 0

    def is_title(self) -> bool:
        """Titles: a row that starts with a word, and is too short or has no place for a label."""
        if self._kinds[0] != "word" or self._is_data or len(self._cells) >= self._columns.width:
            return False
        return len(self._cells) == 1 or not self._is_labelled

    def is_header(self, names: set[Any] | None, *, follows_gap: bool) -> bool:
        if self._is_data:
            return False
        if self.numbers:
            return not names and self._surplus_of_words() > self._is_labelled
        if not names:
            return self._is_names()
        return self._is_units() or self._is_more_names(names, follows_gap)

    def is_ambiguous(self) -> bool:
        """Tell whether a first row has words and numbers as 'nm,400,500' has, or is ',0,1,2'."""
        texts = [text_of(cell).strip() for cell in self._cells]
        if len(texts) > 2 and texts == ["", *map(str, range(len(texts) - 1))]:
            return True
        if self._is_data or not self.numbers or not self._words or self._kinds[0] != "word":
            return False
        if self._words_repeat():
            return False
        return not self._is_labelled or self._surplus_of_words() > 0

    def _is_names(self) -> bool:
        """Names: the first row that has words, or several quantities, over the numbers."""
        if self._words or len(set(self._of_kind("quantity").values())) > 1:
            return True
        return self._is_labelled and set(self._kinds) <= {"word", "empty"}

    def _is_units(self) -> bool:
        """Units: under the names, a row with a unit, of dashes only, or without a label."""
        cells = [text_of(cell).strip() for cell in self._cells if not is_empty(cell)]
        if set(cells) == {"-"} or any(map(is_unit, self._words.values())):
            return True
        if not self._words or self._is_labelled:
            return False
        return bool(self._columns.labels) or set(cells) <= set("AKNV-")

    def _is_more_names(self, names: set[Any], follows_gap: bool) -> bool:
        """More names: different words, where a row of 'ND' has one word or repeats further down."""
        if not self._words or self._words_repeat():
            return False
        if follows_gap or len(names) < max(self._columns.width, 2):
            # What came before may have been a title, or names for groups of columns.
            return self._surplus_of_words() >= min(2, len(self._words))
        return self._surplus_of_words() > 1 + self._is_labelled

    def _of_kind(self, kind: str) -> dict[int, Any]:
        return {
            index: cell
            for index, cell in enumerate(self._cells)
            if self._kinds[index] == kind and self._columns.holds_numbers(index)
        }

    def _surplus_of_words(self) -> int:
        return len(set(self._words.values())) - self.numbers

    def _words_repeat(self) -> bool:
        return all(self._columns.repeats(*word) for word in self._words.items())


def _below_details(rows: Iterator[Row], columns: Columns) -> Iterator[Row]:
    """Details: skip lines such as 'Samples,178', if an empty row and then names follow them."""
    top: list[Row] = []
    for row in islice(rows, _ROWS_OF_DETAILS):
        cells = row[1][: filled_width(row[1])]
        follows_gap = top and not filled_width(top[-1][1])
        if follows_gap and len(cells) > 1 and all(kind_of(cell) == "word" for cell in cells):
            has_details = any(is_number(cell) for _, detail in top for cell in detail)
            if has_details and not any(map(columns.repeats, range(len(cells)), cells)):
                top.clear()
        top.append(row)
        if len(cells) > 2 or (cells and kind_of(cells[0]) != "word"):
            break
    return chain(top, rows)


def _taken_as_names(number: int, cells: list[Any], options: ReadOptions) -> bool:
    if options.has_names is not None:
        return options.has_names
    fix = f"'NumHeaderLines', {number} to skip it, or 'NumHeaderLines', {number - 1} to keep it"
    if options.wants_names:
        fix = "'ReadVariableNames', True or False"
    start = ", ".join(map(shown, cells[:3]))
    raise UnreadableError(f"Row {number} ({start}) may be a header or data. Pass {fix}.")


def _is_names_row(cells: list[Any], options: ReadOptions) -> bool:
    if options.has_names is not None:
        return options.has_names
    kinds = set(map(kind_of, cells))
    return "word" in kinds and "number" not in kinds


def _names_in(cells: list[Any], columns: Columns) -> set[Any]:
    """Return the different names in a row. An empty first cell counts: it heads the labels."""
    return {cell for cell in cells[1 : columns.width] if not is_empty(cell)} | {cells[0]}


def _names_among(above: list[Row], columns: Columns) -> list[Any] | None:
    """Choose the row that names most columns: of equal ones, the first below the last empty row."""
    ranked = []
    gaps = 0
    for number, cells in above:
        width = filled_width(cells)
        gaps += not width
        is_text = not any(map(is_number, cells))
        if width and is_comment(cells[0]) and width != columns.width:
            continue
        if width >= min(2, columns.width or 1) and (is_text or width >= columns.width):
            # Over a single column a title looks like a name, and stands above it.
            order = number if columns.width == 1 and not is_unit(cells[0]) else -number
            named = len(_names_in(cells, columns))
            rank = (not is_comment(cells[0]), named, is_text, width == columns.width, gaps, order)
            ranked.append((rank, cells))
    return max(ranked)[1] if ranked else None


def _may_be_note(cell: Any, columns: Columns) -> bool:
    if columns.width == 1 or not columns.has_numbers:
        return text_of(cell).startswith("```")
    return kind_of(cell) == "word" and not columns.is_value(0, cell)


def _pattern(cell: Any) -> str:
    """Reduce '31 Jan 2024' to '0 a 0'."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text_of(cell).strip()))


def _recorded(rows: Iterable[Row], seen: list[Row]) -> Iterator[Row]:
    for row in rows:
        seen.append(row)
        yield row


def _next_number(rows: Iterable[Row], row: Row) -> int:
    """Return the number of the next row. A quoted cell can make a row span several lines."""
    return next((number for number, _ in rows), row[0] + 1 + "".join(map(str, row[1])).count("\n"))
