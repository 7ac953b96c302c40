"""Gradients and Jacobians against finite differences of the public sim and perform."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import Struct, configure, feedforwardnet, getwb, perform, setwb
from matcompat._network.training import jacobian, objective

SLOPED = ["tansig", "logsig", "purelin", "poslin", "softmax", "radbas", "radbasn", "satlin"]
SLOPED += ["satlins", "tribas", "elliotsig", "elliot2sig"]
OUTPUT_STEPS = [[], ["mapminmax"], ["mapstd", "processpca"], ["removeconstantrows", "mapstd"]]


def point_of(net, x, t):
    sets = [np.arange(x.shape[1]), np.arange(0), np.arange(0)]
    whole = objective.Objective(Struct(net.copy()), x, t, sets)
    return objective.Point(whole, getwb(net).ravel())


def check_derivatives(net, x, t, step=1e-6):
    w, errors, slopes = getwb(net).ravel(), [], []
    for nudge in np.eye(len(w)) * step:
        above, below = setwb(net, w + nudge), setwb(net, w - nudge)
        errors.append((above(x) - below(x)).ravel() / (2 * step))
        slopes.append((perform(above, t, above(x)) - perform(below, t, below(x))) / (2 * step))
    point, square = point_of(net, x, t), np.array(errors) @ np.array(errors).T
    assert point.perf == pytest.approx(perform(net, t, net(x)), rel=1e-12)
    assert abs(point.gradient - slopes).max() <= 1e-6 * max(np.abs(slopes).max(), 1)
    assert abs(point.jacobian_square() - square).max() <= 1e-6 * max(square.max(), 1)


def scattered(net, x, t, random):
    """Configure, and move the weights off the corners of the transfer functions."""
    net = configure(net, x, t)
    return setwb(net, random.normal(0, 0.6, len(getwb(net))))


@given(st.lists(st.integers(1, 3), max_size=3), st.integers(1, 3), st.integers(0, 999), st.data())
def test_any_sizes_transfer_functions_and_connections(hidden, outputs, seed, data):
    random, count = np.random.default_rng(seed), len(hidden) + 1
    x, t = random.normal(size=(2, 6)), random.normal(3, 2, (outputs, 6))
    net = feedforwardnet(hidden)
    for layer in net.layers:
        layer.transferFcn = data.draw(st.sampled_from(SLOPED))
    net.output.processFcns = data.draw(st.sampled_from(OUTPUT_STEPS))
    if outputs > 1 and "removeconstantrows" in net.output.processFcns:
        t[0] = 7
    net.inputConnect = net.inputConnect | (random.random((count, 1)) < 0.4)
    net.layerConnect = np.tril(random.random((count, count)) < 0.8, -1)
    # Without a bias or an input, a layer could sit exactly on a corner.
    net.biasConnect = ~net.inputConnect | (random.random((count, 1)) < 0.7)
    net.performParam.regularization = data.draw(st.sampled_from([0, 0.3]))
    check_derivatives(scattered(net, x, t, random), x, t)


@pytest.mark.parametrize("transfer", [*SLOPED, "netinv"])
@pytest.mark.parametrize("is_cascade", [False, True])
def test_several_linear_outputs_in_several_blocks(transfer, is_cascade, monkeypatch):
    monkeypatch.setattr(objective, "_BLOCK", 0)
    monkeypatch.setattr(objective, "_MOST_KEPT", 0 if is_cascade else 1000)
    monkeypatch.setattr(objective, "_LEAST_SAMPLES", 4)
    monkeypatch.setattr(jacobian, "_PIECE", 0)
    monkeypatch.setattr(jacobian, "_LEAST_SAMPLES", 3)
    monkeypatch.setattr(jacobian, "_TASK", 1)
    random = np.random.default_rng(1)
    x, t = random.normal(size=(2, 19)), random.normal(3, 2, (3, 19))
    net = feedforwardnet(2)
    net.layers[0].transferFcn = transfer
    net.inputConnect = [True, is_cascade]
    net.biases[0].learn = not is_cascade
    check_derivatives(scattered(net, x, t, random), x, t, step=1e-7)


@pytest.mark.parametrize(("classes", "transfer"), [(1, "logsig"), (3, "softmax"), (3, "logsig")])
def test_crossentropy(classes, transfer):
    random = np.random.default_rng(0)
    x, t = random.normal(size=(2, 9)), np.tile(np.eye(3), 3)[:classes]
    net = feedforwardnet(3)
    net.performFcn, net.output.processFcns, net.layers[1].transferFcn = "crossentropy", [], transfer
    check_derivatives(scattered(net, x, t, random), x, t)


def test_two_output_layers():
    random = np.random.default_rng(0)
    x, t = random.normal(size=(2, 9)), random.normal(size=(4, 9))
    net = configure(feedforwardnet(3), x, t[:1])
    net.outputConnect = [True, True]
    check_derivatives(net, x, t)
