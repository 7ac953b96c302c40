"""What an open MAT-file of any version offers to `load` and to '-append'."""

from collections.abc import Callable, Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from matcompat._files.mat import extra
from matcompat._files.mat.problems import UnreadableError
from matcompat._files.mat.values import Shape, Undecoded

_COPY_BYTES = 1 << 20
_REFERENCE_MARK = 0xDD000000
# The variables that an anonymous function captured. Python can do nothing with them.
_CAPTURED_VARIABLES = "function_handle_workspace"


class Source:
    """An open MAT-file.

    Attributes
    ----------
    names : the variables that could be found, in the file's order.
    damage : why the search for variables stopped early, if it did.
    converts : whether objects such as tables become NumPy and pandas values.
    has_objects : whether the file has an object store.
    objects_met : how many objects have been read.
    notes : what the caller should be told about the variables read so far.
    """

    def __init__(self, *, converts: bool) -> None:
        self.names: Sequence[str] = ()
        self.damage: UnreadableError | None = None
        self.converts = converts
        self.has_objects = False
        self.objects_met = 0
        self.notes: list[str] = []
        self._decoder: Callable[[str, Any], Any] | str | None = None

    def read(self, name: str) -> Any:
        raise NotImplementedError

    def open_object_store(self) -> Callable[[str, Any], Any]:
        """Return the function that decodes an object, given its class and its reference."""
        raise NotImplementedError

    def decode_object(self, type_system: str, matlab_class: str, reference: Any) -> Any:
        self.objects_met += 1
        decoder = self._decoder_or_reason() if type_system == "MCOS" else "only MATLAB can read it"
        if isinstance(decoder, str):
            return self.undecoded(matlab_class, _shape_in(reference, matlab_class), decoder)
        try:
            return decoder(matlab_class, reference)
        except MemoryError:
            raise
        except Exception as error:
            return self.undecoded(matlab_class, _shape_in(reference, matlab_class), _failure(error))

    def undecoded(self, matlab_class: str, shape: Shape | None, reason: str) -> Undecoded:
        if matlab_class != _CAPTURED_VARIABLES:
            self.notes.append(f"a value of class {matlab_class} is left undecoded: {reason}")
        return Undecoded(matlab_class, shape, reason)

    def _decoder_or_reason(self) -> Callable[[str, Any], Any] | str:
        if self._decoder is None:
            try:
                extra.require_matio("load")
                self._decoder = self.open_object_store()
            except ImportError:
                self._decoder = extra.MISSING
            except (UnreadableError, MemoryError):
                raise
            except Exception as error:
                self._decoder = _failure(error)
        return self._decoder


def _failure(error: Exception) -> str:
    return f"mat-io cannot read it ({error}). In MATLAB, save its data as a struct"


def _shape_in(reference: Any, matlab_class: str) -> Shape | None:
    # These classes are one object, whatever their size.
    if matlab_class in extra.CONVERTED_CLASSES:
        return None
    words = np.ravel(reference) if isinstance(reference, np.ndarray) else ()
    if len(words) < 5 or words[0] != _REFERENCE_MARK:
        return None
    return tuple(map(int, words[2 : 2 + words[1]]))


class Span(NamedTuple):
    start: int
    end: int


class SequentialSource(Source):
    """A file before v7.3, whose variables lie one after another and can be copied unread."""

    def __init__(self, file: BinaryIO, byte_order: str, *, converts: bool) -> None:
        super().__init__(converts=converts)
        self.file = file
        self.byte_order = byte_order
        self.spans: dict[str, Span] = {}

    def copy(self, span: Span, target: BinaryIO) -> None:
        self.file.seek(span.start)
        for start in range(span.start, span.end, _COPY_BYTES):
            target.write(self.file.read(min(_COPY_BYTES, span.end - start)))
