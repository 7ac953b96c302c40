"""Find what separates a text file's cells, and split its lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row, is_number, is_several_numbers, kind_of
from matcompat._files.tables.options import BLANKS

NO_DELIMITER = "\x1f"

_SIGNS = "\t;|,\uff0c\uff1b"
_CHARACTERS_LOOKED_AT = 200
_VOTES_PER_NUMBER = 4


def find_delimiter(sample: Sequence[str], marks: str) -> str:
    """Return the sign that splits names and data alike, or else the one that sets numbers apart.

    `marks` are signs that the caller says are inside numbers.
    """
    lines = [line for line in sample if not line.lstrip(" ").startswith(("%", "# "))]
    lines = [re.sub('"([^"]*)"', _unquoted, line) if '"' in line else line for line in lines]
    for sign in _SIGNS:
        if sign not in marks and _splits_names_and_data(lines, sign):
            return sign
    # Voting is slow. The last lines all count, since a short table may follow a long preface.
    voters = lines if len(lines) < 12 else lines[1:-3:4] + lines[-3:]
    return _elected([line[:_CHARACTERS_LOOKED_AT].strip(" ") for line in voters], marks)


def _splits_names_and_data(lines: list[str], sign: str) -> bool:
    """Tell whether most lines, from a line without numbers to the last, have the sign as often."""
    count = lines[-1].count(sign) if lines else 0
    alike = list(takewhile(lambda line: count and line.count(sign) == count, reversed(lines)))
    if len(alike) < max(2, len(lines) / 2):
        return False
    return not any(map(is_number, re.split(f"[ {_SIGNS}]", alike[-1][:_CHARACTERS_LOOKED_AT])))


def _elected(lines: list[str], marks: str) -> str:
    whole = {line for line in lines if any(mark in line for mark in marks) and is_number(line)}
    votes: Counter[str] = Counter()
    signs: Counter[str] = Counter()
    for line in (line for line in lines if line not in whole):
        delimiter, weight = _vote_of(line)
        votes[delimiter] += weight
        # A lone number is a row of a single column, which the default delimiter leaves whole.
        signs.update(
            [sign for sign in _SIGNS if sign in line] or "," * (not weight and is_number(line))
        )
    best = max(reversed(votes), key=votes.__getitem__, default=BLANKS)
    if whole and votes[best] < 2 * _VOTES_PER_NUMBER:
        return NO_DELIMITER
    # A sign that stands in every line of text counts for more than a number in a sentence.
    usual = max(signs, key=signs.__getitem__, default=",")
    return usual if not votes[best] or (best == BLANKS and votes[best] < signs[usual]) else best


def with_one_delimiter(text: str, delimiters: Sequence[str], rule: str | None) -> tuple[str, str]:
    """Return text that one character separates, for a list of delimiters or a rule for runs."""
    if len(delimiters) == len(delimiters[0]) == 1 and rule is None:
        return text, delimiters[0]
    has_blanks = BLANKS in delimiters and rule in (None, "join")
    others = sorted(set(delimiters) - {BLANKS * has_blanks}, key=len, reverse=True)
    signs = "|".join(map(re.escape, others))
    if has_blanks:
        text = re.sub("(?m)^ +", "", text)
        signs = f"(?: ++(?:{signs})?|{signs}) *" if signs else " +"
    if rule == "error":
        for found in re.finditer(f'"[^"]*"|((?:{signs}){{2}})', text):
            if found[1]:
                raise UnreadableError(
                    f"Row {text.count(chr(10), 0, found.start()) + 1} has two delimiters in a row, "
                    "which the 'ConsecutiveDelimitersRule' 'error' forbids."
                )
    runs = f"(?:{signs})+" if rule == "join" else signs
    return re.sub(f'("[^"]*")|{runs}', lambda found: found[1] or NO_DELIMITER, text), NO_DELIMITER


def split_rows(lines: Iterable[str], first_row: int, delimiter: str) -> Iterator[Row]:
    """Split lines into cells. A quoted cell may hold delimiters and line ends."""
    import csv

    numbered = enumerate(lines, first_row)
    for number, line in numbered:
        if '"' not in line:
            yield number, split_line(line, delimiter)
            continue
        if delimiter == BLANKS:
            line = line.replace("\t", " ").strip(" ")
        is_padded = delimiter == BLANKS or ' "' in line
        record = chain([line + "\n"], _rest_of_quote(numbered, number))
        try:
            cells = next(csv.reader(record, delimiter=delimiter, skipinitialspace=is_padded))
        except csv.Error:
            raise _open_quote(number) from None
        yield number, cells


def split_each(lines: list[str], delimiter: str) -> list[list[str]]:
    """Split lines one by one, leaving out the parts of a cell that spans lines."""
    rows = []
    for line in [line for line in lines if line.count('"') % 2 == 0] or lines:
        if '"' not in line:
            rows.append(split_line(line, delimiter))
            continue
        with suppress(UnreadableError):
            rows.append(next(split_rows([line], 0, delimiter))[1])
    return rows


def split_line(line: str, delimiter: str) -> list[str]:
    if delimiter != BLANKS:
        return line.split(delimiter) if line else []
    # str.split() would also cut at a no-break space inside a number.
    return line.split() if line.isascii() else re.findall("[^ \t]+", line)


def _vote_of(line: str) -> tuple[str, int]:
    """Return the delimiter that one line speaks for, and how loudly."""
    # A row that was copied from MATLAB code ends in a semicolon.
    line = line.removesuffix(";") if line.count(";") == 1 and not is_number(line[:-1]) else line
    readings = {}
    for sign in filter(line.__contains__, _SIGNS):
        readings[sign] = _numbers_in(line, sign)
        if len(readings[sign]) > line.count(sign):
            return sign, _VOTES_PER_NUMBER * len(readings[sign])
    best = max(readings, key=lambda sign: _digits(readings[sign]), default=BLANKS)
    numbers = readings.get(best, [])
    # In '1,5 2,5' and in '1 2<tab>3', blanks are what separates.
    if numbers and not any(map(is_several_numbers, set(line.split(best)).difference(numbers))):
        return best, _VOTES_PER_NUMBER * len(numbers)
    between_blanks = _numbers_in(line, BLANKS)
    if numbers and _digits(numbers) + (best != ",") > _digits(between_blanks):
        return best, _VOTES_PER_NUMBER * len(numbers)
    cells = split_line(line, BLANKS)
    if len(cells) < 2 or not between_blanks:
        return BLANKS, 0
    # A sentence with a number in it says little.
    words = sum(kind_of(cell) == "word" for cell in cells)
    return BLANKS, max(1, _VOTES_PER_NUMBER * (len(between_blanks) - words))


def _numbers_in(line: str, delimiter: str) -> list[str]:
    return list(filter(is_number, split_line(line, delimiter)))


def _digits(numbers: list[str]) -> int:
    joined = "".join(numbers)
    return len(joined) - sum(map(joined.count, " +-.,'"))


def _unquoted(quoted: re.Match[str]) -> str:
    return " 0" if is_number(quoted[1]) else "x"


def _rest_of_quote(lines: Iterator[tuple[int, str]], number: int) -> Iterator[str]:
    for _, line in lines:
        yield line + "\n"
    raise _open_quote(number)


def _open_quote(number: int) -> UnreadableError:
    return UnreadableError(f"A quote in row {number} is not closed. Close it or remove it.")
