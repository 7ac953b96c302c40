"""Run numbered tasks on the CPUs that the process may use.

Threads are started for one call and joined before it returns, so there is no pool to repair
after a fork or to shut down at exit.
"""

import contextvars
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

# Memory bandwidth runs out before this many threads do, and each one holds its own scratch.
_MOST_THREADS = 8

_cpus_are_taken = contextvars.ContextVar("cpus_are_taken", default=False)


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count() -> int:
    return 1 if _cpus_are_taken.get() else min(usable_cpus(), _MOST_THREADS)


@contextmanager
def no_more_threads() -> Iterator[None]:
    """Keep the work inside on its own thread, because other threads fill the other CPUs."""
    token = _cpus_are_taken.set(True)
    try:
        yield
    finally:
        _cpus_are_taken.reset(token)


def map_on_threads(task: Callable[[int], T], count: int) -> list[T]:
    """Return [task(0), ..., task(count - 1)]. Tasks see the caller's `np.errstate`."""
    threads = min(thread_count(), count) if count > 1 else 1
    if threads == 1:
        return [task(number) for number in range(count)]

    results: list[Any] = [None] * count
    errors: list[BaseException] = []
    numbers = iter(range(count))

    def work() -> None:
        try:
            for number in numbers:
                if errors:
                    return
                results[number] = task(number)
        except BaseException as error:
            errors.append(error)

    with no_more_threads():
        helpers = _start(work, threads - 1)
        work()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[0]
    return results


def _start(work: Callable[[], None], count: int) -> list[threading.Thread]:
    started = []
    for _ in range(count):
        thread = threading.Thread(target=contextvars.copy_context().run, args=(work,))
        try:
            thread.start()
        except RuntimeError:
            break  # Python refuses new threads at exit. The caller's thread does the rest.
        started.append(thread)
    return started
