"""MATLAB's scaling and file functions, with MATLAB's arguments and MATLAB's doubles."""

import importlib
from typing import Any

_HOMES = {
    "FileFormatError": "_errors",
    "MatcompatWarning": "_errors",
    "Struct": "_struct",
    "disp": "_display.disp",
    "display": "_display.disp",
    "sim": "_network.sim",
    **{name: f"_files.{name}" for name in ("load", "save", "readmatrix", "writematrix")},
    **{name: f"_stats.{name}" for name in ("zscore", "normalize", "rescale", "mean", "std")},
    **{
        name: f"_process.{name}"
        for name in (
            "mapminmax",
            "mapstd",
            "removeconstantrows",
            "removerows",
            "fixunknowns",
            "processpca",
        )
    },
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"matcompat.{_HOMES[name]}"), name)
