"""Share blocks of samples among threads, in place of the threads of BLAS.

BLAS gains nothing from its threads on the narrow matrices of a small network, and they stall for
milliseconds whenever another program holds a core. Ours last for the whole run, because an epoch
is too short to repay starting them.
"""

import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from matcompat._engine.threads import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_TASKS = 8
# With more weights than this, the matrices are large enough for the threads of BLAS.
FEW_WEIGHTS = 1000

# The limit holds for the whole process. A second run at once would take it for the usual setting,
# and might restore it last.
_limiting_blas = threading.Lock()
_helpers: ContextVar[ThreadPoolExecutor | None] = ContextVar("helpers", default=None)


def share_out(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], tasks: int
) -> list[Result]:
    """Run `work` on runs of the items. The runs do not depend on the number of threads."""
    count, helpers = min(tasks, len(items), MOST_TASKS), _helpers.get()
    if count < 2:
        return [work(items)]
    runs = [items[len(items) * k // count : len(items) * (k + 1) // count] for k in range(count)]
    if helpers is None:
        return [work(run) for run in runs]
    # The helpers start from the last run, and this thread takes each one that they have not begun.
    futures = [helpers.submit(copy_context().run, work, run) for run in runs[:0:-1]]
    first = work(runs[0])
    pairs = zip(runs[1:], futures[::-1], strict=True)
    return [first, *(work(run) if future.cancel() else future.result() for run, future in pairs)]


@contextmanager
def own_threads(weights: int) -> Iterator[None]:
    """Allow either our threads or those of BLAS, since together they get in each other's way."""
    with ExitStack() as stack:
        if weights <= FEW_WEIGHTS and _limiting_blas.acquire(blocking=False):
            stack.callback(_limiting_blas.release)
            stack.enter_context(_blas().limit(limits=1))
            if thread_count() > 1:
                helpers = stack.enter_context(ThreadPoolExecutor(thread_count() - 1))
                stack.callback(_helpers.reset, _helpers.set(helpers))
        yield


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
