"""traingda and traingdx: gradient descent at a rate that adapts, without and with momentum."""

from collections.abc import Mapping

from matcompat._network.training.objective import Epochs, Point


def traingdx(point: Point, parameters: Mapping[str, float]) -> Epochs:
    rate, momentum = parameters["lr"], parameters.get("mc", 0)
    step = -rate * point.gradient
    while True:
        yield point, {"lr": rate}
        # MATLAB's documentation has mc in place of 1 - mc, but its saved runs do not.
        step = momentum * step - (1 - momentum) * rate * point.gradient
        trial = point.moved(step)
        if trial.perf / point.perf <= parameters["max_perf_inc"]:
            rate *= parameters["lr_inc"] if trial.perf < point.perf else 1
            point = trial
        else:
            rate *= parameters["lr_dec"]
            step = -rate * point.gradient
