"""MATLAB's scaling and file functions, with MATLAB's arguments and MATLAB's doubles."""

import importlib
import typing

from matcompat._display.disp import disp, display
from matcompat._errors import FileFormatError, MatcompatWarning
from matcompat._process.fixunknowns import fixunknowns
from matcompat._process.mapminmax import mapminmax
from matcompat._process.mapstd import mapstd
from matcompat._process.processpca import processpca
from matcompat._process.removeconstantrows import removeconstantrows
from matcompat._process.removerows import removerows
from matcompat._stats.mean import mean
from matcompat._stats.normalize import normalize
from matcompat._stats.rescale import rescale
from matcompat._stats.std import std
from matcompat._stats.zscore import zscore
from matcompat._struct import Struct

__version__ = "0.1.0"

if typing.TYPE_CHECKING:
    from matcompat._files.load import load
    from matcompat._files.readmatrix import readmatrix
    from matcompat._files.save import save
    from matcompat._files.writematrix import writematrix
    from matcompat._network.sim import sim
else:
    # These five load on first use, because they take longer to import than all the rest.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'matcompat' has no attribute '{name}'")
        package = "_network" if name == "sim" else "_files"
        function = getattr(importlib.import_module(f"matcompat.{package}.{name}"), name)
        globals()[name] = function
        return function

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "FileFormatError",
    "MatcompatWarning",
    "Struct",
    "disp",
    "display",
    "fixunknowns",
    "load",
    "mapminmax",
    "mapstd",
    "mean",
    "normalize",
    "processpca",
    "readmatrix",
    "removeconstantrows",
    "removerows",
    "rescale",
    "save",
    "sim",
    "std",
    "writematrix",
    "zscore",
]
