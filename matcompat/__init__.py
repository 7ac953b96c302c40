"""MATLAB's scaling and file functions, with MATLAB's arguments and MATLAB's doubles."""

from matcompat._errors import FileFormatError, MatcompatWarning
from matcompat._struct import Struct

__all__ = [
    "FileFormatError",
    "MatcompatWarning",
    "Struct",
]
