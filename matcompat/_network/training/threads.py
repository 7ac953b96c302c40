"""Share blocks of samples among threads, in place of the threads of BLAS.

BLAS gains nothing from its threads on the narrow matrices of a small network, and they stall for
milliseconds whenever another program holds a core.
"""

import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from matcompat._engine.threads import map_on_threads, no_more_threads

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_TASKS = 8
# With more weights than this, the matrices are large enough for the threads of BLAS.
_FEW_WEIGHTS = 1000

# The limit holds for the whole process. A second run at once would take it for the usual setting,
# and might restore it last.
_limiting_blas = threading.Lock()


def share_out(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], tasks: int
) -> list[Result]:
    """Run `work` on runs of the items. The runs do not depend on the number of threads."""
    count = min(tasks, len(items), _MOST_TASKS)
    if count < 2:
        return [work(items)]
    edges = [len(items) * number // count for number in range(count + 1)]
    return map_on_threads(lambda k: work(items[edges[k] : edges[k + 1]]), count)


def has_few_weights(count: int) -> bool:
    return count <= _FEW_WEIGHTS


@contextmanager
def one_kind_of_threads(weights: int) -> Iterator[None]:
    """Allow either our threads or those of BLAS, since together they get in each other's way."""
    if not has_few_weights(weights) or not _limiting_blas.acquire(blocking=False):
        with no_more_threads():
            yield
        return
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _limiting_blas.release()


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
