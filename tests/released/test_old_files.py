"""What commit 0202759 saved and pickled still opens, whole, and still works."""

import pickle
import shutil

import numpy as np
import pandas as pd
import pytest

import matcompat
from matcompat import Struct, load, readmatrix, save, sim
from matcompat._cli.main import main
from tests.files.mat.compare import assert_equal
from tests.released import samples
from tests.released.samples import OBJECTS, PLAIN, SETTINGS, V4, X, column, row
from tests.support import ROOT, assert_same

FOLDER = ROOT / "fixtures" / "0202759"
# Both maps and the z-scores of X are these, but for the constant row.
SCALED = np.array([[-1.0, 0, 1], [-1, 0, 1], [5, 5, 5]])
Z = np.array([[-1.0, 0, 1], [-1, 0, 1], [0, 0, 0]]).T
LABEL = column(7, 8, 9)


def unpickled(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


def assert_variables(actual, expected):
    """A v7.3 file lists its variables in an order of its own."""
    assert sorted(actual) == sorted(expected)
    for name in expected:
        if isinstance(expected[name], pd.DataFrame):
            pd.testing.assert_frame_equal(actual[name], expected[name], check_exact=True)
            assert actual[name].attrs == expected[name].attrs
        else:
            assert_equal(actual[name], expected[name], name)


def assert_fields(actual, expected):
    """`load` gives a 1×1 array as a scalar, and a fit does not."""
    assert list(actual) == list(expected)
    for name in expected:
        assert_same(np.atleast_2d(actual[name]), np.atleast_2d(expected[name]))


def everything():
    return {**PLAIN, **OBJECTS, **samples.pandas_values()}


@pytest.mark.parametrize("version", ["v4", "v6", "v7", "v7.3"])
def test_every_kind_of_value(version):
    assert_variables(load(FOLDER / f"{version}.mat"), V4 if version == "v4" else everything())


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_files_that_were_appended_to(version):
    expected = Struct(x=1, point=OBJECTS.point, replaced="new", strings=OBJECTS.strings)
    assert_variables(load(FOLDER / f"{version}_appended.mat"), expected)


@pytest.mark.parametrize("version", ["v4", "v6", "v7", "v7.3"])
def test_appending_keeps_what_was_there(tmp_path, version):
    file = shutil.copy(FOLDER / f"{version}.mat", tmp_path)
    old, new = (V4, row(1, 2)) if version == "v4" else (everything(), samples.point(4))
    save(file, "-append", new=new)
    assert_variables(load(file), {**old, "new": new})


@pytest.mark.filterwarnings("ignore:.*Asia/Tokyo")
def test_times_in_a_zone():
    loaded = load(FOLDER / "zoned.mat")
    assert loaded.moment == np.datetime64("2020-01-02T00:00")
    assert loaded.table["t"][0].isoformat() == "2020-01-02T09:00:00+09:00"


def test_text_files():
    assert_same(load(FOLDER / "ascii_double.txt"), V4.matrix)
    assert_same(load(FOLDER / "ascii.txt"), [[1, np.nan, 0], [np.inf, 1e-310, 0.33333333]])
    assert_same(readmatrix(FOLDER / "mapminmax.csv"), np.insert(SCALED.T, [1], LABEL, axis=1))
    assert_same(load(FOLDER / "zscore.tsv"), np.insert(Z, [1], LABEL, axis=1))


MAPPED = Struct(mapminmax_data=SCALED.T, label=LABEL, PS=SETTINGS["mapminmax"])
STANDARDIZED = Struct(zscore_data=Z, label=LABEL, mu=row(2, 30, 5), sigma=row(1, 20, 0))
COMMAND_FILES = {
    **{f"mapminmax_v{version}.mat": MAPPED for version in (6, 7, 7.3)},
    **{f"zscore_v{version}.mat": STANDARDIZED for version in (4, 7)},
    "applied.mat": Struct(zscore_data=Z, label=LABEL),
    "reversed.mat": Struct(data=X.T, label=LABEL),
}


@pytest.mark.parametrize("name", COMMAND_FILES)
def test_what_the_command_wrote(name):
    assert_variables(load(FOLDER / name), COMMAND_FILES[name])


@pytest.mark.parametrize("name", [name for name in COMMAND_FILES if "_v" in name])
def test_the_command_uses_its_old_settings(tmp_path, name):
    old, new, output = str(FOLDER / name), tmp_path / "new.csv", str(tmp_path / "out.mat")
    assert main(["reverse", old, "--settings", old, "-o", output]) == 0
    assert_same(load(output).data, X.T)
    assert_same(load(output).label, LABEL)
    new.write_text("4,70,5\n0,20,5\n")
    assert main(["apply", str(new), "--settings", old, "-o", output]) == 0
    function = name.partition("_")[0]
    constant = 5 if function == "mapminmax" else 0
    assert_same(load(output)[f"{function}_data"], [[2, 2, constant], [-2, -0.5, constant]])


# New data, what the settings make of it, and what they make of that in reverse.
NEW = column(4, 70, 5)
USES = {
    "mapminmax": (NEW, column(2, 2, 5), NEW),
    "mapstd": (NEW, column(2, 2, 5), NEW),
    "removeconstantrows": (NEW, column(4, 70), NEW),
    "removerows": (NEW, column(4, 5), column(4, np.nan, 5)),
    "fixunknowns": (column(np.nan, 7), column(2, 0, 7), column(np.nan, 7)),
    "processpca": (column(2, 7), column(2), column(2, 0)),
}


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("source", ["pickle", "file"])
def test_settings(source, name):
    ps = (unpickled("settings") if source == "pickle" else load(FOLDER / "model.mat"))[name]
    assert_fields(ps, SETTINGS[name])
    function, (x, y, back) = getattr(matcompat, name), USES[name]
    assert_same(function("apply", x, ps), y)
    assert_same(function("reverse", y, ps), back)


def test_pickled_settings_still_refuse_a_misspelt_field():
    with pytest.raises(ValueError, match="no field 'y_min'"):
        unpickled("settings")["mapminmax"].y_min = 0


@pytest.mark.parametrize("source", ["pickle", "file"])
def test_a_network(source):
    net = unpickled("network") if source == "pickle" else load(FOLDER / "model.mat").net
    assert (net.matlab_class, list(net)) == ("network", list(samples.scaled_network()))
    assert (net.IW[0, 0], net.b[0, 0], net.layers[0, 0].transferFcn) == (0.5, 0.25, "purelin")
    assert_same(sim(net, row(7.5, 0)), row(175, 137.5))


def test_pickles_of_loaded_values(tmp_path):
    loaded = unpickled("loaded")
    assert_variables(loaded, {**PLAIN, **OBJECTS})
    assert loaded.family.child.parent is loaded.family
    assert (loaded.map.key_type, loaded.map.value_type) == ("double", "char")
    # An older NumPy cannot read the metadata of a time that a newer one pickled.
    if np.lib.NumpyVersion(np.__version__) >= "2.4.0":
        save(tmp_path / "again.mat", loaded)
        assert_variables(load(tmp_path / "again.mat"), {**PLAIN, **OBJECTS})


def test_pickles_of_loaded_tables():
    # pandas reads the pickles of its older releases only.
    pytest.importorskip("pandas", "3.1")
    assert_variables(unpickled("loaded_pandas"), samples.pandas_values())


def test_a_pickled_placeholder():
    assert repr(unpickled("placeholder")) == "<undecoded 1×1 java.io.File: only MATLAB can read it>"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("MapMinMax", {"ymin": 0, "ymax": 1}, row(1.5, 1.5, 5)),
        ("MapStd", {"ymean": 1, "ystd": 2}, row(5, 5, 5)),
        ("ZScore", {"flag": 0}, row(2, 2, 0)),
        ("unfitted", {"flag": 1}, None),
    ],
)
def test_transformers(name, parameters, expected):
    from sklearn.base import clone

    scaler = unpickled("transformers")[name]
    assert parameters.items() <= scaler.get_params().items()
    assert type(scaler).__name__ in repr(scaler)
    if expected is not None:
        new = pd.DataFrame(NEW.T, columns=["a", "b", "c"]) if name == "ZScore" else NEW.T
        assert_same(scaler.transform(new), expected)
        assert_same(scaler.inverse_transform(expected), NEW.T)
    assert_same(scaler.fit(X.T).transform(X.T), clone(scaler).fit_transform(X.T))
