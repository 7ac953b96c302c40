"""A block's values as the XML of a sheet's cells."""

import datetime
import functools
import html
import math
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
from openpyxl.utils.datetime import to_excel

from matcompat._arrays import Array
from matcompat._files.tables.writers.block import Block, Cell, Time, UnwritableError, as_cell
from matcompat._files.tables.writers.block_text import cell_text
from matcompat._files.tables.writers.digits import number_lines
from matcompat._files.tables.writers.xlsx_workbook import Workbook

# A cell's XML is kept as what follows its address, as in <c r="A1"><v>1</v></c>.
EMPTY = "/>"
NOT_AVAILABLE = ' t="e"><v>#N/A</v></c>'

_MOST_CHARACTERS = 32_767
# XML has no control characters. Excel spells them as _x001B_, so such text needs escaping too.
_ESCAPED = re.compile("[\0-\b\v-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

# The number and the kind of Excel's built-in formats, which follow the reader's locale.
_TIME_FORMATS = {
    datetime.datetime: (22, "date"),
    datetime.date: (14, "date"),
    datetime.time: (21, "date"),
    datetime.timedelta: (46, "duration"),
}


class CellWriter:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._style_for = functools.cache(workbook.style_for)
        self._kinds: dict[str, str] = {}

    def rows(self, block: Block) -> Iterator[list[str]]:
        for band in block.bands():
            for pieces in zip(*map(self._rows_of, band), strict=True):
                yield pieces[0] if len(pieces) == 1 else list(chain.from_iterable(pieces))

    def restyled(self, cell: str, old_style: str) -> str:
        """Give a cell the style of the one that it replaces, unless a number would read as a date.

        Nor must a date read as a number.
        """
        own = re.match(r' s="(\d+)"', cell)
        is_number = own or cell.startswith("><v>")
        kind = self._kinds[own[1]] if own else None
        if is_number and kind != self._workbook.time_styles.get(int(old_style)):
            return cell
        return f' s="{old_style}"{cell[own.end() if own else 0 :]}'

    def _rows_of(self, part: Array) -> list[list[str]]:
        values = part.ravel()
        if part.dtype.kind in "fiu":
            doubles = values.astype(float)
            lines = number_lines(doubles[:, None], ",", exact=True)
            cells = ("><v>" + lines.replace("\n", "</v></c>\n><v>")).split("\n")
            for index in np.flatnonzero(~(abs(doubles) < 2**53)).tolist():
                cells[index] = self._cell(as_cell(values[index], ""))
        elif part.dtype.kind == "O":
            cells = list(map(self._cell, values))
        else:
            cells = [self._cell(as_cell(value, "")) for value in values]
        width = part.shape[1]
        return [cells[start : start + width] for start in range(0, part.size, width)]

    def _cell(self, value: Cell) -> str:
        if isinstance(value, str):
            return _text_cell(value)
        if value is None or value != value:
            return EMPTY
        if isinstance(value, bool):
            return f' t="b"><v>{value:d}</v></c>'
        if isinstance(value, Time) and self._has_serial_number(value):
            number, kind = next(it for cls, it in _TIME_FORMATS.items() if isinstance(value, cls))
            style = str(self._style_for(number))
            self._kinds[style] = kind
            return f' s="{style}"><v>{to_excel(value, self._workbook.epoch)!r}</v></c>'
        text = cell_text(value, exact=True)
        # A sheet's numbers are finite doubles. As text, any other value loses nothing.
        is_double = isinstance(value, int | float) and math.isfinite(float(text))
        return f"><v>{text}</v></c>" if is_double and float(text) == value else _text_cell(text)

    def _has_serial_number(self, value: Time) -> bool:
        if getattr(value, "tzinfo", None) is not None:
            return False
        # Excel's calendar is right from March 1900, since it takes that year for a leap year.
        first_day = max(self._workbook.epoch.toordinal() + 1, datetime.date(1900, 3, 1).toordinal())
        return not isinstance(value, datetime.date) or value.toordinal() >= first_day


def _text_cell(text: str) -> str:
    """An inline string is never taken for a formula, a number or an error."""
    if len(text) > _MOST_CHARACTERS:
        raise UnwritableError(
            f"A cell holds at most {_MOST_CHARACTERS:,} characters, and the text {text[:20]!r}... "
            f"has {len(text):,}. Shorten it, or write a .csv file."
        )
    if not text:
        return EMPTY
    text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", html.escape(text, quote=False))
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f' t="inlineStr"><is><t{space}>{text}</t></is></c>'


def text_in(xml: str) -> str:
    """Return the text of a cell or a shared string."""
    runs = re.findall(r"<t\b[^>]*>([^<]*)</t>", re.sub(r"(?s)<rPh\b.*?</rPh>", "", xml))
    return unescaped("".join(runs))


def unescaped(text: str) -> str:
    return re.sub("_x([0-9A-Fa-f]{4})_", lambda found: chr(int(found[1], 16)), html.unescape(text))
