"""Ways to go through a text's lines: all of them, in blocks, or a sample."""

from collections.abc import Iterator
from itertools import chain

_BLOCK_CHARACTERS = 1 << 17
_TOP_LINES = 8
_SPREAD_LINES = 16


def blocks_of(text: str, start: int = 0, stop: int | None = None) -> Iterator[str]:
    """Cut text into runs of whole lines, each without its last newline."""
    stop = len(text) if stop is None else stop
    while start < stop:
        end = text.find("\n", start + _BLOCK_CHARACTERS, stop)
        if end < 0:
            end = stop - (text[stop - 1] == "\n")
        yield text[start:end]
        start = end + 1


def lines_of(text: str, start: int = 0, stop: int | None = None) -> Iterator[str]:
    """Iterate over lines without holding them all at once."""
    return chain.from_iterable(block.split("\n") for block in blocks_of(text, start, stop))


def whole_records(blocks: Iterator[str]) -> Iterator[str]:
    """Join blocks that were cut inside a quoted cell."""
    held: list[str] = []
    is_open = False
    for block in blocks:
        held.append(block)
        is_open ^= '"' in block and block.count('"') % 2 == 1
        if not is_open:
            yield "\n".join(held)
            held.clear()
    if held:
        yield "\n".join(held)


def start_of_row(text: str, row: int) -> int:
    start = 0
    for _ in range(row - 1):
        start = text.find("\n", start) + 1
        if not start:
            return len(text)
    return start


def sample_of(text: str, start: int, stop: int) -> list[str]:
    """Return the first lines and some from all over the text, closer together at its end."""
    lines: list[str] = []
    spread = _SPREAD_LINES
    while start < stop:
        end = text.find("\n", start, stop)
        end = stop if end < 0 else end
        line, start = text[start:end], end + 1
        if not line.strip():
            continue
        lines.append(line)
        skipped = (stop - start) // spread
        if len(lines) >= _TOP_LINES and skipped > 2 * len(line):
            spread = max(2, spread - 1)
            start = text.find("\n", end + skipped, stop - 1) + 1 or start
    return lines
