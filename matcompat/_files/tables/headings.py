"""Column headings as the names of a table's variables."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from matcompat._files.mat.names import KEYWORDS, LONGEST_PORTABLE_NAME


def valid_names(headings: Sequence[str], reserved: Collection[str] = ()) -> list[str]:
    """Repair headings as MATLAB does.

    >>> valid_names(["Body length (cm)", "0.24", "", "x1", "x1", "for"])
    ['BodyLength_cm_', 'x0_24', 'Var3', 'x1', 'x1_1', 'xFor']
    """
    return distinct_names([_valid(heading) for heading in headings], reserved)


def distinct_names(headings: Sequence[str], reserved: Collection[str] = ()) -> list[str]:
    """Name columns without a heading by their position, and number repeats from the left."""
    names = [heading or f"Var{number}" for number, heading in enumerate(headings, 1)]
    taken = {*names, *reserved}
    seen = set(reserved)
    repeats: Counter[str] = Counter()
    for index, name in enumerate(names):
        if name in seen:
            while names[index] in taken:
                repeats[name] += 1
                suffix = f"_{repeats[name]}"
                names[index] = name[: LONGEST_PORTABLE_NAME - len(suffix)] + suffix
            taken.add(names[index])
        seen.add(name)
    return names


def _valid(heading: str) -> str:
    name = heading.strip()
    if not (name.isascii() and name.isidentifier()):
        name = re.sub(r"\s+([a-z]?)", lambda found: found[1].upper(), name)
        name = re.sub(r"(?a)\W", "_", name)
    if name in KEYWORDS:
        name = "x" + name.capitalize()
    elif name and not name[0].isalpha():
        name = "x" + name
    return name[:LONGEST_PORTABLE_NAME]
