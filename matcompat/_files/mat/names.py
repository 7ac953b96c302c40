"""MATLAB's rules for names, and choosing variables by name, wildcard or regular expression."""

import re
from collections.abc import Iterable, Sequence

from matcompat._errors import warn

LONGEST_NAME = 2048
LONGEST_PORTABLE_NAME = 63
KEYWORDS = frozenset(
    {
        *("break", "case", "catch", "classdef", "continue", "else", "elseif", "end", "for"),
        *("function", "global", "if", "otherwise", "parfor", "persistent", "return", "spmd"),
        *("switch", "try", "while"),
    }
)


def check_variable_name(name: object) -> None:
    check_name(name, "a variable")
    if name in KEYWORDS:
        raise ValueError(
            f"save: '{name}' is a MATLAB keyword, so it cannot name a variable. Rename it."
        )


def check_name(name: object, role: str) -> None:
    """Refuse a name that MATLAB would not accept. A field, unlike a variable, may be a keyword."""
    if not isinstance(name, str):
        raise TypeError(f"save: {name!r} cannot name {role}, because a name is text. Use a str.")
    if not (name.isascii() and name.isidentifier() and name[0] != "_"):
        raise ValueError(
            f"save: '{name}' cannot name {role}. Rename it: a MATLAB name is a letter from A to Z, "
            "then letters, digits and underscores."
        )
    if len(name) > LONGEST_NAME:
        raise ValueError(
            f"save: '{name[:20]}...' cannot name {role}. It has {len(name)} characters: "
            f"shorten it to {LONGEST_NAME} or, for older releases, {LONGEST_PORTABLE_NAME}."
        )
    if len(name) > LONGEST_PORTABLE_NAME:
        warn(
            f"save: the name '{name}' has {len(name)} characters, "
            f"and older MATLAB releases allow only {LONGEST_PORTABLE_NAME}."
        )


class Selection:
    """The variables that a call asks for. With no name and no expression, that is all of them."""

    def __init__(self, function: str, names: Sequence[str], expressions: Sequence[str]) -> None:
        self._exact = dict.fromkeys(name for name in names if "*" not in name)
        self._patterns = {
            name: re.compile("^" + ".*".join(map(re.escape, name.split("*"))) + "$")
            for name in names
            if "*" in name
        }
        for expression in expressions:
            try:
                self._patterns[expression] = re.compile(expression)
            except re.error as error:
                raise ValueError(
                    f"{function}: '{expression}' is not a regular expression: {error}. "
                    "For a plain * wildcard, leave out '-regexp'."
                ) from None
        self.is_everything = not self._exact and not self._patterns

    def __contains__(self, name: str) -> bool:
        return (
            self.is_everything
            or name in self._exact
            or any(pattern.search(name) for pattern in self._patterns.values())
        )

    def unmatched(self, names: Iterable[str]) -> list[str]:
        """The names and patterns that match none of `names`."""
        present = set(names)
        return [name for name in self._exact if name not in present] + [
            text
            for text, pattern in self._patterns.items()
            if not any(map(pattern.search, present))
        ]

    def is_complete_within(self, names: Iterable[str]) -> bool:
        """Tell whether no variable beyond `names` could be wanted."""
        return bool(self._exact) and not self._patterns and not self.unmatched(names)
