"""Time one piece of work beside its peers."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Case:
    """`ours` and `peers` take no arguments. `agree(our_result, peer_result)` asserts."""

    work: str
    data: str
    ours: Callable
    peers: dict = field(default_factory=dict)
    agree: Callable | None = None


def best_times(calls, budget=0.3, rounds=3):
    """The best time of each call. Calls take turns, so that a busy moment hurts them alike."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            deadline = time.perf_counter() + budget / rounds
            while True:
                start = time.perf_counter()
                call()
                end = time.perf_counter()
                best[name] = min(best[name], end - start)
                if end > deadline:
                    break
    return best


def peak_memory(call):
    """The most bytes that a call held at once, and how many of them its result keeps."""
    gc.collect()
    tracemalloc.start()
    result = call()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak, kept
