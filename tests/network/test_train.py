import io
import itertools
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import threadpoolctl

from matcompat import (
    MatcompatWarning,
    configure,
    fitnet,
    getwb,
    newff,
    patternnet,
    perform,
    rand,
    rng,
    setwb,
    train,
)
from matcompat._engine.threads import no_more_threads
from tests.network.builder import cell, outline, wave
from tests.support import assert_same, layouts

X, T = wave()
RULES = ["trainlm", "trainbr", "trainscg", "traingd", "traingdm", "traingda", "traingdx"]


def line(rule="trainlm", **parameters):
    """y = w·x + b, from w = b = 0."""
    net = setwb(newff([[0, 1]], 1, "purelin", rule), [0, 0])
    net.trainParam = parameters
    return net


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_learns_and_records_what_the_network_does(rule):
    t = (T - 50) / 10
    net = newff(X, t, 4, [], rule)
    net.trainParam.epochs = 60
    before = outline(net)
    trained, tr = train(net, X, t, nargout=2)
    assert outline(net) == before
    assert outline(trained.revert) == outline(net.revert)
    assert tr.best_perf < tr.perf[0] / 2
    assert tr.epoch.tolist() == list(range(tr.num_epochs + 1))
    assert sorted([*tr.trainInd, *tr.valInd, *tr.testInd]) == list(range(1, 41))
    errors = trained(X[:, tr.testInd - 1]) - t[:, tr.testInd - 1]
    assert np.mean(errors**2) == pytest.approx(tr.tperf[tr.best_epoch]) == tr.best_tperf
    assert perform(trained, t * tr.trainMask[0], trained(X)) == pytest.approx(tr.best_perf)


def test_the_steps_of_traingdm_and_traingda():
    # On the one sample (1, 1), both weights are w, and each one's derivative is 4w - 2.
    tr = train(line("traingdm", lr=0.1, mc=0.5, epochs=2), 1, 1, nargout=2)[1]
    np.testing.assert_allclose(tr.perf, (2 * np.array([0, 0.2, 0.36]) - 1) ** 2)
    tr = train(line("traingda", lr=0.6, epochs=2), 1, 1, nargout=2)[1]
    np.testing.assert_allclose(tr.lr, [0.6, 0.42, 0.441])
    np.testing.assert_allclose(tr.perf, [1, 1, 0.68**2])


def test_parameters_of_other_rules_have_no_effect():
    plain, extra = line("traingd", epochs=3), line("traingd", epochs=3, mc=0.9, mu=5)
    assert_same(getwb(train(plain, [0, 1], [1, 3])), getwb(train(extra, [0, 1], [1, 3])))


@pytest.mark.parametrize(
    ("parameters", "stop", "epochs"),
    [
        ({"epochs": 0}, "Maximum epoch reached.", 0),
        ({"time": 0}, "Maximum time elapsed.", 0),
        ({"goal": 0.5}, "Performance goal met.", 1),
        ({"min_grad": 0.1}, "Minimum gradient reached.", 1),
        ({"min_grad": 0, "epochs": np.inf}, "'Maximum MU reached.'", None),
    ],
)
def test_reasons_to_stop(parameters, stop, epochs):
    tr = train(line(**parameters), [0, 1, 2], [1, 3.1, 4.3], nargout=2)[1]
    assert tr.stop == stop
    assert epochs in (None, tr.num_epochs)


def test_the_best_weights_come_back_after_a_validation_stop():
    net = line("traingd", max_fail=4)
    net.divideFcn = "divideind"
    net.divideParam.trainInd, net.divideParam.valInd = 1, 2
    trained, tr = train(net, [1, 1], [1, -1], nargout=2)
    assert (tr.stop, tr.val_fail.tolist(), tr.best_epoch) == (
        "Validation stop.",
        [0, 1, 2, 3, 4],
        0,
    )
    assert not getwb(trained).any()
    net.trainParam.max_fail, net.trainParam.epochs = 0, 1
    tr = train(net, [1, 1], [1, -3], nargout=2)[1]
    assert (tr.trainInd.tolist(), tr.valInd.size, tr.perf[0]) == ([1, 2], 0, 5)


@pytest.mark.parametrize(
    ("name", "sets"),
    [("divideblock", [range(1, 11), [11], [12]]), ("dividetrain", [range(1, 13), [], []])],
)
def test_divisions_that_draw_nothing(name, sets):
    net = line(epochs=0)
    net.divideFcn = name
    rng(4)
    tr = train(net, np.arange(12), np.arange(12), nargout=2)[1]
    assert [tr.trainInd.tolist(), tr.valInd.tolist(), tr.testInd.tolist()] == [*map(list, sets)]
    assert rand() == np.random.RandomState(4).random_sample()


def test_a_second_call_goes_on_from_the_first():
    net = line("traingd", epochs=3)
    twice = train(train(net, X[0], T), X[0], T)
    net.trainParam.epochs = 6
    np.testing.assert_allclose(getwb(twice), getwb(train(net, X[0], T)), rtol=1e-14)


def test_weights_that_do_not_learn_stay():
    net = newff(X, T, 3)
    net.inputWeights[0].learn = False
    trained = train(net, X, T)
    assert_same(trained.IW[0], net.IW[0])
    assert (len(getwb(net)), np.array_equal(trained.LW[1], net.LW[1])) == (7, False)


def test_a_run_that_overflows_says_so():
    with pytest.warns(MatcompatWarning, match="overflowed.*Lower net.trainParam.lr"):
        net, tr = train(line("traingd", lr=1e6), [0, 1], [1, 3], nargout=2)
    assert (tr.best_epoch, tr.stop, getwb(net).any()) == (0, "Performance is not finite.", False)


@pytest.mark.parametrize("rows", [1, 2])
def test_patternnet_classifies(rows):
    t = np.array([X[0] > 1, X[0] <= 1])[:rows]
    net = train(patternnet(3), X, t)
    assert ((net(X) > 0.5) == t).mean() > 0.9
    y = net(X)[0]
    expected = -np.mean(np.log(np.where(t[0], y, 1 - y))) / rows
    assert perform(net, t, net(X)) == pytest.approx(expected)


def test_any_container_class_or_layout_trains_alike():
    x, t = np.round(X * 9), np.round(T)
    net = newff(x, t, 3)
    net.divideFcn, net.trainParam.epochs = "", 3
    expected = getwb(train(net, x, t))
    pairs = [(each, t[0]) for each in layouts(x).values()]
    pairs += [(x.tolist(), t.tolist()), (np.int8(x), np.float32(t))]
    for pair in pairs:
        np.testing.assert_allclose(getwb(train(net, *pair, [], [])), expected, rtol=1e-9)


def test_samples_that_are_all_nan_are_left_out():
    tr = train(line(epochs=0), [1, np.nan, 2], [3, np.nan, 5], nargout=2)[1]
    assert (tr.perf[0], tr.trainInd.tolist()) == (17, [1, 2, 3])


def test_labels_are_matched_or_refused():
    x, t = pd.DataFrame(X, ["a", "b"]), pd.DataFrame(T, ["price"])
    net = train(fitnet(3), x, t.iloc[:, ::-1])
    rng(0)
    np.testing.assert_allclose(getwb(net), getwb(train(fitnet(3), X, T)), rtol=1e-6)
    for same in (net, net.copy(), setwb(net, getwb(net)), pd.read_pickle(pickled(net))):
        y = same(x.loc[["b", "a"]])
        assert y.index.tolist() == ["price"]
        np.testing.assert_allclose(y, net(X))
    assert perform(net, t, y.iloc[:, ::-1]) == pytest.approx(np.mean((net(X) - T) ** 2))
    net.divideFcn, net.trainParam.epochs = "", 1
    np.testing.assert_allclose(getwb(train(net, x.iloc[::-1], t)), getwb(train(net, X, T)))
    for call in (net, lambda wrong: train(net, wrong, t), train(net, X, T)):
        with pytest.raises(ValueError, match="lacks 'b'"):
            call(x.rename({"b": "c"}))
    with pytest.raises(ValueError, match="labels of t"):
        train(net, x, t.rename(columns={0: 99}))


def pickled(value):
    file = io.BytesIO()
    pd.to_pickle(value, file)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("x, t = x.T, t.T", r"x is 40×2 and t is 40×1.*x\.T and t\.T"),
        ("t = t.T", r"Pass t\.T"),
        ("x, t = x[:1].T, t.T", "samples are columns"),
        ("t = t[:, 1:]", "same number of samples"),
        ("net, x = configure(net, x, t), x[:1]", "network takes 2×Q"),
        ("net, t = configure(net, x, t), x", "network gives 1×Q"),
        ("x[0, 3] = np.nan", "partly NaN, first sample 4"),
        ("t[0, 3] = np.inf", "Inf"),
        ("x, t = x[:, :0], t[:, :0]", "empty"),
        ("net.performFcn = 'crossentropy'", "trainlm minimises plain mse"),
        ("net.performParam.regularization = 0.1", "cannot use regularization"),
        ("net.performParam.normalization = 'percent'", "normalization"),
        ("net.trainFcn, net.performFcn = 'trainscg', 'crossentropy'", "targets from 0 to 1"),
        ("net.trainParam.mu_inc = 1", "mu_inc must be finite and above 1"),
        ("net.trainParam.epochs = -1", "epochs must be 0 or more"),
        ("net.trainParam.goal = [1, 2]", "goal must be one number"),
        ("net.divideFcn = 'divideblock'; net.divideParam.valRatio = -1", "ratios"),
        ("net.divideFcn = 'divideind'", "no sample to train on"),
        ("net.divideFcn = 'divideind'; net.divideParam.trainInd = range(9)", "count from 1"),
        ("net.divideFcn = 'divideind'; net.divideParam.trainInd = t > 0", "sample numbers"),
        ("net.divideMode = 'value'", "divideMode"),
        ("net.layers[0].transferFcn = 'hardlim'", "no slope"),
        ("net.inputWeights[0].weightFcn = 'dist'", "'dotprod'"),
        ("net.inputWeights[0].delays = [1, 2]", "delays"),
        ("net.layerConnect = [[0, 1], [1, 0]]", "feedback"),
        ("net.layers[0].size = 4000", "16,001 weights.*trainscg"),
        ("net = configure(net, x, t); net.b[1] = np.nan", "starting weights"),
        ("net = configure(net, x, t); net['IW'][0, 0] = np.ones((2, 3))", "must be 3×2"),
    ],
)
def test_refusals_leave_the_random_stream_alone(edit, message):
    names = {"np": np, "configure": configure, "net": fitnet(3), "x": X.copy(), "t": T.copy()}
    exec(edit, names)
    rng(5)
    with pytest.raises(ValueError, match=f"train: .*{message}"):
        train(names["net"], names["x"], names["t"])
    assert rand() == np.random.RandomState(5).random_sample()


def test_other_arguments_are_refused():
    with pytest.raises(TypeError, match="error weights"):
        train(fitnet(), X, T, [], [], T)
    with pytest.raises(TypeError, match=r"cell.*Pass one matrix"):
        train(fitnet(), cell([[X, X]]), cell([[T, T]]))
    with pytest.raises(TypeError, match="must be a network"):
        train(X, T, fitnet())
    with pytest.raises(TypeError, match="nargout=2"):
        _net, _tr = train(fitnet(), X, T)
    with pytest.raises(ValueError, match="same size"):
        perform(fitnet(), T, T.T)


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


def printed(monkeypatch, stream, seconds_an_epoch, **parameters):
    clock = itertools.count(0, seconds_an_epoch)
    with monkeypatch.context() as patch:
        patch.setattr(time, "perf_counter", lambda: next(clock))
        patch.setattr(sys, "stdout", stream)
        train(line("traingd", epochs=30, **parameters), [0, 1], [1, 3])
    return stream.getvalue()


@pytest.mark.parametrize("kind", [Terminal, Notebook])
def test_a_long_run_rewrites_one_line(monkeypatch, kind):
    text = printed(monkeypatch, kind(), 0.125)
    assert text.startswith("\rtraingd: epoch 7/30, 1.0 s, perf ")
    assert (text.count("\n"), text.count("\r")) == (1, 13)
    assert text.endswith("Maximum epoch reached.\n")


def test_silence(monkeypatch):
    assert printed(monkeypatch, Terminal(), 0.01) == ""
    assert printed(monkeypatch, io.StringIO(), 1) == ""
    assert printed(monkeypatch, Terminal(), 1, showWindow=False) == ""


def test_showcommandline_prints_every_show_epochs(monkeypatch):
    lines = printed(monkeypatch, io.StringIO(), 0, showCommandLine=1, show=12).splitlines()
    assert [each.split()[2] for each in lines] == ["0/30,", "12/30,", "24/30,", "30/30,"]


@pytest.mark.parametrize("show", [0, np.nan])
def test_show_can_ask_for_the_last_line_only(monkeypatch, show):
    assert printed(monkeypatch, io.StringIO(), 0, showCommandLine=1, show=show).count("\n") == 1


def test_ctrl_c_leaves_the_network_as_it_was(monkeypatch):
    class Interrupted(Terminal):
        def write(self, text):
            if "epoch 2/" in text:
                raise KeyboardInterrupt

    net, limits = newff(X, T, 3), threadpoolctl.threadpool_info()
    net.trainParam.showCommandLine, net.trainParam.show = True, 1
    before = outline(net)
    monkeypatch.setattr(sys, "stdout", Interrupted())
    with pytest.raises(KeyboardInterrupt):
        train(net, X, T)
    assert (outline(net), threadpoolctl.threadpool_info()) == (before, limits)


def test_threads_change_no_bit():
    x, t = wave(30_000)
    net, limits = newff(x, t, 12), threadpoolctl.threadpool_info()
    net.divideFcn, net.trainParam.epochs = "divideblock", 2
    with no_more_threads(), threadpoolctl.threadpool_limits(1):
        expected = getwb(train(net, x, t))
    assert_same(getwb(train(net, x, t)), expected)
    with ThreadPoolExecutor(3) as pool:
        for each in pool.map(train, [net] * 3, [x] * 3, [t] * 3):
            np.testing.assert_allclose(getwb(each), expected, rtol=1e-6)
    assert threadpoolctl.threadpool_info() == limits
