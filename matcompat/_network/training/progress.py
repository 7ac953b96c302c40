"""Show how training goes, on standard output."""

import math
import sys
from collections.abc import Mapping
from typing import Self

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.2


class Progress:
    """Stands in for MATLAB's window with one line that is rewritten, or prints a log."""

    def __init__(self, name: str, parameters: Mapping[str, float]) -> None:
        self._name = name
        self._parameters = parameters
        self._is_watched = bool(parameters["showWindow"]) and _is_interactive()
        self._next_update = _QUIET_SECONDS
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(flush=True)

    def show(self, state: Mapping[str, float], stop: str) -> None:
        if self._parameters["showCommandLine"]:
            every = self._parameters["show"]  # Scripts set it to NaN or 0 for no lines.
            if stop or (every > 0 and state["epoch"] % every == 0):
                print(self._line(state, stop), flush=True)
        elif self._is_watched and (state["time"] >= self._next_update or (stop and self._width)):
            line = self._line(state, stop).ljust(self._width)
            self._width = len(line)
            print(f"\r{line}", end="", flush=True)
            self._next_update = state["time"] + _SECONDS_BETWEEN_UPDATES

    def _line(self, state: Mapping[str, float], stop: str) -> str:
        # It stays within 80 columns until the end, because a line that wraps cannot be rewritten.
        line = (
            f"{self._name}: epoch {state['epoch']}/{self._parameters['epochs']:.0f}, "
            f"{state['time']:.1f} s, perf {state['perf']:.3g}, "
        )
        if not math.isnan(state["vperf"]):
            line += f"vperf {state['vperf']:.3g}"
        else:
            line += f"gradient {state['gradient']:.3g}"
        return f"{line}. {stop}" if stop else line


def _is_interactive() -> bool:
    """Jupyter's output is no terminal, but it does rewrite a line."""
    stream = sys.stdout
    return stream is not None and (
        type(stream).__module__.startswith("ipykernel") or stream.isatty()
    )
