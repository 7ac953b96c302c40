"""The way in to everything that needs the 'mat' extra."""

from types import ModuleType

from matcompat._errors import require

MISSING = "it needs matcompat's 'mat' extra. Run 'pip install mat-io', then load the file again"
CONVERTED_CLASSES = frozenset(
    {"string", "datetime", "duration", "calendarDuration", "categorical", "table", "timetable"}
    | {"containers.Map"}
)


def require_matio(purpose: str) -> ModuleType:
    return require("matio", package="mat-io", extra="mat", purpose=purpose)
