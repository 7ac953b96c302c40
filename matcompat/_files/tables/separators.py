"""Find what separates a text file's cells, and split its lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row, is_number, is_several_numbers
from matcompat._files.tables.options import BLANKS

NO_DELIMITER = "\x1f"

_SIGNS = "\t;|,\uff0c\uff1b"
_CHARACTERS_LOOKED_AT = 200


def find_delimiter(sample: Sequence[str], marks: str) -> str:
    """Return the sign that splits names and data alike, or else sets most numbers apart.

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
    voters = [line for line in lines if not (set(marks) & set(line) and is_number(line))]
    signs = [sign for sign in _SIGNS if sign == "," or sign in "".join(lines)]
    votes = {sign: sum(_votes(line, sign) for line in voters) for sign in (*signs, BLANKS)}
    best = max(votes, key=votes.__getitem__)
    return NO_DELIMITER if len(voters) < len(lines) and votes[best] < 2 else best


def _votes(line: str, sign: str) -> float:
    """Count the numbers that a sign sets apart in a line, unless it leaves others joined."""
    cells = split_line(line, sign)
    others = [cell for cell in cells if not is_number(cell)]
    numbers = len(cells) - len(others)
    if any(map(is_several_numbers, others)):
        return 0
    # Blanks also split a sentence. A number in it says less than a sign or a lone number does.
    if sign == BLANKS:
        return max(numbers - len(others), 0.2) if numbers and len(cells) > 1 else 0
    return max(numbers, 0.25) if len(cells) > 1 else 0.25 * numbers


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


def split_each(records: Iterable[str], delimiter: str) -> list[list[str]]:
    """Split the records of a sample, leaving out one whose quote is not closed."""
    rows = []
    for record in records:
        if '"' not in record:
            rows.append(split_line(record, delimiter))
            continue
        with suppress(UnreadableError):
            rows += [cells for _, cells in split_rows(record.split("\n"), 0, delimiter)]
    return rows


def split_line(line: str, delimiter: str) -> list[str]:
    if delimiter != BLANKS:
        return line.split(delimiter) if line else []
    # str.split() would also cut at a no-break space inside a number.
    return line.split() if line.isascii() else re.findall("[^ \t]+", line)


def _unquoted(quoted: re.Match[str]) -> str:
    return " 0" if is_number(quoted[1]) else "x"


def _rest_of_quote(lines: Iterator[tuple[int, str]], number: int) -> Iterator[str]:
    for _, line in lines:
        yield line + "\n"
    raise _open_quote(number)


def _open_quote(number: int) -> UnreadableError:
    return UnreadableError(f"A quote in row {number} is not closed. Close it or remove it.")
