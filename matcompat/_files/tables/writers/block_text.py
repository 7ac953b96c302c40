"""A block as lines of delimited text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array
from matcompat._files.tables.cells import text_of
from matcompat._files.tables.writers.block import Block, Cell
from matcompat._files.tables.writers.digits import number_lines, number_text


class TextStyle(NamedTuple):
    """`exact` asks for the digits that read back to the same double, in place of MATLAB's 15."""

    delimiter: str = ","
    quoting: str = "minimal"
    exact: bool = False


def text_chunks(block: Block, style: TextStyle) -> Iterator[str]:
    """Yield whole lines, a few at a time.

    >>> parts = [np.array([["a,b"]], object), np.array([[1 / 3, np.nan]])]
    >>> "".join(text_chunks(Block(parts, ["id", "x", "y"]), TextStyle()))
    'id,x,y\\n"a,b",0.333333333333333,NaN\\n'
    """
    # Without quotes, an empty text would leave a blank line or a longer run of blanks.
    quotes_empty = block.width == 1 or style.delimiter == " "
    for band in block.bands():
        if len(band) == 1 and band[0].dtype.kind in NUMERIC_KINDS:
            yield number_lines(band[0], style.delimiter, exact=style.exact)
            continue
        pieces = [piece for part in band for piece in _pieces(part, style, quotes_empty)]
        yield "\n".join(map(style.delimiter.join, zip(*pieces, strict=True))) + "\n"


def cell_text(cell: Cell, *, exact: bool) -> str:
    """Write one cell: a time as in ISO 8601, and a logical as 1 or 0."""
    if isinstance(cell, int | float | complex):
        return number_text(cell, exact=exact)
    return "" if cell is None else text_of(cell)


def _pieces(part: Array, style: TextStyle, quotes_empty: bool) -> list[list[str]]:
    """Return the texts of each column, or of all columns at once if they are numbers."""
    if part.dtype.kind in NUMERIC_KINDS:
        return [number_lines(part, style.delimiter, exact=style.exact).split("\n")[:-1]]
    return [_column_texts(column, style, quotes_empty) for column in part.T]


def _column_texts(column: Array, style: TextStyle, quotes_empty: bool) -> list[str]:
    if column.dtype.kind == "M":
        texts = [
            text if text == "NaT" else text.replace("T", " ")
            for text in np.datetime_as_string(column).tolist()
        ]
    else:
        texts = [
            cell if type(cell) is str else cell_text(cell, exact=style.exact)
            for cell in column.tolist()
        ]

    def needs_quotes(text: str) -> bool:
        return style.delimiter in text or '"' in text or "\n" in text or "\r" in text

    if style.quoting == "none":
        return texts
    if style.quoting == "minimal" and not (quotes_empty or needs_quotes("".join(texts))):
        return texts
    return [
        '"' + text.replace('"', '""') + '"'
        if needs_quotes(text)
        or (quotes_empty and not text)
        or (style.quoting == "all" and isinstance(cell, str))
        else text
        for cell, text in zip(column, texts, strict=True)
    ]
