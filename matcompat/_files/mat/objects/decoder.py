"""Give the objects that references stand for, or placeholders that say why not."""

from typing import Any

from matcompat._errors import UnreadableError
from matcompat._files.mat import extra
from matcompat._files.mat.formats.mat_file import Hooks, MatFile
from matcompat._files.mat.objects.references import ENUMERATION_MARK, parsed_reference
from matcompat._files.mat.problems import TOO_DEEP, damaged
from matcompat._files.mat.values import Object, Undecoded
from matcompat._struct import Struct

# The variables that an anonymous function captured. Python can do nothing with them.
_CAPTURED_VARIABLES = "function_handle_workspace"
# The versions of the store that other releases of MATLAB may use, and mat-io does not know.
_OTHER_VERSIONS = (1, *range(5, 16))
# Each is stored as one object, whatever its size.
_STORED_AS_ONE = frozenset(
    {
        *("string", "datetime", "duration", "calendarDuration"),
        *("categorical", "table", "timetable", "containers.Map"),
    }
)


class ObjectDecoder:
    """With `converts`, objects such as tables become NumPy and pandas values."""

    def __init__(self, mat_file: MatFile, *, converts: bool) -> None:
        self._mat_file, self._converts = mat_file, converts
        self._store: Any = None
        self._notes: list[str] = []

    def hooks(self, notes: list[str]) -> Hooks:
        return Hooks(notes, lambda *reference: self._decode(notes, *reference))

    def _decode(self, notes: list[str], type_system: str, matlab_class: str, reference: Any) -> Any:
        parsed = parsed_reference(reference)
        self._notes = notes
        reason = "only MATLAB can read it"
        try:
            if type_system == "MCOS":
                self._store = self._store or self._store_or_reason()
                if isinstance(self._store, str):
                    reason = self._store
                elif parsed or (isinstance(reference, Struct) and ENUMERATION_MARK in reference):
                    return self._store.resolved(reference)
                elif matlab_class in _STORED_AS_ONE:
                    raise ValueError("a reference to it is not whole")
        except (UnreadableError, MemoryError, OSError):
            raise
        except RecursionError:
            reason = f"it holds objects {TOO_DEEP}"
        except Exception as error:
            # Past a checksum, what cannot be understood is unfamiliar and not damaged.
            if not self._mat_file.store_has_checksum and matlab_class != _CAPTURED_VARIABLES:
                raise damaged(f"in the data of a {matlab_class}: {error}") from error
            reason = f"{error}. In MATLAB, save its data as arrays or a struct"
        shape = parsed[0] if parsed and matlab_class not in _STORED_AS_ONE else None
        if matlab_class == _CAPTURED_VARIABLES:
            return Undecoded(matlab_class, shape, reason)
        return Hooks(notes).undecoded(matlab_class, shape, reason)

    def _store_or_reason(self) -> Any:
        try:
            extra.require_matio("load")
        except ImportError:
            return extra.MISSING
        from matcompat._files.mat.objects.store import StoreReader

        cells = self._mat_file.read_object_store(Hooks(self._notes))
        if cells is None:
            return "the file holds no data for it"
        order = self._mat_file.byte_order
        if (version := cells[0, 0].flat[0 if order == "<" else 3]) in _OTHER_VERSIONS:
            return f"its file stores objects in an unknown way, version {version}"
        return StoreReader(cells, order, self._convert)

    def _convert(self, value: Object) -> Any:
        from matcompat._files.mat.objects.from_objects import converted

        return converted(value, self._notes) if self._converts else value
