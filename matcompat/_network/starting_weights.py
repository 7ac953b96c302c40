"""Draw a network's starting weights from the random stream, in MATLAB's order."""

import numpy as np

from matcompat._arrays import Array
from matcompat._network.functions import TRANSFER_FUNCTIONS, look_up
from matcompat._network.places import Place, places
from matcompat._network.sizes import source_range
from matcompat._random.uniform import rands
from matcompat._struct import Struct, copied


def initialise(function: str, net: Struct) -> None:
    look_up(function, "net.initFcn", net.initFcn, {"initlay": None})
    every_place = list(places(net))
    for number, layer in enumerate(net.layers.flat):
        rules = {"initnw": _initnw, "initwb": _initwb}
        rule = look_up(function, f"net.layers[{number}].initFcn", layer.initFcn, rules)
        rule(function, net, number, [place for place in every_place if place.position[0] == number])
    remember_start(net)


def _initwb(function: str, net: Struct, number: int, own: list[Place]) -> None:
    """Each weight matrix and bias has a function of its own, or stays as it is."""
    rules = {"rands": rands, "initzero": lambda *shape: np.zeros(shape)}
    for place in sorted(own, key=lambda place: place.cell == "b"):
        if place.about.initFcn:
            rule = look_up(function, f"the initFcn of {place.path}", place.about.initFcn, rules)
            net[place.cell][place.position] = rule(*place.shape)


def _initnw(function: str, net: Struct, number: int, own: list[Place]) -> None:
    layer, path = net.layers[number, 0], f"net.layers[{number}].transferFcn"
    active = look_up(function, path, layer.transferFcn, TRANSFER_FUNCTIONS).active_range
    incoming = [place for place in own if place.cell != "b"]
    # A delayed connection takes its source once for each delay.
    sources = [np.tile(source_range(net, at), (np.size(at.about.delays), 1)) for at in incoming]
    ranges, size = np.vstack([np.empty((0, 2)), *sources]), int(layer.size)
    if active is None or not np.isfinite(ranges).all():
        weights, bias = rands(size, len(ranges)), rands(size, 1)
    else:
        weights, bias = _nguyen_widrow(size, ranges, active)
    for place in own:
        if place.cell == "b":
            net.b[place.position] = bias
        else:
            net[place.cell][place.position], weights = np.hsplit(weights, [place.shape[1]])


def _nguyen_widrow(size: int, ranges: Array, active: tuple[float, float]) -> tuple[Array, Array]:
    """Spread the neurons' active regions evenly over the ranges of the values that vary."""
    all_weights = np.zeros((size, len(ranges)))
    varies = ranges[:, 1] != ranges[:, 0]
    if not varies.any():
        return all_weights, np.zeros((size, 1))
    low, high = ranges[varies].T
    length = (active[1] - active[0]) / 2 * 0.7 * size ** (1 / len(low))
    weights = rands(size, len(low))
    weights *= length / np.linalg.norm(weights, axis=1, keepdims=True)
    spread = np.linspace(-1, 1, size) if size > 1 else np.zeros(1)
    gain = 2 / (high - low)
    bias = length * spread * np.sign(weights[:, 0]) + weights @ (1 - high * gain) + sum(active) / 2
    all_weights[:, varies] = weights * gain
    return all_weights, bias[:, None]


def remember_start(net: Struct) -> None:
    start = Struct({cell: copied(net[cell]) for cell in ("IW", "LW", "b")})
    net["revertProps" if "revertProps" in net else "revert"] = start
