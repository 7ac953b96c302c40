"""MATLAB's mapminmax, zscore and the functions beside them: the same arguments and numbers."""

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

__version__ = "0.2.0"

if typing.TYPE_CHECKING:
    from matcompat._files.importdata import importdata
    from matcompat._files.load import load
    from matcompat._files.mat.values import (
        ContainerMap,
        DeletedHandle,
        Enumeration,
        FunctionHandle,
        Object,
        ObjectArray,
        StructArray,
        Undecoded,
    )
    from matcompat._files.mat.values import EmptyRow as EmptyRow
    from matcompat._files.mat.values import InlineInteger as InlineInteger
    from matcompat._files.mat.values import InlineName as InlineName
    from matcompat._files.mat.values import TableProperties as TableProperties
    from matcompat._files.readmatrix import readmatrix
    from matcompat._files.readtable import readtable
    from matcompat._files.save import save
    from matcompat._files.writematrix import writematrix
    from matcompat._files.writetable import writetable
    from matcompat._files.xlsread import xlsread
    from matcompat._files.xlswrite import xlswrite
    from matcompat._network.configure import configure, init
    from matcompat._network.constructors import feedforwardnet, fitnet, newff, patternnet
    from matcompat._network.network import Network
    from matcompat._network.perform import perform
    from matcompat._network.sim import sim
    from matcompat._network.train import train
    from matcompat._network.weights import getwb, setwb
    from matcompat._num2str import num2str
    from matcompat._process.premnmx import minmax, postmnmx, premnmx, tramnmx
    from matcompat._random.normal import randn
    from matcompat._random.permutations import dividerand, randperm
    from matcompat._random.stream import rng
    from matcompat._random.uniform import rand, randi, rands
    from matcompat._stats.pca import pca, pcacov
    from matcompat._stats.round import round as round
else:
    # These load on first use, to keep `import matcompat` nearly as quick as `import numpy`.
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
        return sorted({*globals(), *" ".join(_NAMES_BY_MODULE.values()).split()})


# `round` is left out, so that `from matcompat import *` leaves Python's own alone.
__all__ = [
    "ContainerMap",
    "DeletedHandle",
    "Enumeration",
    "FileFormatError",
    "FunctionHandle",
    "MatcompatWarning",
    "Network",
    "Object",
    "ObjectArray",
    "Settings",
    "Struct",
    "StructArray",
    "Undecoded",
    "configure",
    "disp",
    "display",
    "dividerand",
    "feedforwardnet",
    "fitnet",
    "fixunknowns",
    "getwb",
    "importdata",
    "init",
    "load",
    "mapminmax",
    "mapstd",
    "mean",
    "minmax",
    "newff",
    "normalize",
    "num2str",
    "patternnet",
    "pca",
    "pcacov",
    "perform",
    "postmnmx",
    "premnmx",
    "processpca",
    "rand",
    "randi",
    "randn",
    "randperm",
    "rands",
    "readmatrix",
    "readtable",
    "removeconstantrows",
    "removerows",
    "rescale",
    "rng",
    "save",
    "setwb",
    "sim",
    "std",
    "train",
    "tramnmx",
    "writematrix",
    "writetable",
    "xlsread",
    "xlswrite",
    "zscore",
]
