"""Ways to go through a text's lines: all of them, in blocks, or a sample."""

from collections.abc import Iterator
from itertools import chain

_BLOCK_CHARACTERS = 1 << 17
_LONGEST_CELL = 1 << 17
_TOP_LINES = 8
_SPREAD_LINES = 16


def blocks_of(text: str, start: int = 0, stop: int | None = None) -> Iterator[str]:
    """Cut text into runs of whole records, each without its last newline."""
    stop = len(text) if stop is None else stop
    while start < stop:
        end = _end_of_record(text, start, start + _BLOCK_CHARACTERS, stop)
        yield text[start:end]
        start = end + 1


def lines_of(text: str, start: int = 0, stop: int | None = None) -> Iterator[str]:
    """Iterate over lines without holding them all at once."""
    return chain.from_iterable(block.split("\n") for block in blocks_of(text, start, stop))


def start_of_row(text: str, row: int) -> int:
    start = 0
    for _ in range(row - 1):
        start = text.find("\n", start) + 1
        if not start:
            return len(text)
    return start


def sample_of(text: str, start: int, stop: int) -> list[str]:
    """Return the first records and some from all over the text, closer together at its end."""
    records: list[str] = []
    spread = _SPREAD_LINES
    while start < stop:
        end = _end_of_record(text, start, start, stop)
        record, start = text[start:end], end + 1
        if not record.strip():
            continue
        records.append(record)
        skipped = (stop - start) // spread
        if len(records) >= _TOP_LINES and skipped > 2 * len(record):
            spread = max(2, spread - 1)
            landing = _end_of_record(text, start, end + skipped, stop) + 1
            start = landing if landing < stop else start
    return records


def _end_of_record(text: str, start: int, least: int, stop: int) -> int:
    """Find the first line end from `least` on that is outside quotes. A record is one row's lines.

    A quote that nothing closes, as in 5" pipe, is passed over.
    """
    first = end = _end_of_line(text, least, stop)
    quotes = text.count('"', start, end) if text.find('"', start, end) >= 0 else 0
    while quotes % 2:
        quote = text.find('"', end, min(stop, first + _LONGEST_CELL))
        if quote < 0:
            return first
        end = _end_of_line(text, quote, stop)
        quotes += text.count('"', quote, end)
    return end


def _end_of_line(text: str, least: int, stop: int) -> int:
    end = text.find("\n", least, stop)
    return stop - (text[stop - 1] == "\n") if end < 0 else end
