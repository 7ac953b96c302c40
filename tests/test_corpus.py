"""Inputs, settings and results that MATLAB saved."""

import numpy as np
import pytest
import scipy.io

import matcompat
from matcompat import mapminmax, mapstd, normalize, processpca, removeconstantrows, zscore
from tests.support import assert_same, corpus_entries, saved, workspace_checks

ENTRIES = corpus_entries("workspaces/manifest.json")
SETTINGS = [(entry["file"], each) for entry in ENTRIES for each in entry["settings"]]
NETWORKS = [(entry["file"], each["at"]) for entry in ENTRIES for each in entry["networks"]]
SUMS = [(e["file"], each) for e in corpus_entries("sums/manifest.json") for each in e["checks"]]
both_orders = pytest.mark.parametrize("order", "CF")


def matrix(file, expression, order):
    return np.array(saved(file, expression), order=order)


@both_orders
@pytest.mark.parametrize(("file", "check"), workspace_checks("fit"))
def test_fit(file, check, order):
    y, ps = mapminmax(matrix(file, check["x"], order), *check["params"])
    assert_same(y, saved(file, check["y"]))
    expected = saved(file, check["settings"])
    assert list(ps) == list(expected)
    for name in ps:
        assert_same(np.atleast_2d(ps[name]), np.atleast_2d(expected[name]))


@both_orders
@pytest.mark.parametrize(("file", "check"), workspace_checks("apply", "reverse"))
def test_apply_and_reverse(file, check, order):
    given, expected = ("x", "y") if check["kind"] == "apply" else ("y", "x")
    ps = saved(file, check["settings"])
    result = mapminmax(check["kind"], matrix(file, check[given], order), ps)
    assert_same(result, saved(file, check[expected]))


@both_orders
@pytest.mark.parametrize(("file", "check"), workspace_checks("zscore"))
def test_zscore(file, check, order):
    z = zscore(matrix(file, check["x"], order), release=check.get("release"))
    assert_same(z, saved(file, check["z"]))


@both_orders
@pytest.mark.parametrize(("file", "check"), SUMS)
def test_sums(corpus, file, check, order):
    function = getattr(matcompat, check["function"])
    with np.load(corpus / "sums" / file) as arrays:
        result = function(np.array(arrays[check["x"]], order=order), release=check["release"])
        assert_same(result, arrays[check["expected"]].reshape(result.shape))


@both_orders
@pytest.mark.parametrize(("file", "check"), workspace_checks("normalize-range"))
def test_normalize_range(file, check, order):
    assert_same(normalize(matrix(file, check["x"], order), "range"), saved(file, check["y"]))


def test_a_chain_of_three_process_functions(corpus):
    raw, fitted = "2013_mapstd_processpca_raw_data.mat", "2014_mapstd_processpca_newff_sim.mat"
    x = saved(raw, "TestData")
    for function, name in [(removeconstantrows, "ps1"), (mapstd, "ps2"), (processpca, "ps3")]:
        x = function("apply", x, saved(fitted, name))
    expected = saved(fitted, "TestData")
    assert abs(x - expected).max() < 1e-14 * abs(expected).max()


@both_orders
def test_fits_of_the_chain_give_the_saved_settings(corpus, order):
    raw, fitted = "2013_mapstd_processpca_raw_data.mat", "2014_mapstd_processpca_newff_sim.mat"
    x = saved(raw, "TrainData")[:, saved(fitted, "index")[0].astype(int) - 1]
    for function, name in [(removeconstantrows, "ps1"), (mapstd, "ps2")]:
        x, ps = function(np.asarray(x, order=order))
        for field, value in saved(fitted, name).items():
            assert_same(np.atleast_2d(ps[field]), np.atleast_2d(value))
    expected = saved(fitted, "ps3")
    transform = processpca(x, expected.maxfrac)[1].transform
    np.testing.assert_allclose(abs(transform), abs(expected.transform), atol=1e-11, strict=True)


def assert_round_trip(function, ps):
    y = np.linspace(-1, 1, 3 * int(ps.yrows)).reshape(-1, 3)
    x = function("reverse", y, ps)
    assert x.shape == (ps.xrows, 3)
    again = function("apply", x, ps)
    kept = slice(None) if function.__name__ != "fixunknowns" else [0]
    np.testing.assert_allclose(again[kept], y[kept], atol=1e-8)


@pytest.mark.parametrize(("file", "entry"), SETTINGS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"squeeze_me": True},
        {"struct_as_record": False},
        {"simplify_cells": True},
        {"matlab_compatible": True},
    ],
    ids=str,
)
def test_saved_settings_from_every_loader(corpus, file, entry, options):
    function, name = getattr(matcompat, entry["function"]), entry["at"]
    ours = saved(file, name)
    assert_round_trip(function, ours)
    theirs = scipy.io.loadmat(corpus / "workspaces" / file, variable_names=[name], **options)[name]
    x = np.arange(2 * ours.xrows).reshape(-1, 2)
    assert_same(function("apply", x, theirs), function("apply", x, ours))


def stored_settings(file, name):
    net = saved(file, name)
    net = net.get("any", net)
    for port in [*net.inputs.flat, *net.outputs.flat]:
        if isinstance(port, matcompat.Struct):
            yield from zip(port.processFcns.flat, port.processSettings.flat, strict=True)


@pytest.mark.parametrize(("file", "name"), NETWORKS)
def test_settings_inside_networks(file, name):
    for function, ps in stored_settings(file, name):
        if ps.yrows:
            assert_round_trip(getattr(matcompat, function), ps)


def test_fits_have_the_fields_of_the_newest_layouts(corpus):
    newest = dict(stored_settings("2021_fixunknowns.mat", "net"))
    newest["mapstd"] = saved("2022_mapstd_settings.mat", "PS1")
    newest["removeconstantrows"] = saved("2014_mapstd_processpca_newff_sim.mat", "ps1")
    newest["processpca"] = saved("2014_mapstd_processpca_newff_sim.mat", "ps3")
    assert len(newest) == 5
    for function, ps in newest.items():
        assert list(getattr(matcompat, function)([[1, 2, 4], [3, 1, 0]])[1]) == list(ps)
