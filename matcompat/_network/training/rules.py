"""The training functions by name, with MATLAB's default parameters."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from matcompat._network.functions import look_up
from matcompat._network.training.objective import Epochs, Point
from matcompat._network.training.parameters import checked_number, parameters_of
from matcompat._network.training.trainbr import trainbr
from matcompat._network.training.traingd import traingd
from matcompat._network.training.traingdx import traingdx
from matcompat._network.training.trainlm import trainlm
from matcompat._network.training.trainscg import trainscg
from matcompat._struct import Struct

# J'J of this many weights takes 1.8 GB, and a step holds three such matrices.
_MOST_JACOBIAN_WEIGHTS = 15_000


class Rule(NamedTuple):
    epochs: Callable[[Point, Mapping[str, float]], Epochs]
    defaults: Mapping[str, Any]

    @property
    def uses_jacobian(self) -> bool:
        return self.epochs in (trainlm, trainbr)


def _defaults(min_grad: float, own: Mapping[str, float], max_fail: int = 6) -> dict[str, Any]:
    shown = {"showWindow": np.True_, "showCommandLine": np.False_, "show": 25}
    limits = {"epochs": 1000, "time": np.inf, "goal": 0, "min_grad": min_grad, "max_fail": max_fail}
    return {**shown, **limits, **own}


_DAMPING = {"mu": 0.001, "mu_dec": 0.1, "mu_inc": 10, "mu_max": 1e10}
_ADAPTIVE_RATE = {"lr": 0.01, "lr_inc": 1.05, "lr_dec": 0.7, "max_perf_inc": 1.04}

RULES = {
    "trainlm": Rule(trainlm, _defaults(1e-7, _DAMPING)),
    "trainbr": Rule(trainbr, _defaults(1e-7, _DAMPING | {"mu": 0.005}, max_fail=0)),
    "trainscg": Rule(trainscg, _defaults(1e-6, {"sigma": 5e-5, "lambda": 5e-7})),
    "traingd": Rule(traingd, _defaults(1e-5, {"lr": 0.01})),
    "traingdm": Rule(traingd, _defaults(1e-5, {"lr": 0.01, "mc": 0.9})),
    "traingda": Rule(traingdx, _defaults(1e-5, _ADAPTIVE_RATE)),
    "traingdx": Rule(traingdx, _defaults(1e-5, _ADAPTIVE_RATE | {"mc": 0.9})),
}

# Scripts set these whichever rule they train with. mem_reduc is from version 6.
HARMLESS_PARAMETERS = {name for rule in RULES.values() for name in rule.defaults} | {"mem_reduc"}


def read_rule(net: Struct, regularization: float) -> tuple[Rule, dict[str, float]]:
    """Return the network's rule with its own parameters, and no others."""
    rule = look_up("train", "net.trainFcn", net.trainFcn, RULES)
    if rule.uses_jacobian and (net.performFcn != "mse" or regularization):
        cause = "regularization" if regularization else net.performFcn
        raise ValueError(
            f"train: {net.trainFcn} minimises plain mse, and cannot use {cause}. Set net.trainFcn "
            "to 'trainscg', or net.performFcn to 'mse', which also resets regularization."
        )
    given = parameters_of(net, "trainParam")
    return rule, {
        name: checked_number("train", "trainParam", name, given.get(name, default))
        for name, default in rule.defaults.items()
    }


def check_weight_count(net: Struct, count: int) -> None:
    if not count:
        raise ValueError("train: no weight or bias has `learn` set, so there is nothing to train.")
    if RULES[net.trainFcn].uses_jacobian and count > _MOST_JACOBIAN_WEIGHTS:
        raise ValueError(
            f"train: the network has {count:,} weights, and {net.trainFcn} takes at most "
            f"{_MOST_JACOBIAN_WEIGHTS:,}, because its memory grows with their square. "
            "Set net.trainFcn to 'trainscg'."
        )
