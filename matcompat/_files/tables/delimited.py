"""The table in a text file."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.tables.bulk import BlockParser, parsed
from matcompat._files.tables.cells import UNDECODED, Row, filled_width, is_comment, is_number
from matcompat._files.tables.columns import Columns
from matcompat._files.tables.layout import Layout, count_notes, find_layout
from matcompat._files.tables.lines import blocks_of, lines_of, sample_of, start_of_row
from matcompat._files.tables.notation import find_decimal
from matcompat._files.tables.options import BLANKS, ReadOptions
from matcompat._files.tables.separators import (
    find_delimiter,
    split_each,
    split_rows,
    with_one_delimiter,
)
from matcompat._files.tables.slips import UnevenRows, refuse_gaps, refuse_split_column
from matcompat._files.tables.source import Source
from matcompat._files.tables.table import Table


class TextTable(Table):
    """`text[start:stop]` is the data, and `separator` the one character that splits it."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.encoding = options.encoding
        written = source.text(options.encoding)
        self.text, self.separator, self.delimiter, lines = separated(written, options)
        rows = split_rows(lines_of(self.text), 1, self.separator)
        layout = find_layout(rows, split_each(lines, self.separator), options)
        columns = layout.columns
        self.header_text = written[: start_of_row(written, layout.first_row)]
        self.start = start_of_row(self.text, layout.first_row)
        self.stop = len(self.text) if options.area.bottom else self._start_of_notes(columns)

        self.has_undecoded = UNDECODED in written
        is_whole = self.text is written and not self.text[self.stop :].strip("\n")
        self.is_as_written = is_whole and self.encoding == "utf-8" and not self.has_undecoded

        self._lines = sample_of(self.text, self.start, self.stop)
        sample = split_each(self._lines, self.separator)
        self.sample = [cells for cells in sample if not columns.is_comment_among_data(cells)]
        layout = layout._replace(names=self._aligned_names(layout))
        self._uneven = None if options.delimiters else self._check_slips(layout)
        # Names with no values under them are columns too, but the words of a title are not.
        named = min([filled_width(layout.names or ()), *map(len, self.sample[:1])])
        super().__init__(source, options, layout, named)

    @cached_property
    def decimal(self) -> str:
        """Decide from the sample where that is safe, and else from every cell."""
        if self.options.decimal:
            return self.options.decimal
        if self.separator == "," and '"' not in self.text:
            return "."
        evidence = (self.layout.columns, self.options, self.separator)
        with suppress(UnreadableError):
            decimal = find_decimal(enumerate(self.sample[:: len(self.sample) // 5 + 1]), *evidence)
            decimal = decimal or find_decimal(enumerate(self.sample), *evidence)
            if decimal or not self._may_have_commas_in_numbers():
                return decimal or "."
        rows = split_rows(lines_of(self.text, self.start, self.stop), *self._from_first_row)
        return find_decimal(rows, *evidence) or "."

    @property
    def is_regular(self) -> bool:
        """Tell whether the sample gives no reason to look at every row."""
        has_doubts = self._uneven and any(map(self._uneven.cause_of_doubt, self.sample))
        return self.layout.columns.width > 0 and self.separator.isascii() and not has_doubts

    @property
    def has_blank_before_quote(self) -> bool:
        return '"' in self.text and ' "' in self.text

    def rows(self) -> Iterator[Row]:
        lines = lines_of(self.text, self.start, self.stop)
        return self._data_among(split_rows(lines, *self._from_first_row))

    def cells(self, columns: Sequence[int]) -> list[list[Any]]:
        is_simple = self.is_regular and self.separator != BLANKS and not self.has_blank_before_quote
        if columns and self.sample and is_simple:
            blocks = blocks_of(self.text, self.start, self.stop)
            positions = [self.options.area.columns.start + column for column in columns]
            lines = chain.from_iterable(map(io.StringIO, blocks))
            found = parsed(lines, self.separator, usecols=positions, dtype=object, quotechar='"')
            # NumPy keeps the comments and the rows of empty cells, if there are any.
            if found is not None and len(found) == len(self.matrix):
                return list(found.T.tolist())
        return super().cells(columns)

    @property
    def _from_first_row(self) -> tuple[int, str]:
        return self.layout.first_row, self.separator

    def _parts(self) -> Iterator[Array]:
        columns = self.layout.columns
        parser = None
        if self.is_regular:
            parser = BlockParser(self.sample, columns, self.separator, self.decimal, self.converter)
        position, counted, first_row = self.start, self.start, self.layout.first_row
        for block in blocks_of(self.text, self.start, self.stop):
            matrix = parser.matrix(block) if parser else None
            if matrix is not None:
                yield matrix[:, self.options.area.columns]
            else:
                first_row += self.text.count("\n", counted, position)
                counted = position
                yield self._cell_by_cell(block.split("\n"), first_row)
            position += len(block) + 1

    def _cell_by_cell(self, lines: list[str], first_row: int) -> Array:
        columns = self.layout.columns
        rows = split_rows(lines, first_row, self.separator)
        if self._uneven:
            data = (row for row in rows if not columns.is_comment_among_data(row[1]))
            rows = self._uneven.refusing(data)
            if self.separator == BLANKS:
                refuse_gaps(lines, first_row, self._lines, columns.width)
        return self.converter.matrix(list(self._data_among(rows)))

    def _check_slips(self, layout: Layout) -> UnevenRows:
        above = [cells for _, cells in layout.above if cells and not is_comment(cells)]
        names = filled_width(above[-1]) if above else None
        refuse_split_column(self._lines, self.separator, names)
        return UnevenRows(self.sample, self.separator, len(layout.names or ()))

    def _aligned_names(self, layout: Layout) -> list[str] | None:
        names, columns = layout.names, layout.columns
        is_one_sentence = self.separator == BLANKS or columns.width == 1
        if names is None or (is_one_sentence and is_comment(names)):
            return None
        if len(names) == columns.width:
            return names
        has_row_names = 0 in columns.labels or self.text.startswith('"', self.start)
        is_one_short = len(names) == columns.width - 1
        if (
            has_row_names
            and is_one_short
            and all(len(cells) == len(names) + 1 for cells in self.sample)
        ):
            # R writes no heading over the names of rows.
            return ["", *names]
        # Between blanks, a heading of two words would move the others.
        return None if self.separator == BLANKS else names

    def _may_have_commas_in_numbers(self) -> bool:
        if self.text.find('"' if self.separator == "," else ",", self.start, self.stop) < 0:
            return False
        pattern = r'"[^\w,"]*\d[\d. ]*,\d' if self.separator == "," else r",(?<=\d,)\d"
        return re.compile(pattern).search(self.text, self.start, self.stop) is not None

    def _start_of_notes(self, columns: Columns) -> int:
        starts = [len(self.text)]

        def last_rows() -> Iterator[list[str]]:
            while (end := starts[-1]) > self.start:
                starts.append(self.text.rfind("\n", self.start, end - 1) + 1 or self.start)
                line = self.text[starts[-1] : end].rstrip("\n")
                if line.count('"') % 2:
                    return
                for cells in split_each([line], self.separator):
                    # Blanks split a sentence too. It does not fit the table, or stands apart.
                    is_odd = len(cells) != columns.width and columns.holds_numbers(0)
                    is_apart = self.text.endswith("\n\n", 0, starts[-1])
                    is_sentence = is_odd or (is_apart and not any(map(is_number, cells)))
                    yield cells[:1] if is_sentence and self.separator == BLANKS else cells

        return starts[count_notes(last_rows(), columns)]


def separated(text: str, options: ReadOptions) -> tuple[str, str, str, list[str]]:
    """Return the text to split, the character to split it at, the file's delimiter and a sample."""
    text = _without_comments(text, options.comments)
    if options.area.bottom:
        text = text[: start_of_row(text, options.area.bottom + 1)]
    delimiters = options.delimiters
    if announced := re.match(r'"?sep=([^\w\n])"?(?=\n)', text):
        text, delimiters = text[announced.end() :], delimiters or (announced[1],)
    top = options.area.top or 1
    lines = sample_of(text, start_of_row(text, top), len(text))
    delimiters = delimiters or (find_delimiter(lines, options.marks),)
    changed, separator = with_one_delimiter(text, delimiters, options.repeated_delimiters)
    if ";" not in delimiters and any(re.match(r"\d;", line[-2:]) for line in lines):
        # Rows copied from MATLAB code end in a semicolon.
        changed = changed.replace(";\n", "\n").removesuffix(";")
    if changed is not text:
        lines = sample_of(changed, start_of_row(changed, top), len(changed))
    return changed, separator, delimiters[0], lines


def _without_comments(text: str, marks: tuple[str, ...]) -> str:
    """Blank out comments. Their line ends stay, so that rows keep their numbers."""
    if not marks:
        return text
    opening, *closing = map(re.escape, marks)
    comment = f"{opening}(?s:.*?)(?:{closing[0]}|\\Z)" if closing else f"{opening}.*"
    return re.sub(
        f'("[^"\n]*")|{comment}', lambda found: found[1] or "\n" * found[0].count("\n"), text
    )
