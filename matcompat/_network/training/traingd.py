"""traingd and traingdm: gradient descent at a fixed rate, without and with momentum."""

from collections.abc import Mapping

from matcompat._network.training.objective import Epochs, Point


def traingd(point: Point, parameters: Mapping[str, float]) -> Epochs:
    rate, momentum = parameters["lr"], parameters.get("mc", 0)
    step = -rate * point.gradient
    while True:
        yield point, {}
        step = momentum * step - (1 - momentum) * rate * point.gradient
        point = point.moved(step)
