"""Time one piece of work beside its peers."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Case:
    """`ours` and `peers` take no arguments. `agree(our_result, peer_result)` asserts.

    `floor` does the least work that any implementation must. `traced` asks for peak memory.
    """

    work: str
    data: str
    ours: Callable
    peers: dict = field(default_factory=dict)
    agree: Callable | None = None
    floor: Callable | None = None
    traced: bool = True


@dataclass
class Result:
    work: str
    data: str
    seconds: float
    peer: str
    speed_up: float
    of_floor: float | None
    extra_bytes: int | None


def measure(case):
    """Check that the results agree, then time the case and trace its memory."""
    if case.agree:
        ours = case.ours()
        for peer in case.peers.values():
            case.agree(ours, peer())
        del ours
    floor = {"floor": case.floor} if case.floor else {}
    times = best_times({"ours": case.ours, **case.peers, **floor})
    peer = min(case.peers, key=times.get)
    return Result(
        case.work,
        case.data,
        times["ours"],
        peer,
        times[peer] / times["ours"],
        times["ours"] / times["floor"] if floor else None,
        memory_beyond_result(case.ours) if case.traced else None,
    )


def best_times(calls, budget=0.4, rounds=4):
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


def memory_beyond_result(call):
    """The most bytes that a call held at once, less those that its result keeps."""
    gc.collect()
    tracemalloc.start()
    result = call()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak - kept
