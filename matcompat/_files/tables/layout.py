"""Which rows of a file are its table, and which are titles, headers and notes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import (
    Row,
    filled_width,
    is_dressed_number,
    is_empty,
    is_missing_marker,
    is_number,
    is_quantity,
    is_several_numbers,
    is_word,
)
from matcompat._files.tables.source import shown

SAMPLE_ROWS = 40

_COLUMNS_LOOKED_AT = 200
_ROWS_OF_EXPORT_DETAILS = 20


class Layout(NamedTuple):
    first_row: int
    usual_width: int
    header_width: int
    starts_with_numbers: bool


def find_layout(rows: Iterable[Row], sample: Iterable[Row]) -> Layout:
    """Find the first row of data, judging `rows` by a sample from all over the file."""
    width, numeric = _usual_shape(sample)
    rows = iter(rows)
    kept: list[Row] = []
    header_width = 0
    has_names = False
    for number, cells in rows:
        filled = filled_width(cells)
        if not filled:
            continue
        role = _role(cells[: min(filled, _COLUMNS_LOOKED_AT)], filled < width, numeric, has_names)
        if role == "comment":
            continue
        if role == "unclear":
            raise _header_or_data(number, cells)
        if role == "names" or (role == "title" and not kept):
            kept, header_width = [], filled
            has_names |= role == "names" and filled >= width
            continue
        kept.append((number, cells))
        if role != "data":
            continue
        if has_names or is_number(cells[0]):
            break
        if _counts_columns(cells):
            raise _header_or_data(number, cells)
        # Lines such as "Samples,178" look like labelled data until a header follows them.
        header = _header_after_gap(rows, numeric)
        if header is None:
            break
        kept, header_width, has_names = [], filled_width(header), True
    if not kept:
        raise UnreadableError("It holds no numbers.")
    return Layout(kept[0][0], width, header_width, 0 in numeric)


def layout_from(first_row: int, sample: Iterable[Row]) -> Layout:
    """Describe a table whose first row the caller has named."""
    width, numeric = _usual_shape(sample)
    return Layout(first_row, width, 0, 0 in numeric)


def without_notes(rows: Iterable[Row], layout: Layout) -> Iterator[Row]:
    """Leave out comment lines, and lines of text below the table."""
    held: list[Row] = []
    for row in rows:
        cells = row[1]
        if cells and layout.starts_with_numbers and _is_comment(cells[0]):
            continue
        width = filled_width(cells)
        if width == 0 or (width == 1 and _may_be_footer(cells, layout, bool(held))):
            held.append(row)
            continue
        if held:
            yield from held
            held.clear()
        yield row


def _is_comment(first: object) -> bool:
    return isinstance(first, str) and (first[:1] == "%" or first[:2] in ("#", "# ", "##"))


def _may_be_footer(cells: list[Any], layout: Layout, after_gap: bool) -> bool:
    if layout.usual_width == 1:
        return str(cells[0]).startswith("```")
    # Otherwise it is a row with a label and no values.
    stands_apart = layout.starts_with_numbers or len(cells) == 1 or after_gap
    return stands_apart and is_word(cells[0]) and not is_dressed_number(cells[0])


def _usual_shape(sample: Iterable[Row]) -> tuple[int, set[int]]:
    """Return the width of the rows that hold most numbers, and their numeric columns."""
    numbers_by_width: Counter[int] = Counter()
    votes: dict[int, list[list[int]]] = {}
    for _, cells in sample:
        vote = [1 if is_quantity(cell) else -is_word(cell) for cell in cells[:_COLUMNS_LOOKED_AT]]
        if 1 in vote and not _is_comment(cells[0]):
            width = filled_width(cells)
            numbers_by_width[width] += vote.count(1)
            votes.setdefault(width, []).append(vote[:width])
    if not votes:
        return 1, set(range(_COLUMNS_LOOKED_AT))
    width = max(reversed(numbers_by_width), key=numbers_by_width.__getitem__)
    columns = zip(*votes[width], strict=True)
    return width, {index for index, column in enumerate(columns) if sum(column) >= 0}


def _role(cells: list[Any], is_short: bool, numeric: set[int], has_names: bool) -> str:
    """Say what a row at the top of a file is.

    'names' ends a header, and 'data' starts the table. A 'title' is skipped unless data came
    before it. A 'partial' row is data unless names follow it. 'unclear' could be names or data,
    and a 'comment' says nothing about the table.
    """
    values = [cell for index, cell in enumerate(cells) if index in numeric and not is_empty(cell)]
    numbers = sum(map(is_number, values))
    words = [cell for cell in values if is_word(cell)]
    if _is_comment(cells[0]) and (0 in numeric or not numbers):
        return "comment"
    if cells == ["NaN"]:
        return "partial"
    if is_several_numbers(str(cells[0])):
        return "data"
    if is_short and len(cells) == 1 and not has_names:
        return "title" if is_word(cells[0]) else "partial"
    if is_number(cells[0]) or (words and all(map(is_dressed_number, words))):
        return "data"
    if not numbers and any(map(is_number, cells)) and (has_names or not words):
        return "partial"
    if not numbers:
        # A row of dashes under the names gives no units.
        if words or (has_names and all(cell == "-" for cell in cells)):
            return "names"
        return "partial" if has_names or any(map(is_missing_marker, values)) else "title"
    if has_names or not is_word(cells[0]) or not words:
        return "partial" if is_short and not has_names and is_word(cells[0]) else "data"
    if is_short or len(words) > numbers:
        return "title"
    return "unclear" if 0 in numeric else "data"


def _counts_columns(cells: list[Any]) -> bool:
    """Tell whether a row reads ',0,1,2' or 'country,2019,2020'."""
    names = [str(cell).strip().removesuffix(".0") for cell in cells[: filled_width(cells)]]
    counts = [int(name) for name in names if name.isdecimal() and len(name) <= 4]
    if len(counts) < 2 or len(counts) < sum(map(is_number, names)):
        return False
    if all(1800 <= year < later <= 2200 for year, later in pairwise(counts)):
        return True
    return not names[0] and counts == list(range(len(names) - 1))


def _header_after_gap(rows: Iterator[Row], numeric: set[int]) -> list[Any] | None:
    after_gap = False
    for _, cells in islice(rows, _ROWS_OF_EXPORT_DETAILS):
        if not filled_width(cells):
            after_gap = True
        elif after_gap:
            is_header = all(index < len(cells) and is_word(cells[index]) for index in numeric)
            return cells if is_header else None
    return None


def _header_or_data(number: int, cells: list[Any]) -> UnreadableError:
    start = ", ".join(shown(str(cell)) for cell in cells[:3])
    return UnreadableError(
        f"Row {number} ({start}) may be a header or data. Pass 'NumHeaderLines', {number} to "
        f"skip it, or 'NumHeaderLines', {number - 1} to keep it."
    )
