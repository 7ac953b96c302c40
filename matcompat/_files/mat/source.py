"""What an open MAT-file of any version offers to `load` and to '-append'."""

from collections.abc import Callable, Sequence
from typing import Any, BinaryIO, Literal, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.mat import extra
from matcompat._files.mat.problems import DEEPEST_NESTING, UnknownClassError
from matcompat._files.mat.values import Object, Shape, Undecoded

ByteOrder = Literal["little", "big"]

_COPY_BYTES = 1 << 20
# The variables that an anonymous function captured. Python can do nothing with them.
_CAPTURED_VARIABLES = "function_handle_workspace"
_TOO_DEEP = f"it is nested deeper than {DEEPEST_NESTING} levels"


class Source:
    """An open MAT-file.

    Attributes
    ----------
    names : the variables that could be found, in the file's order.
    damage : why the search for variables stopped early, if it did.
    has_objects : whether the file has an object store.
    objects_met : how many references into that store have been read.
    notes : what the caller should be told about the variables read so far.
    """

    def __init__(self, byte_order: ByteOrder, *, converts: bool) -> None:
        """With `converts`, objects such as tables become NumPy and pandas values."""
        self.byte_order = byte_order
        self.names: Sequence[str] = ()
        self.damage: UnreadableError | None = None
        self.has_objects = False
        self.objects_met = 0
        self.notes: list[str] = []
        self._converts = converts
        self._decoder: Callable[[Any], Any] | str | None = None

    def decode(self, name: str) -> Any:
        raise NotImplementedError

    def class_and_shape(self, name: str) -> tuple[str, Shape | None]:
        raise NotImplementedError

    def read_object_store(self) -> Array:
        raise NotImplementedError

    def read(self, name: str) -> Any:
        try:
            return self.decode(name)
        except (UnknownClassError, RecursionError) as error:
            return self._undecoded(*self.class_and_shape(name), _failure(error))

    def decode_object(self, type_system: str, matlab_class: str, reference: Any) -> Any:
        self.objects_met += 1
        decoder = self._decoder_or_reason() if type_system == "MCOS" else "only MATLAB can read it"
        if isinstance(decoder, str):
            reason = decoder
        else:
            try:
                return decoder(reference)
            except MemoryError:
                raise
            except Exception as error:
                reason = _failure(error)
        return self._undecoded(matlab_class, _shape_in(reference, matlab_class), reason)

    def _undecoded(self, matlab_class: str, shape: Shape | None, reason: str) -> Undecoded:
        if matlab_class != _CAPTURED_VARIABLES:
            self.notes.append(f"a value of class {matlab_class} is left undecoded: {reason}")
        return Undecoded(matlab_class, shape, reason)

    def _decoder_or_reason(self) -> Callable[[Any], Any] | str:
        if self._decoder is None:
            try:
                extra.require_matio("load")
                self._decoder = self._open_decoder()
            except ImportError:
                self._decoder = extra.MISSING
            except (UnreadableError, MemoryError):
                raise
            except Exception as error:
                self._decoder = _failure(error)
        return self._decoder

    def _open_decoder(self) -> Callable[[Any], Any] | str:
        from matcompat._files.mat.matio_internals import StoreReader
        from matcompat._files.mat.objects.from_objects import converted

        def convert(value: Object) -> Any:
            return converted(value, self.notes.append) if self._converts else value

        if not self.has_objects:
            return "the file holds no data for it"
        order = "<" if self.byte_order == "little" else ">"
        return StoreReader(self.read_object_store(), order, convert).decode


class Span(NamedTuple):
    start: int
    end: int


class SequentialSource(Source):
    """A file before v7.3, whose variables lie one after another and can be copied unread."""

    def __init__(self, file: BinaryIO, byte_order: ByteOrder, *, converts: bool) -> None:
        super().__init__(byte_order, converts=converts)
        self.file = file
        self.spans: dict[str, Span] = {}

    def copy(self, span: Span, target: BinaryIO) -> None:
        self.file.seek(span.start)
        for start in range(span.start, span.end, _COPY_BYTES):
            target.write(self.file.read(min(_COPY_BYTES, span.end - start)))


def bare_reference(_type_system: str, _matlab_class: str, reference: Any) -> Any:
    """Inside the object store, objects are resolved later, when one that holds them is read."""
    return reference


def _failure(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    return f"{error}. In MATLAB, save its data as arrays or a struct"


def _shape_in(reference: Any, matlab_class: str) -> Shape | None:
    if matlab_class in extra.CONVERTED_CLASSES or not isinstance(reference, np.ndarray):
        return None
    words = reference.ravel()
    if words.dtype != np.uint32 or len(words) < 5 or words[0] != extra.REFERENCE_MARK:
        return None
    return tuple(map(int, words[2 : 2 + words[1]]))
