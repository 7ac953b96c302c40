"""The object store, and the names in mat-io that it rests on."""

import ast
import inspect
import re
import subprocess
import sys

import numpy as np
import pytest

from matcompat import MatcompatWarning, Struct, load, save
from matcompat._files.mat.extra import require_matio
from matcompat._files.mat.values import InlineInteger, InlineName, Object, ObjectArray, cell
from tests.files.mat.compare import assert_equal
from tests.support import ROOT

ONE = np.float64(1)


@pytest.fixture(params=["-v7", "-v7.3"])
def version(request):
    return request.param


@pytest.fixture
def store():
    require_matio("This test")
    from matcompat._files.mat.objects import store

    return store


def test_we_override_exactly_the_methods_that_we_mean_to(store):
    def overridden(subclass):
        ours = {name for name, item in vars(subclass).items() if inspect.isfunction(item)}
        return ours & set(dir(subclass.__base__)) - {"__init__"}

    assert overridden(store._Tables) == {"check_unknowns"}
    assert overridden(store._StoreWriter) == {"serialize_nested_props"}


def test_matio_has_every_name_that_we_use(store):
    used = {
        node.attr
        for node in ast.walk(ast.parse(inspect.getsource(store)))
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("self", "self._tables")
    }
    ours = {*vars(store.StoreReader), *vars(store._StoreWriter)}
    theirs = {name for name in used - ours if not name.startswith("_")}
    assert {"load_mcos_data", "set_object_id"} <= theirs <= set(dir(store.MatSubsystem("<")))


def test_only_the_store_imports_another_reader():
    reader = re.compile(r"^\s*(from|import) (scipy\.io|matio)\b", re.MULTILINE)
    sources = (ROOT / "matcompat").rglob("*.py")
    users = {path.name for path in sources if reader.search(path.read_text(encoding="utf-8"))}
    assert users == {"store.py"}


def test_importing_matio_leaves_no_warning_and_no_pandas_option_changed(file):
    code = (
        "import numpy, pandas, warnings, matcompat\n"
        "def option():\n"
        "    with warnings.catch_warnings(action='ignore'):\n"
        "        return pandas.get_option('future.infer_string')\n"
        "with warnings.catch_warnings(action='ignore'):\n"
        "    pandas.set_option('future.infer_string', False)\n"
        f"matcompat.save({str(file)!r}, x=numpy.datetime64('2020'))\n"
        "assert option() is False"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_each_member_of_an_array_keeps_its_class(round_trip, version):
    members = [Object.of_class("Dense", {"size": ONE}), Object.of_class("Relu", {"name": "r"})]
    layers = ObjectArray.of_class("nnet.Layer", cell(members, (2, 1)))
    assert_equal(round_trip(layers, version), layers)


def test_real_layers_keep_their_classes(corpus):
    layers = load(corpus / "objects/layer_array.mat").net.any.Layers
    assert any(layer.matlab_class.endswith(".FullyConnectedLayer") for layer in layers.flat)


def test_a_negative_and_an_empty_inline_property(round_trip, version):
    value = Object.of_class("Report", {"tag": InlineName(""), "parent": InlineInteger(-1)})
    assert_equal(round_trip(value, version), value)


def test_numbers_that_only_start_as_a_reference_stay_numbers(round_trip, version):
    words = np.array([[0xDD000000, 2, 1, 1, 1]], np.uint32).T
    value = Object.of_class("cfit", {"options": words, "sse": ONE})
    assert_equal(round_trip(value, version), value)


def test_a_real_curve_fit(corpus):
    fit = load(corpus / "objects/cfit.mat").fittedmodel
    assert (fit.matlab_class, fit["fittype.defn"]) == ("cfit", "a*exp(b*x) + c*exp(d*x)")
    assert fit.coeffValues.shape == (1, 4)


def chain(length):
    link = ONE
    for _ in range(length):
        link = Object.of_class("Link", {"next": link})
    return link


def test_the_longest_chain_of_objects_allowed(round_trip, version):
    link = round_trip(chain(200), version)
    for _ in range(200):
        link = link.next
    assert link == 1


def test_a_longer_chain_becomes_a_placeholder(file):
    """Saved from its end, each link is one level deep. From its start, the chain is too long."""
    links = [chain(1)]
    for _ in range(300):
        links.append(Object.of_class("Link", {"next": links[-1]}))
    save(file, Struct(links=links, first=links[-1]))
    with pytest.warns(MatcompatWarning, match="objects nested deeper than 200"):
        assert load(file, "first").first.matlab_class == "Link"


def saveobj(inner, **defaults):
    return Object.of_class("network", defaults | {"any": Struct(numLayers=inner)})


def circle(name):
    handle = Object.of_class("Node", {"name": name})
    handle["next"] = handle
    return handle


def test_objects_that_save_one_value_share_their_other_properties(file, version):
    def network(inner):
        return saveobj(inner, name="", b=cell([ONE * np.nan], (1, 1)), owner=circle("a"))

    save(file, version, bare=saveobj(1), one=network(2), other=network(3))
    loaded = load(file)
    assert [each.any.numLayers for each in loaded.values()] == [1, 2, 3]
    assert_equal(loaded.other, network(3))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (1, 2),
        (1, True),
        ("a", "b"),
        ([1, 2], [[1], [2]]),
        ({"a": 1}, {"b": 1}),
        (["a", 1], ["a", 1, 1]),
        (circle("a"), circle("b")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_they_are_refused_if_those_differ(file, one, other):
    save(file, one=saveobj(1, name=one))
    for options, more in ([[], {"one": saveobj(1, name=one)}], [["-append"], {}]):
        with pytest.raises(ValueError, match="two objects of class network differ in 'name'"):
            save(file, *options, more, other=saveobj(2, name=other))
