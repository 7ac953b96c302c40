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
from matcompat._process.settings import Settings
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
    # These load on first use, because together they take longer to import than NumPy does.
    _NAMES_BY_MODULE = {
        "_files.importdata": "importdata",
        "_files.load": "load",
        "_files.mat.values": "ContainerMap DeletedHandle EmptyRow Enumeration FunctionHandle "
        "InlineInteger InlineName Object ObjectArray StructArray TableProperties Undecoded",
        "_files.readmatrix": "readmatrix",
        "_files.readtable": "readtable",
        "_files.save": "save",
        "_files.writematrix": "writematrix",
        "_files.writetable": "writetable",
        "_files.xlsread": "xlsread",
        "_files.xlswrite": "xlswrite",
        "_network.configure": "configure init",
        "_network.constructors": "feedforwardnet fitnet newff patternnet",
        "_network.network": "Network",
        "_network.perform": "perform",
        "_network.sim": "sim",
        "_network.train": "train",
        "_network.weights": "getwb setwb",
        "_num2str": "num2str",
        "_process.premnmx": "minmax postmnmx premnmx tramnmx",
        "_random.normal": "randn",
        "_random.permutations": "dividerand randperm",
        "_random.stream": "rng",
        "_random.uniform": "rand randi rands",
        "_stats.pca": "pca pcacov",
        "_stats.round": "round",
    }

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                globals()[name] = getattr(importlib.import_module(f"matcompat.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'matcompat' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "FileFormatError",
    "MatcompatWarning",
    "Settings",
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
