"""A table from text, as `readmatrix` reads it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row
from matcompat._files.tables.layout import (
    SAMPLE_ROWS,
    Layout,
    find_layout,
    layout_from,
    without_notes,
)
from matcompat._files.tables.notation import sign_in
from matcompat._files.tables.options import BLANKS, ReadOptions
from matcompat._files.tables.separators import (
    find_delimiter,
    refuse_gaps,
    refuse_one_split_column,
    refusing_slipped_cells,
    split_rows,
)
from matcompat._files.tables.source import blocks_of, clean_numbers, lines_of
from matcompat._files.tables.table import Table, table_of


def text_table(text: str, options: ReadOptions) -> Table:
    first_row, last_row, columns = options.area
    text = _without_comments(text, options.comments)
    if last_row is not None:
        text = text[: _start_of_row(text, last_row + 1)]
    delimiters = options.delimiters
    if announced := re.match(r'"?sep=([^\w\n])"?(?=\n)', text):
        text, delimiters = text[announced.end() :], delimiters or (announced[1],)
    if delimiters:
        text, delimiter = _with_one_delimiter(text, delimiters)
    else:
        delimiter = find_delimiter(_sample(text, first_row or 1), options.marks)
    if delimiter != ";" and ";" in text:
        # Rows copied from MATLAB code end in a semicolon.
        text = text.replace(";\n", "\n").removesuffix(";")

    layout = _layout(text, delimiter, first_row)
    lines = _sample(text, layout.first_row)
    sample = _sample_rows(lines, delimiter)
    header_lines = layout.first_row - 1
    if not delimiters:
        refuse_one_split_column(lines, delimiter, layout)

    body = text[_start_of_row(text, layout.first_row) :]
    decimal = options.decimal or _evident_decimal(body, delimiter, sample)
    matrix = None if options.missing else _clean_body(body, delimiter, decimal)
    del body

    def data_rows() -> Iterator[Row]:
        rows = split_rows(_numbered(text, layout.first_row), delimiter)
        rows = rows if last_row else without_notes(rows, layout)
        return rows if delimiters else refusing_slipped_cells(rows, delimiter, layout, sample)

    if matrix is not None and layout.header_width <= matrix.shape[1]:
        # The rows are equally long, so a few show whether they are longer than the header.
        list(islice(data_rows(), SAMPLE_ROWS))
        if columns is None:
            return Table(matrix, header_lines, {})
        if matrix[:, columns].size:
            return Table(matrix[:, columns].copy(), header_lines, {})
    if delimiter == BLANKS and not delimiters:
        refuse_gaps(_numbered(text, layout.first_row), lines, layout.usual_width)
    # Names with no values under them are columns too, but the words of a title are not.
    named = min([layout.header_width, *(len(cells) for _, cells in sample[:1])])
    return table_of(
        data_rows, options, header_lines=header_lines, header_width=named, decimal=decimal
    )


def _layout(text: str, delimiter: str, first_row: int | None) -> Layout:
    sample = _sample_rows(_sample(text, first_row or 1), delimiter)
    if first_row is not None:
        return layout_from(first_row, sample)
    return find_layout(split_rows(_numbered(text, 1), delimiter), sample)


def _evident_decimal(body: str, delimiter: str, sample: list[Row]) -> str | None:
    """Return the decimal separator if no look at every cell is needed to know it."""
    has_commas = "," in body or "\uff0c" in body
    if not has_commas or (delimiter == "," and '"' not in body and "\uff0c" not in body):
        return "."
    if "." not in body and any(sign_in(cell) == "," for _, row in sample for cell in row[:50]):
        return ","
    return None


def _clean_body(body: str, delimiter: str, decimal: str | None) -> Array | None:
    if not body.isascii() or not body.strip() or (decimal == "," and "." in body):
        return None
    if decimal == "," and delimiter != ",":
        body = body.replace(",", ".")
    if delimiter == BLANKS:
        return clean_numbers(lines_of(body), None)
    matrix = clean_numbers(lines_of(body), delimiter)
    return _with_empty_cells(body, delimiter) if matrix is None else matrix


def _with_empty_cells(body: str, delimiter: str) -> Array | None:
    def filled(block: str) -> list[str]:
        block = f"\n{block}\n"
        for left, right in [(delimiter, delimiter)] * 2 + [("\n", delimiter), (delimiter, "\n")]:
            block = block.replace(left + right, f"{left}nan{right}")
        return block.split("\n")

    matrix = clean_numbers(chain.from_iterable(map(filled, blocks_of(body))), delimiter)
    if matrix is None:
        return None
    # An empty row or a delimiter at each line's end is not data, but looks like NaN by now.
    missing = np.isnan(matrix)
    return None if missing.all(axis=1).any() or missing[:, -1].all() else matrix


def _without_comments(text: str, marks: tuple[str, ...]) -> str:
    """Blank out comments. Their line ends stay, so that rows keep their numbers."""
    if not marks:
        return text
    opening, *closing = map(re.escape, marks)
    comment = f"{opening}(?s:.*?)(?:{closing[0]}|\\Z)" if closing else f"{opening}.*"
    return re.sub(
        f'("[^"\n]*")|{comment}', lambda found: found[1] or "\n" * found[0].count("\n"), text
    )


def _with_one_delimiter(text: str, delimiters: tuple[str, ...]) -> tuple[str, str]:
    if len(delimiters) == len(delimiters[0]) == 1:
        return text, delimiters[0]
    signs = "|".join(map(re.escape, sorted(set(delimiters) - {BLANKS}, key=len, reverse=True)))
    if BLANKS in delimiters:
        text = re.sub("(?m)^ +", "", text)
        signs = f"(?: ++(?:{signs})?|{signs}) *" if signs else " +"
    return re.sub(f'("[^"]*")|{signs}', lambda found: found[1] or "\t", text), "\t"


def _line_at(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start:] if end < 0 else text[start:end]


def _start_of_row(text: str, row: int) -> int:
    return min(len(text), sum(len(line) + 1 for line in islice(lines_of(text), row - 1)))


def _numbered(text: str, first_row: int) -> Iterator[tuple[int, str]]:
    return enumerate(lines_of(text, _start_of_row(text, first_row)), first_row)


def _sample_rows(lines: list[str], delimiter: str) -> list[Row]:
    """Split lines one by one, leaving out the parts of a cell that spans lines."""
    rows: list[Row] = []
    for line in lines:
        if line.count('"') % 2 == 0:
            with suppress(UnreadableError):
                rows += split_rows([(0, line)], delimiter)
    return rows


def _sample(text: str, first_row: int) -> list[str]:
    """Return lines from all over the text, closer together at its end, or all of a short one."""
    start = _start_of_row(text, first_row)
    step = (len(text) - start) // SAMPLE_ROWS
    lines = []
    while start < len(text):
        line = _line_at(text, start)
        if line.strip():
            lines.append(line)
            start = text.find(
                "\n", start + max(len(line), min(step, (len(text) - start) // 2))
            ) + 1 or len(text)
        else:
            start += len(line) + 1
    return lines
