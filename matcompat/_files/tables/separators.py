"""Find what separates a text file's cells, split its lines, and notice cells that have slipped."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row, filled_width, is_number, is_several_numbers, is_word
from matcompat._files.tables.layout import Layout
from matcompat._files.tables.options import BLANKS
from matcompat._files.tables.source import shown

NO_DELIMITER = "\x1f"

_CHARACTERS_LOOKED_AT = 400
_VOTES_PER_NUMBER = 4
_THOUSANDS = r"-?[1-9]\d{0,2},\d{3}(?:\.\d*)?"


def find_delimiter(sample: Iterable[str], marks: str) -> str:
    """Return the delimiter that sets most numbers apart. `marks` are known to be inside them."""
    votes: Counter[str] = Counter()
    has_marked_number = False
    for line in sample:
        line = line[:_CHARACTERS_LOOKED_AT].strip(" ")
        if any(mark in line for mark in marks) and is_number(line):
            has_marked_number = True
        elif not line.startswith(("%", "# ")):
            line = re.sub('"([^"]*)"', _unquoted, line)
            delimiter = _delimiter_of(line)
            cells = _split(line, delimiter)
            if len(cells) > 1 and (numbers := sum(map(is_number, cells))):
                # A sentence with a number in it says little.
                words = sum(map(is_word, cells)) if delimiter == BLANKS else 0
                votes[delimiter] += max(1, _VOTES_PER_NUMBER * (numbers - words))
    if has_marked_number and max(votes.values(), default=0) < 2 * _VOTES_PER_NUMBER:
        return NO_DELIMITER
    return max(reversed(votes), key=votes.__getitem__, default=",")


def split_rows(lines: Iterable[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    """Split numbered lines into cells. A quoted cell may hold delimiters and line ends."""
    import csv

    lines = iter(lines)
    for number, line in lines:
        if '"' not in line:
            yield number, _split(line, delimiter)
            continue
        if delimiter == BLANKS:
            line = line.replace("\t", " ").strip(" ")
        record = chain([line + "\n"], _rest_of_quote(lines, number))
        try:
            cells = next(csv.reader(record, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            raise _open_quote(number) from None
        # A lone "" is how a missing value of a single column differs from an empty line.
        yield number, ["NaN"] if cells == [""] else cells


def refuse_one_split_column(sample: list[str], delimiter: str, layout: Layout) -> None:
    """Refuse lines such as '1,05' where something suggests that each is one number."""
    split = [line for line in sample if len(_split(line, delimiter)) > 1]
    if delimiter not in (",", BLANKS) or not split or not all(map(is_number, sample)):
        return
    padded = [line for line in split if re.search(r"\d[, ]0\d|^-0,", line)]
    if padded or len(split) < len(sample) or layout.header_width == 1:
        raise UnreadableError(
            f"The line {shown((padded or split)[0])} may be one number or several. Pass "
            f"'DecimalSeparator' or 'ThousandsSeparator' for one, or 'Delimiter', '{delimiter}'."
        )


def refusing_slipped_cells(
    rows: Iterable[Row], delimiter: str, layout: Layout, sample: list[Row]
) -> Iterator[Row]:
    """Pass rows on, unless one's length suggests that its cells are in the wrong columns."""
    widths = [len(cells) for _, cells in sample if any(map(is_number, cells[:50]))]
    usual = max(sorted(widths, reverse=True), key=widths.count, default=layout.usual_width)
    # A single cell above the table is a title, and says nothing about its width.
    header = layout.header_width if layout.header_width > 1 else 0
    if header in widths:
        usual = header
    narrowest = min([*widths, header or usual])
    for number, cells in rows:
        if len(cells) != usual or usual != narrowest:
            fault = _slip(cells, delimiter, usual, narrowest, header)
            if fault:
                raise UnreadableError(
                    f"Row {number} has {len(cells)} cells, unlike other rows: {fault}. Correct "
                    f"the file, or pass 'Delimiter', {delimiter!r} to take the cells as they come."
                )
        yield number, cells


def _slip(cells: list[str], delimiter: str, usual: int, narrowest: int, header: int) -> str | None:
    width = filled_width(cells)
    if not width or not is_number(cells[width - 1]):
        return None
    cells = cells[:width]
    if delimiter in (",", BLANKS) and width > narrowest:
        pairs = [pair for pair in pairwise(cells) if re.fullmatch(_THOUSANDS, ",".join(pair))]
        padded = [pair for pair in pairs if pair[1].startswith("0")]
        if padded or 0 < width - min(usual, header or usual) <= len(pairs):
            return f"{shown(delimiter.join((padded or pairs)[0]))} may be one number"
    has_whole_numbers_only = all(cell.lstrip("-").isdigit() for cell in cells)
    if delimiter == "," and header < width <= 2 * header and has_whole_numbers_only:
        return "some of its commas may be decimal commas"
    may_have_moved = width > usual or (delimiter == BLANKS and width < usual)
    if may_have_moved and not all(map(is_number, cells)):
        return "a gap or a delimiter inside text may have moved its numbers"
    return None


def refuse_gaps(lines: Iterable[tuple[int, str]], sample: list[str], width: int) -> None:
    """Refuse a short row of blank-separated values whose hole is not at its end."""
    full = [_widest_gap(line) for line in sample if len(line.split()) >= width]
    widest = max(full, default=0)
    for number, line in lines:
        cells = line.split()
        if 0 < len(cells) < width and is_number(cells[-1]) and _widest_gap(line) > max(widest, 1):
            raise UnreadableError(
                f"Row {number} has {len(cells)} of {width} values and a gap, so their columns are "
                "unclear. Write NaN in the gap, or pass 'Delimiter', ' ' to fill the row's end."
            )


def _widest_gap(line: str) -> int:
    return max(map(len, re.findall(" +", " " + line.rstrip().expandtabs())))


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter != BLANKS:
        return line.split(delimiter)
    # str.split() would also cut at a no-break space inside a number.
    return line.split() if line.isascii() else re.findall("[^ \t]+", line)


def _unquoted(quoted: re.Match[str]) -> str:
    return "0" if is_number(quoted[1]) else "x"


def _delimiter_of(line: str) -> str:
    def digits_read(delimiter: str) -> int:
        numbers = filter(is_number, _split(line, delimiter))
        return sum(map(str.isalnum, "".join(numbers)))

    line = line.removesuffix(";") if line.count(";") == 1 and not is_number(line[:-1]) else line
    best = max((sign for sign in "\t;|," if sign in line), key=digits_read, default=BLANKS)
    if best == BLANKS or not digits_read(best):
        return BLANKS
    # In '1,5 2,5' and in '1 2<tab>3', blanks are what separates.
    if any(map(is_several_numbers, _split(line, best))):
        return max((BLANKS, best) if best == "," else (best, BLANKS), key=digits_read)
    return best


def _rest_of_quote(lines: Iterator[tuple[int, str]], number: int) -> Iterator[str]:
    for _, line in lines:
        yield line + "\n"
    raise _open_quote(number)


def _open_quote(number: int) -> UnreadableError:
    return UnreadableError(f"A quote in row {number} is not closed. Close it or remove it.")
