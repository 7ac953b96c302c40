"""The loop that all rules share: record each epoch, keep the best one, and decide when to stop."""

import math
import time
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import warn
from matcompat._network.training.helper_threads import own_threads
from matcompat._network.training.objective import Objective, Point
from matcompat._network.training.progress import Progress
from matcompat._network.training.rules import Rule

_ORDER = "epoch time perf vperf tperf mu gradient gamk ssX val_fail lr"
_DIVERGED = "Performance is not finite."


class Run(NamedTuple):
    states: dict[str, Array]
    stop: str
    best_epoch: int
    best_weights: Array
    goal: float


@np.errstate(all="ignore")
def run_epochs(name: str, rule: Rule, parameters: Mapping[str, float], objective: Objective) -> Run:
    start = time.perf_counter()
    best_weights = objective.weights.copy()
    best_epoch, best, failures = 0, math.inf, 0
    history: list[dict[str, float]] = []
    with Progress(name, parameters) as progress, own_threads(len(best_weights)):
        for epoch, (point, own) in enumerate(
            rule.epochs(Point(objective, best_weights), parameters)
        ):
            vperf = objective.measure(point.w, objective.validation)[0]
            score = vperf if objective.validation else point.perf
            if score < best:
                best_epoch, best, best_weights, failures = epoch, score, point.w, 0
            elif vperf > best:
                failures += 1
            state = {
                "epoch": epoch,
                "time": time.perf_counter() - start,
                "perf": point.perf,
                "vperf": vperf,
                "tperf": objective.measure(point.w, objective.test)[0],
                "gradient": math.sqrt(point.gradient @ point.gradient),
                "val_fail": failures,
                **own,
            }
            history.append(state)
            stop = _reason_to_stop(state, parameters)
            progress.show(state, stop)
            if stop:
                break
    if stop == _DIVERGED:
        _report_divergence(epoch, best_epoch)
    states = {
        key: np.array([at[key] for at in history], float) for key in _ORDER.split() if key in state
    }
    return Run(states, stop, best_epoch, best_weights, parameters["goal"])


def _reason_to_stop(state: Mapping[str, float], parameters: Mapping[str, float]) -> str:
    if not math.isfinite(state["perf"] + state["gradient"]):
        return _DIVERGED
    if state["perf"] <= parameters["goal"]:
        return "Performance goal met."
    if state["epoch"] >= parameters["epochs"]:
        return "Maximum epoch reached."
    if state["time"] >= parameters["time"]:
        return "Maximum time elapsed."
    if state["gradient"] <= parameters["min_grad"]:
        return "Minimum gradient reached."
    if "mu" in state and state["mu"] > parameters["mu_max"]:
        # The quotes are part of MATLAB's text.
        return "'Maximum MU reached.'"
    return "Validation stop." if state["val_fail"] >= parameters["max_fail"] > 0 else ""


def _report_divergence(epoch: int, best_epoch: int) -> None:
    if epoch == 0:
        raise ValueError(
            "train: the performance of the starting weights is not finite. Check the weights for "
            "NaN or Inf, or call init(net), and scale data that holds very large numbers."
        )
    warn(
        f"train: the performance overflowed at epoch {epoch}, so the weights of epoch {best_epoch} "
        "are returned. Lower net.trainParam.lr, or scale the targets with mapminmax."
    )
