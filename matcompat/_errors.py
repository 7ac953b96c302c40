"""The package's own error and warning, and the error for a missing optional package."""

import importlib
import os
import sys
import warnings
from types import FrameType, ModuleType

_PACKAGE_FOLDER = os.path.dirname(__file__) + os.sep


class FileFormatError(ValueError):
    """A file cannot be read. The message names the file and the cause."""

    __module__ = "matcompat"


class UnreadableError(Exception):
    """Why a file cannot be read. The public function makes it a FileFormatError with the name."""


class MatcompatWarning(UserWarning):
    """A call is legal, but its result may not be what the caller meant."""

    __module__ = "matcompat"


def warn(message: str) -> None:
    """Issue a MatcompatWarning that points at the first line outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame = frame.f_back
        level += 1
    warnings.warn(message, MatcompatWarning, stacklevel=level)


def require(module: str, *, package: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional module, or say which package and extra provide it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs the package {package}, from matcompat's '{extra}' extra. "
            f"Install it with: pip install {package}"
        ) from error
