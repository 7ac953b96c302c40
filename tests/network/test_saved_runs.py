"""Follow the runs that MATLAB saved: the same starting weights, division, steps and record."""

import numpy as np
import pytest

from matcompat import (
    Struct,
    configure,
    dividerand,
    feedforwardnet,
    fitnet,
    getwb,
    init,
    mapminmax,
    newff,
    patternnet,
    rand,
    rng,
    setwb,
    train,
)
from tests.support import corpus_entries, corpus_workspace

ENTRIES = corpus_entries("training/manifest.json")
STOPS = {
    "goal": "Performance goal met.",
    "epochs": "Maximum epoch reached.",
    "min_grad": "Minimum gradient reached.",
    "validation": "Validation stop.",
}
CONSTRUCTORS = {
    "Feed-Forward": feedforwardnet,
    "Function Fitting": fitnet,
    "Pattern Recognition": patternnet,
}


def checks(kind):
    return [
        pytest.param(entry, check, id=f"{entry['file']}-{number}")
        for entry in ENTRIES
        for number, check in enumerate(entry["checks"])
        if check["kind"] == kind
    ]


def value(entry, expression):
    files = {"s": entry["file"], **entry.get("with", {})}
    return eval(
        expression,
        {"np": np, **{name: corpus_workspace("training", file) for name, file in files.items()}},
    )


def go_to(check, draws_before=0):
    rng(check.get("seed", 0))
    rand(1, check["skip"] - draws_before)


def vector(weights):
    """The weights in getwb's order, from a struct with IW, LW and b."""
    cells = [np.asarray(weights[name]) for name in ("b", "IW", "LW")]
    return np.concatenate([np.ravel(each, "F") for row in np.hstack(cells) for each in row])


def distance(ours, saved):
    return abs(np.ravel(ours) - saved).max() / abs(saved).max()


def rebuilt(saved, x=None, t=None):
    """Call the constructor that made a saved network, and make the edits that its script made."""
    sizes = [layer.size for layer in saved.layers.flat]
    transfers = [layer.transferFcn for layer in saved.layers.flat]
    if x is None:
        x, t = saved.inputs[0, 0].range, saved.outputs[0, -1].range
    if saved.layers[0, 0].name == "Layer":
        return newff(saved.inputs[0, 0].range, sizes, transfers)
    if saved.name.startswith("Custom"):
        return newff(x, t, sizes[:-1], transfers)
    net = CONSTRUCTORS.get(saved.name.removesuffix(" Neural Network"), feedforwardnet)(sizes[:-1])
    net.inputConnect, net.layerConnect = saved.inputConnect, saved.layerConnect
    for layer, name in zip(net.layers, transfers, strict=True):
        layer.transferFcn = name
    net.input.processFcns = saved.inputs[0, 0].processFcns
    if saved.performFcn == "mse":
        net.output.processParams[1].ymin = -1
    return net


def without_delays(saved, series):
    """A static network that takes the last two values of a series, scaled as the series is."""
    net = feedforwardnet(saved.layers[0].size)
    net.input.processFcns = []
    scaled = mapminmax("apply", series, saved.inputs[0].processSettings[0])
    return configure(net, [[-1, 1]] * 2, saved.output.range), np.vstack(
        [scaled[:, 1:-1], scaled[:, :-2]]
    )


def take_functions(net, saved):
    for kind in ("train", "divide", "perform"):
        net[f"{kind}Fcn"] = saved[f"{kind}Fcn"]
        net[f"{kind}Param"] = saved[f"{kind}Param"]


@pytest.mark.parametrize(("entry", "check"), checks("init"))
def test_init_draws_matlabs_weights(entry, check):
    go_to(check)
    net = init(value(entry, check["net"]))
    expected = vector(value(entry, check["expected"]))
    assert distance(getwb(net), expected) <= check["tolerance"]["weights"]
    assert distance(vector(net.get("revert") or net.revertProps), expected) <= 1e-14


@pytest.mark.parametrize(
    ("entry", "check"), [at for at in checks("init") if "lags" not in at.values[1]]
)
def test_the_constructors_draw_matlabs_weights(entry, check):
    saved = value(entry, check["net"])
    go_to(check, 21 * saved.name.startswith("Pattern"))
    net = rebuilt(saved)
    if not net.inputs[0].size:
        net = configure(net, saved.inputs[0, 0].range, saved.outputs[0, -1].range)
    expected = vector(value(entry, check["expected"]))
    assert distance(getwb(net), expected) <= check["tolerance"]["weights"]


@pytest.mark.parametrize(("entry", "check"), checks("divide"))
def test_the_division_is_matlabs(entry, check):
    expected = [np.ravel(each).tolist() for each in value(entry, check["expected"])]
    ratios, q = Struct(value(entry, check["net"]).divideParam), sum(map(len, expected))
    net = newff([[0, 1]], 1)
    net.divideFcn, net.trainParam.epochs = "dividerand", 0
    net.divideParam = ratios
    go_to(check)
    tr = train(net, np.zeros(q), np.zeros(q), nargout=2)[1]
    assert [tr.trainInd.tolist(), tr.valInd.tolist(), tr.testInd.tolist()] == expected
    go_to(check)
    assert [each.tolist() for each in dividerand(q, *ratios.values())] == expected


def compare(entry, check, net, tr):
    tolerance = check["tolerance"]
    if check.get("final", True):
        assert distance(getwb(net), vector(value(entry, check["net"]))) <= tolerance["weights"]
    if "stop" in check:
        expected = check["epochs"], check["best_epoch"], STOPS[check["stop"]]
        assert (tr.num_epochs, tr.best_epoch, tr.stop) == expected
    if "record" in check:
        record = value(entry, check["record"])
        assert (list(tr), list(tr.states)) == (list(record), list(record.states.flat))
        for name in tolerance.keys() - {"weights"}:
            expected = record[name][0, : check.get("first_epochs", record[name].size) + 1]
            np.testing.assert_allclose(tr[name], expected, rtol=tolerance[name], err_msg=name)
        for name in ("trainInd", "valInd", "testInd"):
            assert tr[name].tolist() == np.ravel(record[name]).tolist()
        for name in ("trainMask", "valMask", "testMask"):
            masks = np.hstack([np.atleast_2d(each) for each in record[name].flat])
            np.testing.assert_array_equal(tr[name][0], masks)


@pytest.mark.parametrize(("entry", "check"), checks("train"))
def test_a_loaded_network_takes_matlabs_steps(entry, check):
    saved, x, t, start = (value(entry, check[name]) for name in ("net", "x", "t", "start"))
    net = saved
    if "lags" in check:
        net, x = without_delays(saved, x)
        take_functions(net, saved)
    net = setwb(net, vector(start) if isinstance(start, Struct) else start)
    net.trainParam.showCommandLine = False
    if check["division"] == "dividerand":
        go_to(check)
    elif check["division"] != "all" and net.divideFcn != "divideblock":
        net.divideFcn = "divideind"
        net.divideParam = dict(zip(net.divideParam, value(entry, check["division"]), strict=True))
    net.trainParam.epochs = check.get("first_epochs", net.trainParam.epochs)
    compare(entry, check, *train(net, x, t, nargout=2))


def whole_scripts():
    """The runs whose starting weights are known draws, and whose division, if any, follows them."""
    for entry, check in (each.values for each in checks("train")):
        kinds = {at["kind"]: at for at in entry["checks"] if at["net"] == check["net"]}
        if "init" in kinds and check["start"].endswith("revert") and "first_epochs" not in check:
            yield pytest.param(entry, check, kinds["init"], id=f"{entry['file']}-{check['net']}")


@pytest.mark.parametrize(("entry", "check", "drawn"), list(whole_scripts()))
def test_a_script_from_rng_to_train(entry, check, drawn):
    saved, x, t = (value(entry, check[name]) for name in ("net", "x", "t"))
    go_to(drawn, 21 * saved.name.startswith("Pattern"))
    net, x = without_delays(saved, x) if "lags" in check else (rebuilt(saved, x, t), x)
    take_functions(net, saved)
    net.trainParam.showCommandLine = False
    compare(entry, check, *train(net, x, t, nargout=2))
