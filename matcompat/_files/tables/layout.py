"""Which rows of a file are its table, and which of the rows above it names the columns."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from matcompat._files.tables.cells import (
    Row,
    filled_width,
    is_comment,
    is_number,
    is_unit,
    kind_of,
    text_of,
    tidy,
)
from matcompat._files.tables.columns import Columns
from matcompat._files.tables.header import count_names, first_data_row
from matcompat._files.tables.options import ReadOptions


class Layout(NamedTuple):
    """`above` holds the rows above the data, and `names` is the one that heads the columns."""

    columns: Columns
    first_row: int
    above: list[Row]
    names: list[Any] | None


def find_layout(rows: Iterable[Row], sample: list[list[Any]], options: ReadOptions) -> Layout:
    """`rows` are the file's rows from its first line on, and `sample` some from all over it."""
    columns = Columns([_with_missing_marked(cells, options) for cells in sample])
    seen: list[Row] = []
    first_row = _first_row(_recorded(rows, seen, options), columns, options)
    first_row = first_row or _number_below(seen[-1] if seen else (0, []), options)
    above = [row for row in seen if row[0] < first_row]
    # Detection skips the names. A table of text, and a range of readtable's, start with them.
    starts_with_names = options.wants_names if options.area.top else not columns.has_numbers
    names = None if starts_with_names else _names_among(above, columns)
    first = next(filter(lambda row: filled_width(row[1]), seen[len(above) :]), None)
    if first and names is None and _takes_as_names(first[1], starts_with_names, options):
        return Layout(columns, _number_below(first, options), [*above, first], first[1])
    return Layout(columns, first_row, above, names)


def count_notes(last_rows: Iterable[list[Any]], columns: Columns) -> int:
    """Notes: count the lines of text, and the empty rows, below the table. The last comes first."""
    count = 0
    for position, cells in enumerate(last_rows, 1):
        width = filled_width(cells)
        if width > 1 or columns.is_lone_gap(cells) or (width and not _is_note(cells[0], columns)):
            break
        # 'Bob,,' is a label without values, unless an empty row sets it apart.
        is_label = 0 in columns.labels and len(cells) > 1
        if not width or (count == position - 1 and not is_label):
            count = position
    return count


def _first_row(rows: Iterator[Row], columns: Columns, options: ReadOptions) -> int | None:
    """Find the table's first row, and take rows up to the first one in it that holds something."""
    if top := options.area.top:
        next((number for number, cells in rows if number >= top and filled_width(cells)), None)
        return top
    if columns.has_numbers:
        return first_data_row(rows, columns, options)
    return next((number for number, cells in rows if filled_width(cells) >= columns.width), None)


def _takes_as_names(cells: list[Any], is_expected: bool, options: ReadOptions) -> bool:
    if options.has_names is None:
        return is_expected and _is_all_text(cells)
    return options.has_names


def _is_note(cell: Any, columns: Columns) -> bool:
    if columns.width == 1 or not columns.has_numbers:
        return text_of(cell).startswith("```")
    is_data = columns.has_serial_label([cell]) or columns.repeats(0, cell)
    return kind_of(cell) == "word" and not is_data


def _names_among(above: list[Row], columns: Columns) -> list[Any] | None:
    """Choose the row that names most columns: of equal ones, the first below the last empty row."""
    ranked = []
    gaps = 0
    for number, cells in above:
        width = filled_width(cells)
        gaps += not width
        fits = width == columns.width
        is_text = _is_all_text(cells) and not is_comment(cells)
        if width and (fits or (width > 1 and is_text)):
            # Over a single column a title looks like a name, and stands above it.
            order = number if columns.width == 1 and not is_unit(cells[0]) else -number
            ranked.append(((count_names(cells, columns), is_text, fits, gaps, order), cells))
    return max(ranked)[1] if ranked else None


def _is_all_text(cells: list[Any]) -> bool:
    return not any(map(is_number, cells))


def _with_missing_marked(cells: list[Any], options: ReadOptions) -> list[Any]:
    """Show the rules a word that 'TreatAsMissing' names as they know a missing value."""
    words = [text for text in options.missing if not is_number(text)]
    return ["NA" if tidy(text_of(cell)) in words else cell for cell in cells] if words else cells


def _recorded(rows: Iterable[Row], seen: list[Row], options: ReadOptions) -> Iterator[Row]:
    for number, cells in rows:
        seen.append((number, cells))
        yield number, _with_missing_marked(cells, options)


def _number_below(row: Row, options: ReadOptions) -> int:
    """In a text file, a quoted cell can make a row span several lines."""
    return row[0] + 1 + (0 if options.is_spreadsheet else "".join(row[1]).count("\n"))
