"""New networks have MATLAB's layout, and survive the way through a file."""

import copy
import pickle

import numpy as np
import pytest

from matcompat import (
    Network,
    Struct,
    configure,
    feedforwardnet,
    fitnet,
    getwb,
    load,
    newff,
    patternnet,
    save,
    train,
)
from tests.network.builder import outline, wave
from tests.network.test_saved_runs import rebuilt, take_functions
from tests.support import assert_same, corpus_workspace, saved

# Our notes are our own words, and MATLAB's releases disagree about initSettings and the order of
# mapminmax's settings.
FREE = (".note", ".initSettings.range")
WEIGHTS = ("net.IW", "net.LW", "net.b[", "net.revert")


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("2017_fitnet_fresh_start.mat", "net1"),
        ("2018_patternnet_trainscg_crossentropy.mat", "net"),
        ("2020_feedforwardnet_trainlm_15_samples.mat", "net"),
        ("2022_newff_fresh_start.mat", "net"),
        ("2014_newff_traingdx.mat", "net"),
        ("2018_newff_old_traingdx_fresh_start.mat", "net_keluaran"),
        ("2017_newff_old_traingd.mat", "net"),
    ],
)
def test_a_saved_network_has_matlabs_fields_in_order_with_their_values(
    corpus, tmp_path, file, name
):
    original = corpus_workspace("training", file)[name]
    x, t = original.input.exampleInput, original.output.exampleOutput
    x, t = (x, t) if t.size else (original.input.range, original.output.range)
    net = rebuilt(original, x, t)
    net = net if net.input.size else configure(net, x, t)
    take_functions(net, original)
    net.trainParam.showWindow = original.trainParam.showWindow
    save(tmp_path / "net.mat", net=net)
    ours, theirs = outline(load(tmp_path / "net.mat").net), outline(original)
    assert ours.keys() == theirs.keys()
    for path, expected in theirs.items():
        if path.startswith(WEIGHTS):
            assert ours[path][:2] == expected[:2], path
        elif path.endswith("processSettings[0, 0]"):
            assert sorted(ours[path][2]) == sorted(expected[2])
        elif not path.endswith(FREE):
            assert ours[path] == expected, path


@pytest.mark.parametrize("version", ["-v6", "-v7", "-v7.3"])
def test_a_trained_network_gives_the_same_outputs_after_saving(tmp_path, version):
    x, t = wave()
    net, tr = train(newff(x, t, [4, 1]), x, t, nargout=2)
    save(tmp_path / "net.mat", version, net=net, tr=tr)
    back = load(tmp_path / "net.mat")
    assert type(back.net) is Network
    assert outline(back.net) == outline(net)
    assert_same(back.net(x), net(x))
    assert (list(back.tr), back.tr.best_epoch.dtype) == (list(tr), float)
    assert_same(back.tr.perf, tr.perf[None])
    assert_same(back.tr.testMask[0, 0], tr.testMask[0])


def test_octave_finds_the_weights(tmp_path, octave):
    x, t = wave()
    net = train(fitnet(3), x, t)
    save(tmp_path / "net.mat", net=net, x=x)
    printed = octave("""
        warning off; load net.mat; net = struct(net);
        before = net.inputs{1}.processSettings{1}; after = net.outputs{2}.processSettings{1};
        a = tanh(net.IW{1,1} * ((x - before.xoffset) .* before.gain - 1) + net.b{1});
        printf('%.17g ', (net.LW{2,1} * a + net.b{2} + 1) ./ after.gain + after.xoffset);
    """)
    np.testing.assert_allclose(np.array(printed.split(), float), net(x)[0], rtol=1e-12)


def test_a_network_that_is_not_configured_can_be_saved_and_trained_later(tmp_path):
    save(tmp_path / "net.mat", net=patternnet([3, 2]))
    net = load(tmp_path / "net.mat").net
    assert [net.IW[0].shape, net.LW[2, 1].shape, net.b[2].shape] == [(3, 0), (0, 2), (0, 1)]
    x = wave()[0]
    assert train(net, x, [x[0] > 0, x[0] <= 0])(x).shape == (2, 40)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, Network.copy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_shares_nothing(duplicate):
    net = newff(*wave(), 3)
    before, twin = outline(net), duplicate(net)
    assert (type(twin), outline(twin)) == (Network, before)
    twin.trainParam.epochs, twin.IW[0][0, 0], twin.layers[0].transferFcn = 5, 9, "logsig"
    assert outline(net) == before


def test_pickles_name_only_public_types():
    net, tr = train(feedforwardnet(2), *wave(), nargout=2)
    for value in (net, net.layers, net.trainParam, tr):
        assert b"_network" not in pickle.dumps(value)
    assert type(pickle.loads(pickle.dumps(net.trainParam))) is Struct


@pytest.mark.parametrize("name", ["net", "netc"])
def test_a_loaded_network_with_delays_is_refused_for_that_reason(corpus, name):
    with pytest.raises(ValueError, match=r"train: .*has delays \[1 2\]"):
        train(corpus_workspace("training", "2021_narnet_trainlm.mat")[name], *wave())


@pytest.mark.parametrize(
    "file",
    [
        "2009_newff_v6_with_settings.mat",
        "2020_fitnet_as_struct.mat",
        "2021_poslin_sim.mat",
        "2025_fitnet_v9.mat",
    ],
)
def test_a_loaded_network_of_any_version_is_edited_and_trained_further(corpus, tmp_path, file):
    original = saved(file, "net1" if "poslin" in file else "net")
    before, net = outline(original), Network(original) if "struct" in file else original.copy()
    assert "numLayers: 0" not in repr(net)
    assert net.layers[net.numLayers - 1].size == net.output.size
    net.trainparam.Epochs, net.divideFcn = 1, ""
    low, high = net.input.range.T[:, :, None]
    x = low + (high - low) * np.random.default_rng(0).random((len(low), 30))
    t = net(x) * 1.1
    trained, tr = train(net, x, t, nargout=2)
    assert tr.num_epochs == 1
    assert np.mean((trained(x) - t) ** 2) == pytest.approx(tr.best_perf, rel=1e-6)
    assert tr.best_perf < tr.perf[0] / 2
    assert outline(original) == before
    assert (type(trained), outline(trained).keys()) == (type(net), outline(net).keys())
    save(tmp_path / "net.mat", net=trained)
    for back in (load(tmp_path / "net.mat").net, pickle.loads(pickle.dumps(trained))):
        assert type(back) is type(net)
        assert_same(getwb(back), getwb(trained))
