"""The lines that scripts write between the constructor and train."""

import numpy as np
import pytest

from matcompat import (
    MatcompatWarning,
    Struct,
    configure,
    feedforwardnet,
    fitnet,
    getwb,
    init,
    newff,
    patternnet,
    rand,
    rands,
    rng,
    setwb,
    train,
)
from tests.network.builder import one_layer, outline, wave
from tests.support import assert_same

X, T = wave()


def small():
    return newff([[0, 1], [0, 1]], [3, 1], ["tansig", "purelin"])


def test_weights_are_set_by_one_index_or_two_in_any_letter_case():
    net, w, b, v = small(), np.arange(6.0).reshape(3, 2) / 9, np.array([1, 0, -1]), [2, 3, 4]
    net.iw[0, 0], net.b[0], net.Lw[1, 0], net.B[-1] = w, b, v, 5
    np.testing.assert_allclose(net(X), [v @ np.tanh(w @ X + b[:, None]) + 5])
    assert_same(getwb(net), np.r_[b, w.ravel("F"), 5, v][:, None])
    assert (net.IW[0] is net.IW[0, 0], net.LW[1] is net.LW[1, 0]) == (True, True)
    w[:] = 0
    net.IW[0][0, 0] = 7
    assert net.IW[0, 0].tolist()[0] == [7, 1 / 9]


def test_whole_cells_of_weights():
    net, other = small(), small()
    net.IW, net.LW, net.b = other.IW, other.LW, [other.b[0], other.b[1]]
    assert_same(getwb(net), getwb(other))
    assert not np.shares_memory(net.IW[0], other.IW[0])


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        (
            "net.IW[0, 0] = np.ones((2, 3))",
            ValueError,
            r"IW\[0, 0\] must be 3×2, got 2×3. Transpose",
        ),
        ("net.IW[0, 0] = np.ones(6)", ValueError, "order='F'"),
        ("net.b[1] = np.ones((3, 1))", ValueError, r"net.b\[1\] must be 1×1, got 3×1"),
        ("net.b[0] = 'abc'", TypeError, "must be numeric"),
        ("net.IW[1, 1] = np.ones((3, 2))", IndexError, "counts from 0"),
        ("net.layers[2].transferFcn = 'logsig'", IndexError, "net.layers is a 2×1 cell"),
        ("net.IW[1] = np.ones((3, 2))", ValueError, r"IW\[1, 0\] is not connected"),
        ("net.IW = np.ones((3, 2))", ValueError, "2×1 cell"),
        ("net.b = [[1, 2, 3], [1, 2]]", ValueError, "must be 1×1"),
        ("net.trainFnc = 'traingd'", AttributeError, "Did you mean 'trainFcn'"),
        ("net.layers[0].transfer = 'logsig'", AttributeError, "Did you mean 'transferFcn'"),
        ("net.layers.transferFcn = 'logsig'", AttributeError, r"net.layers\[0\].transferFcn"),
        ("net.trainParams.epochs = 5", AttributeError, "Did you mean 'trainParam'"),
        ("net.trainFcn = 'trainrp'", ValueError, "unsupported function 'trainrp'.*'trainlm'"),
        ("net.performFcn = 'sse'", ValueError, "'sse'"),
        ("net.divideFcn = 'divideint'", ValueError, "'divideint'"),
        ("net.layers[0].size = 2.5", ValueError, "whole number"),
        ("net.layers[0].size = 20_001", ValueError, "at most 20,000"),
        ("net.outputs[0].processFcns = []", AttributeError, "not connected.*counts from 0"),
        ("net.input.processParams = [{}]", AttributeError, "one parameter"),
        ("net.numLayers = 3", AttributeError, "cannot be set"),
        ("net.inputs[0].size = 3", AttributeError, "cannot be set"),
        ("net.inputs[0].processFcns = ['mapmin']", ValueError, "'mapmin'"),
        ("net.biasConnect = [1, 1, 1]", ValueError, "must be 2×1"),
        ("net.layers[0].transferFcn = 'relu'", ValueError, "'relu'.*'poslin'"),
        ("net.b[:, 0] = [np.ones(4), np.ones(1)]", IndexError, "one item at a time"),
        ("net.input.exampleInput = np.ones((2, 5))", AttributeError, "cannot be set"),
        ("net.trainParam = 5", TypeError, "must be a struct"),
    ],
)
def test_a_wrong_line_says_why_and_changes_nothing(line, error, message):
    net = small()
    before = outline(net)
    with pytest.raises(error, match=message):
        exec(line, {"np": np, "net": net})
    assert outline(net) == before


def test_weights_wait_until_the_network_is_configured():
    with pytest.raises(ValueError, match="configure"):
        fitnet(3).b[0] = [1, 2, 3]
    with pytest.raises(ValueError, match="configure"):
        setwb(fitnet(3), [1, 2, 3])
    with pytest.raises(ValueError, match="not configured"):
        fitnet(3)(X)


@pytest.mark.parametrize("shape", [(12,), (13, 2), (14, 1)])
def test_setwb_refuses_another_length(shape):
    with pytest.raises(ValueError, match="has 13 weights"):
        setwb(small(), np.ones(shape))


def test_a_function_brings_its_default_parameters():
    net = fitnet()
    net.trainParam.epochs = 5
    net.trainFcn, net.divideFcn = "trainscg", "divideind"
    assert (net.trainParam.epochs, net.trainParam.lambda_, "mu" in net.trainParam) == (
        1000,
        5e-7,
        False,
    )
    assert list(net.divideParam) == ["trainInd", "valInd", "testInd"]
    net.divideParam.trainInd = range(1, 4)
    assert_same(net.divideParam.trainInd, [[1.0, 2, 3]])
    net.divideFcn = []
    assert (net.divideFcn, len(net.divideParam)) == ("", 0)


def test_parameters_are_known_in_any_case_and_a_misspelt_one_warns():
    net = fitnet()
    net.trainparam.EPOCHS, net.trainParam.LR, net.trainParam["mc"] = 7, 0.1, 0.5
    assert (net.trainParam.epochs, list(net.trainParam)[-2:]) == (7, ["lr", "mc"])
    with pytest.warns(MatcompatWarning, match="no field 'epoch'. Did you mean 'epochs'") as caught:
        net.trainParam.epoch = 9
    assert (caught[0].filename, net.trainParam.epochs) == (__file__, 7)
    with pytest.warns(MatcompatWarning, match="'goals'"):
        net.trainParam = {"Epochs": 3, "goals": 1}
    assert (net.trainParam.epochs, net.trainParam.mu) == (3, 0.001)
    with pytest.warns(MatcompatWarning, match="net.divideFcn is 'dividerand'"):
        net.divideParam.trainInd = [1, 2]


def test_parameters_are_copied_from_another_network():
    net, other = fitnet(), fitnet()
    net.trainParam = other.trainParam
    other.trainParam.epochs = 1
    assert net.trainParam.epochs == 1000


def test_a_transfer_function_brings_its_range_to_the_next_init():
    edited = small()
    edited.layers[0].transferFcn, edited.layers[1].transferFcn = "logsig", "tansig"
    assert edited.layers[0].range.tolist() == [[0, 1]] * 3
    rng(3)
    expected = getwb(newff([[0, 1], [0, 1]], [3, 1], ["logsig", "tansig"]))
    rng(3)
    assert_same(getwb(init(edited)), expected)


def test_a_resized_layer_is_initialised_by_train():
    net = newff(X, T, 3)
    net.layers[0].size = 5
    assert net.numWeightElements == 21
    with pytest.raises(ValueError, match="not configured"):
        net(X)
    rng(1)
    trained = train(net, X, T)
    rng(1)
    assert_same(getwb(trained), getwb(train(newff(X, T, 5), X, T)))


def test_a_new_connection_starts_at_zero_even_if_it_is_made_in_place():
    net = small()
    net.inputConnect[1] = True
    net.biasConnect[0] = False
    assert getwb(net).shape == (12, 1)
    assert (net.IW[1].tolist(), net.b[0].size, net.inputConnect.sum()) == ([[0, 0]], 0, 2)
    np.testing.assert_allclose(net(X), net.LW[1] @ np.tanh(net.IW[0] @ X) + net.b[1])


def test_edited_process_functions_are_fitted_again():
    net = newff(X, T, 3)
    net.inputs[0].processParams[0].ymin = 0
    np.testing.assert_allclose(net.input.processedRange, [[0, 1], [0, 1]])
    net.input.processFcns = ["mapstd"]
    np.testing.assert_allclose(net.input.processSettings[0].xmean[:, 0], X.mean(axis=1))
    net.outputs[1].processFcns = []
    p = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, ddof=1, keepdims=True)
    np.testing.assert_allclose(net(X), net.LW[1] @ np.tanh(net.IW[0] @ p + net.b[0]) + net.b[1])
    with pytest.raises(ValueError, match="ymin must be less"):
        newff(X, T, 3).input.processParams[0].ymin = 2


def test_process_functions_that_need_the_data_wait_for_train():
    net = configure(fitnet(3), X, T)
    net.input.processFcns = "mapstd"
    with pytest.raises(ValueError, match="not configured"):
        net(X)
    settings = train(net, X, T).input.processSettings[0]
    np.testing.assert_allclose(settings.xstd[:, 0], X.std(axis=1, ddof=1))


def test_the_process_functions_of_a_generated_script_keep_a_patternnet_on_0_to_1():
    net = patternnet(3)
    net.input.processFcns = net.output.processFcns = ["removeconstantrows", "mapminmax"]
    net.divideMode, net.plotFcns = "sample", ["plotperform", "ploterrhist"]
    net = configure(net, X, [X[0] > 0, X[0] <= 0])
    np.testing.assert_allclose(net(X).sum(axis=0), 1)
    assert net.plotParams[1].bins == 20


def test_initwb_uses_the_function_of_each_weight():
    net = small()
    net.layers[0].initFcn = net.layers[1].initFcn = "initwb"
    net.inputWeights[0, 0].initFcn, net.biases[0].initFcn = "rands", "initzero"
    rng(2)
    drawn = init(net)
    rng(2)
    assert_same(drawn.IW[0], rands(3, 2))
    assert (drawn.b[0].any(), drawn.LW[1].tolist()) == (False, net.LW[1].tolist())


def test_a_connection_is_set_through_its_row_too():
    net = small()
    net.inputConnect[1][0] = 1
    net.layerConnect.copy()[1][0] = 0
    assert (net.IW[1].tolist(), net.numWeightElements) == ([[0, 0]], 15)


def test_a_slice_of_a_cell_lists_its_items():
    net = fitnet([2, 3])
    for layer in net.layers[:-1]:
        layer.TransferFcn = "LOGSIG"
    assert [layer.transferFcn for layer in net.layers] == ["logsig", "logsig", "purelin"]


def test_counts_serve_as_sizes_and_stay_doubles_inside():
    net = small()
    genes = np.arange(net.numWeightElements)
    net.iw[0, 0] = genes[:6].reshape(net.layers[0].size, net.inputs[0].size, order="F")
    assert [net.layers[i].size for i in range(net.numLayers)] == [3, 1]
    assert net.IW[0].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert outline(net)["net.numLayers"][0] == "float64"


def test_empty_braces_and_brackets_and_names_in_capitals():
    net = newff(X, T, 3, {}, "", [], "MSE")
    net.input.processFcns, net.divideParam, net.layers[0].initFcn = {}, [], "INITNW"
    assert (net.input.processFcns.size, net.divideParam.valRatio) == (0, 0.15)
    assert init(net).layers[0].transferFcn == "tansig"
    assert newff([[0, 1]], [3, 1], {}, "traingd").trainFcn == "traingd"
    assert patternnet(3, np.empty((0, 0)), []).trainFcn == "trainscg"


def test_parameters_can_be_set_where_version_6_saved_none():
    net = small()
    vars(net)["trainParam"] = np.empty((0, 0))
    net.trainParam.epochs = 2
    assert train(net, X, T, nargout=2)[1].num_epochs == 2


def test_userdata_is_free():
    net = small()
    net.userdata.Scale = {"low": 1}
    net.copy().userdata.Scale["low"] = 2
    assert (type(net.userdata), net.userdata.Scale) == (Struct, {"low": 1})


def test_the_forms_of_newff():
    def summary(net):
        layers = [(layer.size, layer.transferFcn) for layer in net.layers]
        return layers, list(net.input.processFcns), net.trainFcn, net.divideFcn

    assert summary(newff([[0, 1]], [2, 1])) == ([(2, "tansig"), (1, "tansig")], [], "trainlm", "")
    assert summary(newff([0, 1], 2, "LOGSIG", "TrainGD")) == ([(2, "logsig")], [], "traingd", "")
    assert summary(newff([[0, 1]], T, 2)) == summary(newff(X, T, 2))
    assert summary(newff(X, T)) == ([(1, "purelin")], ["mapminmax"], "trainlm", "dividerand")
    net = newff(X, T, 2, ("logsig",), [], "learngd", "mse", ["mapstd"], [], "divideblock")
    assert summary(net) == ([(2, "logsig"), (1, "purelin")], ["mapstd"], "trainlm", "divideblock")
    assert (net.output.processFcns.size, dict(net.biases[0].learnParam)) == (0, {"lr": 0.01})
    assert [layer.size for layer in feedforwardnet([]).layers] == [0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, [3, 1], ["tansig", "purelin"]), r"minmax\(p\)"),
        ((X, [3, 1]), r"minmax\(p\)"),
        (([[0, 1]], [2.5, 1]), "whole number"),
        ((X, T, [1] * 101), "at most 100"),
        ((X.T, T.T, 3), r"x\.T and t\.T"),
        ((X, T.T, 3), r"Pass t\.T"),
        ((X, T[:, 1:], 3), "same number of samples"),
        ((X.T, X.T + 1, 3), "samples are columns"),
        ((X, T, 0), "1 or more"),
        ((X, T, 3, ["tansig"] * 3), "2 layer"),
        ((X, T, 3, ["tanh"]), "'tanh'"),
        ((X, T, 3, [], "trainbfg"), "'trainbfg'"),
        ((X, T * 0, 3), "every row of t is constant"),
        ((X * np.inf, T, 3), "Inf"),
        (([[0, np.inf]], [3, 1]), "min, max"),
    ],
)
def test_newff_refuses_before_it_draws(arguments, message):
    with pytest.raises(ValueError, match=f"newff: .*{message}"):
        newff(*arguments)
    assert rand() == np.random.RandomState(5489).random_sample()


def test_braces_are_not_a_cell():
    for arguments in [(X, T, 3), ([[0, 1]], [3, 1])]:
        with pytest.raises(TypeError, match="square brackets"):
            newff(*arguments, {"tansig", "purelin"})


def test_a_network_that_was_written_by_hand_only_runs():
    with pytest.raises(TypeError, match="only sim can use it"):
        train(one_layer([[1, 2]]), X, T)
