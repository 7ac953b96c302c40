import copy
import math
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from matcompat import MatcompatWarning, Struct, load, mapminmax, save, sim
from tests.network.builder import cell, network, one_layer, port
from tests.support import assert_same, corpus_entries, measurements, saved, workspace_checks

NETWORKS = [
    pytest.param(entry["file"], net, id=f"{entry['file']}-{net['at']}")
    for entry in corpus_entries("workspaces/manifest.json")
    for net in entry["networks"]
]


def scaled_network():
    """Inputs span 0..10, targets span 100..200, and the one weight is 0.5."""
    inputs = [port(1, [("mapminmax", mapminmax([0, 10])[1])])]
    outputs = {0: port(1, [("mapminmax", mapminmax([100, 200])[1])])}
    return network(inputs, {(0, 0): [[0.5]]}, {}, {}, ["purelin"], outputs)


@pytest.mark.parametrize(("file", "check"), workspace_checks("sim"))
def test_outputs_that_matlab_saved(file, check):
    y, expected = sim(saved(file, check["net"]), saved(file, check["x"])), saved(file, check["y"])
    assert y.shape == expected.shape
    assert abs(y - expected).max() <= (0 if check["exact"] else 1e-11 * abs(expected).max())


@pytest.mark.parametrize(("file", "entry"), NETWORKS)
def test_every_saved_network_runs_or_says_why_not(file, entry):
    net, x = saved(file, entry["at"]), measurements((entry.get("input_rows", 1), 7)) / 100
    if not entry["static"] or file == "2013_patternnet_v7_no_change.mat":
        with pytest.raises(ValueError, match="not configured" if entry["static"] else "delays"):
            sim(net, x)
    else:
        y = sim(net, x)
        assert y.shape == (entry["output_rows"], 7)
        assert np.isfinite(y).all()


@pytest.mark.filterwarnings("ignore:Duplicate variable name")
@pytest.mark.parametrize("options", [{}, {"simplify_cells": True}, {"struct_as_record": False}])
def test_a_network_from_loadmat(corpus, options):
    file = "2019_cascadeforwardnet_sim.mat"
    net = scipy.io.loadmat(corpus / "workspaces" / file, variable_names=["net"], **options)["net"]
    np.testing.assert_allclose(sim(net, saved(file, "ptest")), saved(file, "atest"), rtol=1e-11)


def test_the_scaling_inside_the_network_is_applied(tmp_path):
    save(tmp_path / "model.mat", net=scaled_network())
    net = load(tmp_path / "model.mat").net
    assert sim(net, 7.5) == 162.5
    assert_same(sim(net, [7.5, 5]), [162.5, 150])
    assert_same(sim(net, np.float32([[5]])), np.float32([[150]]))
    assert sim(net, np.empty((1, 0))).shape == (1, 0)


def test_a_plain_struct_with_only_the_fields_that_sim_reads(tmp_path):
    net = Struct(inputConnect=True, layerConnect=False, biasConnect=False, outputConnect=True)
    net.inputs, net.outputs = scaled_network().inputs, scaled_network().outputs
    net.layers = cell([[Struct(size=1, netInputFcn="netsum", transferFcn="purelin")]])
    net.inputWeights, net.IW = cell([[Struct(weightFcn="dotprod", delays=0)]]), cell([[0.5]])
    save(tmp_path / "model.mat", net=net)
    assert_same(sim(load(tmp_path / "model.mat").net, [7.5, 10]), [162.5, 175])


@given(st.integers(0, 100), st.sampled_from([1, 64, 65, 60_001]), st.sampled_from("CF"))
def test_any_connections_and_any_number_of_samples(seed, samples, order):
    random = np.random.default_rng(seed)
    w1, w2, w3, w4, bias = (random.normal(size=s) for s in [(3, 2), (2, 1), (2, 3), (3, 1), (3, 1)])
    x = np.asarray(random.normal(size=(3, samples)), order=order)
    # The second layer feeds the first, and both are outputs.
    iw, lw = {(1, 0): w1, (1, 1): w4, (0, 1): w2}, {(0, 1): w3}
    net = network(
        [port(2), port(1)], iw, lw, {1: bias}, ["purelin", "tansig"], {0: port(2), 1: port(3)}
    )
    hidden = np.tanh(w1 @ x[:2] + w4 @ x[2:] + bias)
    expected = np.vstack([w2 @ x[2:] + w3 @ hidden, hidden])
    assert abs(sim(net, x) - expected).max() < 1e-13
    outputs = sim(net, cell([[x[:2]], [x[2:]]]))
    assert outputs.shape == (2, 1)
    assert abs(outputs[1, 0] - hidden).max() < 1e-13


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tansig", [-1, 0, math.tanh(0.5), 1]),
        ("logsig", [0, 0.5, 1 / (1 + math.exp(-0.5)), 1]),
        ("poslin", [0, 0, 0.5, 999]),
        ("softmax", [0, 0, 0, 1]),
        ("compet", [0, 0, 0, 1]),
        ("radbas", [0, 1, math.exp(-0.25), 0]),
        ("radbasn", [0, 1 / (1 + math.exp(-0.25)), 1 / (1 + math.exp(0.25)), 0]),
        ("hardlim", [0, 1, 1, 1]),
        ("hardlims", [-1, 1, 1, 1]),
        ("satlin", [0, 0, 0.5, 1]),
        ("satlins", [-1, 0, 0.5, 1]),
        ("tribas", [0, 1, 0.5, 0]),
        ("netinv", [-1 / 999, np.inf, 2, 1 / 999]),
        ("elliotsig", [-0.999, 0, 1 / 3, 0.999]),
        ("elliot2sig", [-998001 / 998002, 0, 0.2, 998001 / 998002]),
    ],
)
def test_transfer_functions(name, expected):
    net = one_layer(np.eye(4), name)
    np.testing.assert_allclose(sim(net, [-999, 0, 0.5, 999]), expected, rtol=1e-14)
    assert np.isnan(sim(net, [np.nan] * 4)).all()


@pytest.mark.parametrize("samples", [1, 20_000])
@pytest.mark.parametrize(
    ("name", "expected"),
    [("dist", 5), ("negdist", -5), ("mandist", 7), ("boxdist", 4), ("normprod", 1.6)],
)
def test_weight_functions(name, expected, samples):
    net = one_layer([[1, 2]])
    net.inputWeights[0, 0].weightFcn = name
    np.testing.assert_allclose(sim(net, np.tile([[4], [6]], samples)), expected)


def test_labels_of_samples_are_kept():
    y = sim(one_layer([[1, 1]]), pd.DataFrame({"p": [1, 2], "q": [3, 4]}))
    assert y.to_dict("list") == {"p": [3], "q": [7]}


def set_item(container, key, value):
    container[key] = value


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda net: set_item(net.IW[0, 0], 0, 1), 175),
        (lambda net: set_item(net.IW, (0, 0), np.float64(1)), 175),
        (lambda net: set_item(net.layers[0, 0], "transferFcn", "hardlim"), 200),
        (lambda net: set_item(net.inputs[0, 0].processSettings[0, 0].xoffset, 0, 2.5), 150),
        (lambda net: set_item(net.outputs[0, 0].processSettings[0, 0], "ymin", 0), 112.5),
        (lambda net: set_item(net.outputs, (0, 0), port(1)), 0.25),
    ],
)
def test_an_edit_between_calls_is_seen(edit, expected):
    net = scaled_network()
    assert sim(net, 7.5) == 162.5
    twin = copy.deepcopy(net)
    edit(net)
    assert (sim(net, 7.5), sim(twin, 7.5)) == (expected, 162.5)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda net: set_item(net.inputWeights[0, 0], "delays", [1, 2]), r"delays \[1 2\]"),
        (lambda net: set_item(net.layers[0, 0], "transferFcn", "print"), "unknown.*'print'"),
        (lambda net: set_item(net.inputs[0, 0].processFcns, (0, 0), "mine"), "unknown.*'mine'"),
        (lambda net: set_item(net.IW, (0, 0), np.ones((1, 2))), r"IW\{1,1\} is 1×2, not 1×1"),
        (lambda net: net.pop("outputs"), "no field 'outputs'"),
    ],
)
def test_refusals(edit, message):
    net = scaled_network()
    edit(net)
    with pytest.raises(ValueError, match=f"sim: .*{message}"):
        sim(net, 1)


def test_feedback_wrong_sizes_and_other_things():
    loop = network([port(1)], {(0, 0): [[1]]}, {(0, 0): [[1]]}, {}, ["purelin"], {0: port(1)})
    with pytest.raises(ValueError, match="feedback cycle"):
        sim(loop, 1)
    with pytest.raises(ValueError, match=r"5×2, but the network takes 2×Q.*x\.T"):
        sim(one_layer([[1, 2]]), np.ones((5, 2)))
    with pytest.raises(TypeError, match="dlnetwork"):
        sim(Struct.of_class("dlnetwork", {}), 1)
    with pytest.raises(TypeError, match=r"fields \['net'\]"):
        sim(Struct(net=loop), 1)


def test_a_version_9_network_that_is_not_decoded(corpus, monkeypatch):
    file = corpus / "workspaces" / "2025_fitnet_v9.mat"
    monkeypatch.setitem(sys.modules, "matio", None)
    with pytest.warns(MatcompatWarning, match="undecoded"):
        placeholder = load(file).net
    opaque = next(value for name, value in scipy.io.loadmat(file).items() if name[0] != "_")
    for net in (placeholder, opaque):
        with pytest.raises(TypeError, match=r"opaque object.*mat-io"):
            sim(net, [1, 2])
