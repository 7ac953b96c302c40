"""The settings of MATLAB's `format` command, and of the window that it prints to."""

from typing import NamedTuple


class Notation(NamedTuple):
    """How one floating-point number is written, and the room that it gets."""

    conversion: str  # as the % operator reads it
    width: int
    complex_widths: tuple[int, int]  # of the real part, and of the imaginary magnitude


class Format(NamedTuple):
    double: Notation
    single: Notation
    # Only short and long take out a common factor. A scalar turns to E notation instead.
    scales_from: float | None = None
    for_scaled_scalars: "Format | None" = None


class Window(NamedTuple):
    format: Format
    width: int
    compact: bool

    @property
    def gap(self) -> list[str]:
        """The lines that separate two parts of a display."""
        return [] if self.compact else [""]

    @property
    def room(self) -> int:
        """The longest line that fits: MATLAB leaves the last column empty."""
        return self.width - 1


_SHORT = Notation(".4f", 10, (9, 7))
_SHORT_E = Notation(".4e", 13, (13, 11))
_SHORT_G = Notation(".5g", 13, (13, 11))
_BANK = Notation(".2f", 14, (0, 0))

SHORT_E = Format(_SHORT_E, _SHORT_E)
LONG_E = Format(Notation(".15e", 26, (27, 22)), Notation(".7e", 16, (16, 14)))
BANK = Format(_BANK, _BANK)

FORMATS = {
    "short": Format(_SHORT, _SHORT, 1000, SHORT_E),
    "long": Format(Notation(".15f", 20, (19, 18)), Notation(".7f", 12, (11, 10)), 100, LONG_E),
    "shortE": SHORT_E,
    "longE": LONG_E,
    "shortG": Format(_SHORT_G, _SHORT_G),
    "longG": Format(Notation(".15g", 26, (27, 22)), Notation(".7g", 16, (16, 14))),
    "bank": BANK,
}

DEFAULT_WINDOW = Window(FORMATS["short"], 80, compact=False)
