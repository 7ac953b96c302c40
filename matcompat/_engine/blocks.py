"""Cut an array into cache-sized blocks, and share them out among threads."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.threads import map_on_threads

T = TypeVar("T")
Axes: TypeAlias = tuple[int, ...]
Index: TypeAlias = tuple[slice, ...]

# formula(x, out, *operands) returns its result, normally in `out`, which may be x itself.
# Each operand is a scalar, or has x's number of axes and broadcasts to x.
Formula: TypeAlias = Callable[..., Array]

# All in elements.
SMALL = 2**14  # Up to here, planning blocks costs more than it saves.
BLOCK = 2**18
TASK = 2**19  # The least work that repays the start of a thread.
LONG_RUN = 512  # NumPy's cost per inner loop stops mattering at this length.

MOST_TASKS = 8
_FOLDED_RUN = 2048


def slice_length(shape: tuple[int, ...], axes: Axes) -> int:
    return shape[axes[0]] if len(axes) == 1 else math.prod(shape[axis] for axis in axes)


def reduced_shape(shape: tuple[int, ...], axes: Axes) -> tuple[int, ...]:
    return tuple(1 if axis in axes else size for axis, size in enumerate(shape))


def first_of_slices(ndim: int, axes: Axes) -> Index:
    return tuple(slice(1) if axis in axes else slice(None) for axis in range(ndim))


def memory_order(x: Array) -> list[int]:
    """Return x's axes, from the one that steps farthest in memory to the one that steps least."""
    steps = [
        abs(stride) if stride and size > 1 else math.inf
        for stride, size in zip(x.strides, x.shape, strict=True)
    ]
    return sorted(range(x.ndim), key=steps.__getitem__, reverse=True)


def laid_out(flat: Array, shape: tuple[int, ...], order: Sequence[int]) -> Array:
    """View `flat` with the given shape and memory order."""
    places = [order.index(axis) for axis in range(len(shape))]
    return flat.reshape([shape[axis] for axis in order]).transpose(places)


def cut(shape: tuple[int, ...], order: Sequence[int], size: int) -> list[Index]:
    """Index blocks of at most `size` elements, with the last axis of `order` varying fastest."""
    pieces = []
    for axis in reversed(order):
        length = shape[axis]
        count = math.ceil(length / max(size, 1))
        edges = [length * number // count for number in range(count + 1)]
        pieces.append(
            list(itertools.starmap(slice, itertools.pairwise(edges)))
            if count > 1
            else [slice(None)]
        )
        size //= length
    places = [order.index(axis) for axis in range(len(shape))]
    return [tuple(choice[place] for place in places) for choice in itertools.product(*pieces[::-1])]


def part(operand: Any, index: Index) -> Any:
    """Return the view of `operand` that lines up with x[index]."""
    if not isinstance(operand, np.ndarray) or operand.size == 1:
        return operand
    pairs = zip(index, operand.shape, strict=True)
    return operand[tuple([piece if size > 1 else slice(None) for piece, size in pairs])]


def parts(operands: Sequence[Any], index: Index) -> list[Any]:
    return [part(operand, index) for operand in operands]


def evaluate(formula: Formula, x: Array, out: Array, operands: Sequence[Any]) -> Array:
    """Run `formula` on one block in out's dtype."""
    if x.dtype != out.dtype:
        np.copyto(out, x, casting="unsafe")
        x = out
    return formula(x, out, *operands)


def map_tasks(task: Callable[[list[Index]], T], blocks: list[Index], elements: int) -> list[T]:
    """Share out runs of neighbouring blocks, and return each run's result in order."""
    count = max(1, min(elements // TASK * 2, len(blocks), MOST_TASKS))
    edges = [len(blocks) * number // count for number in range(count + 1)]
    with _small_buffers():
        return map_on_threads(lambda k: task(blocks[edges[k] : edges[k + 1]]), count)


@contextmanager
def _small_buffers() -> Iterator[None]:
    # NumPy copies a broadcast operand into its buffer whenever a row is shorter than the buffer.
    before = np.setbufsize(LONG_RUN)
    try:
        yield
    finally:
        np.setbufsize(before)


class Fold:
    """Views many short rows as one long row, by splitting `axis` into (rows, lanes)."""

    def __init__(self, axis: int, lanes: int, length: int) -> None:
        self.axis = axis
        self.lanes = lanes
        self.whole = length - length % lanes

    @classmethod
    def plan(cls, x: Array, operand_shapes: Sequence[tuple[int, ...]]) -> "Fold | None":
        """Plan a fold if the operands vary only along a short innermost run of x."""
        varying = {axis for shape in operand_shapes for axis, size in enumerate(shape) if size > 1}
        run = 1
        for axis in reversed(memory_order(x)):
            if not varying:
                lanes = _FOLDED_RUN // run
                is_worthwhile = 1 < run < LONG_RUN and x.shape[axis] >= 2 * lanes
                return cls(axis, lanes, x.shape[axis]) if is_worthwhile else None
            varying.discard(axis)
            run *= x.shape[axis]
        return None

    def body(self, x: Array) -> Array:
        before, after = x.shape[: self.axis], x.shape[self.axis + 1 :]
        return self._range(x, 0, self.whole).reshape(*before, -1, self.lanes, *after)

    def tail(self, x: Array) -> Array:
        """The rows that do not fill a long row."""
        return self._range(x, self.whole, None)

    def tile(self, operand: Any, body: Array) -> Any:
        """Repeat an operand for each lane, in the layout of `body`."""
        if np.ndim(operand) == 0:
            return operand
        operand = np.expand_dims(operand, self.axis)
        shape = list(operand.shape)
        shape[self.axis + 1] = self.lanes if operand.size > 1 else 1
        tiled = np.empty_like(body, operand.dtype, shape=shape)
        tiled[...] = operand
        return tiled

    def _range(self, x: Array, start: int, stop: int | None) -> Array:
        return x[(slice(None),) * self.axis + (slice(start, stop),)]
