"""What the rest of the package must know about objects and the 'mat' extra without importing it."""

import sys
import warnings

from matcompat._errors import require

MISSING = "it needs matcompat's 'mat' extra. Run 'pip install mat-io', then load the file again"
# The first number of the uint32 column that stands for an object.
REFERENCE_MARK = 0xDD000000
# Each is stored as one object, whatever its size.
CONVERTED_CLASSES = frozenset(
    {
        *("string", "datetime", "duration", "calendarDuration"),
        *("categorical", "table", "timetable", "containers.Map"),
    }
)


def require_matio(purpose: str) -> None:
    """Import mat-io, which on import sets a pandas option that pandas then warns about."""
    if sys.modules.get("matio"):
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*future.infer_string")
        pandas = require("pandas", package="mat-io", extra="mat", purpose=purpose)
        with pandas.option_context("future.infer_string", True):
            require("matio", package="mat-io", extra="mat", purpose=purpose)
