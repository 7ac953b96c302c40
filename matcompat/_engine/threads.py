"""Run numbered tasks on the CPUs that the process may use."""

import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_on_threads(task: Callable[[int], T], count: int) -> list[T]:
    """Return [task(0), ..., task(count - 1)], computed on several threads."""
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

    helpers = [threading.Thread(target=work) for _ in range(min(usable_cpus(), count) - 1)]
    for helper in helpers:
        helper.start()
    work()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[0]
    return results
