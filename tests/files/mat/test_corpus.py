"""Files that MATLAB wrote: they load as its manifest says, and survive being written back."""

import shutil

import numpy as np
import pytest
import scipy.sparse

from matcompat import MatcompatWarning, Struct, load, save
from tests.files.mat.compare import assert_equal, class_of, shape_of
from tests.support import CORPUS, assert_same, corpus_entries

pytestmark = pytest.mark.filterwarnings("ignore:.*are given in UTC")

CLASSES = corpus_entries("classes/manifest.json")
WORKSPACES = corpus_entries("workspaces/manifest.json")
FILES = [f"classes/{e['file']}" for e in CLASSES] + [f"workspaces/{e['file']}" for e in WORKSPACES]
EVERY_FILE = (
    sorted(path.relative_to(CORPUS).as_posix() for path in CORPUS.rglob("*.mat")) if CORPUS else []
)

# Prints where two values differ. It exits with an error if it cannot load our file.
OCTAVE_COMPARE = r"""
warning('off', 'all');
function value = item(cells, k)
  % Octave leaves classdef objects undefined.
  try, value = cells{k}; catch, value = 'undefined'; end
end
function compare(a, b, place)
  if ~strcmp(class(a), class(b)) || ~isequal(size(a), size(b)) || issparse(a) ~= issparse(b)
    disp(place);
  elseif isobject(a)
    compare(struct(a), struct(b), place);
  elseif isstruct(a)
    compare(fieldnames(a), fieldnames(b), [place ' names']);
    compare(struct2cell(a), struct2cell(b), place);
  elseif iscell(a)
    for k = 1:numel(a), compare(item(a, k), item(b, k), sprintf('%s{%d}', place, k)); end
  elseif is_function_handle(a)
    compare(func2str(a), func2str(b), place);
  elseif isa(a, 'uint32') && numel(a) > 5 && a(1) == 0xDD000000
    % This refers to an object, and each writer numbers objects in its own order.
    compare(a(2:4), b(2:4), place);
  elseif ~isequaln(a, b)
    disp(place);
  end
end
for original = glob('original_*.mat')'
  try, a = load(original{1}); catch, continue; end
  compare(a, load(strrep(original{1}, 'original_', 'ours_')), original{1});
  disp('compared');
end
"""


@pytest.mark.parametrize("entry", CLASSES, ids=lambda entry: entry["file"])
def test_classes_and_shapes_are_those_of_the_manifest(corpus, entry):
    loaded = load(corpus / "classes" / entry["file"])
    assert list(loaded) == list(entry["variables"])
    for name, expected in entry["variables"].items():
        value = loaded[name]
        assert (class_of(value), list(shape_of(value))) == (expected["class"], expected["shape"])
        assert scipy.sparse.issparse(value) == expected.get("sparse", False)
        if expected["class"] in ("double", "single"):
            assert np.iscomplexobj(value) == expected.get("complex", False)
            assert value.dtype.isnative


@pytest.mark.parametrize("name", EVERY_FILE)
def test_load_save_load_changes_nothing(corpus, file, name):
    loaded = load(corpus / name)
    save(file, loaded, "-v7")
    assert_equal(load(file), loaded)
    save(file, loaded, "-v7.3")
    assert_equal(load(file), Struct(sorted(loaded.items())))


def test_octave_sees_in_ours_what_it_sees_in_the_original(corpus, tmp_path, octave):
    for name in FILES:
        if "v73" not in name:
            stem = name.partition("/")[2]
            shutil.copy(corpus / name, tmp_path / f"original_{stem}")
            save(tmp_path / f"ours_{stem}", load(corpus / name))
    printed = octave(OCTAVE_COMPARE).splitlines()
    # Octave garbles MATLAB's v6 accents and logical sparse matrix, but reads ours right.
    assert set(printed) <= {"compared", "original_v6_char.mat{1}", "original_v6_sparse.mat{4}"}
    assert printed.count("compared") >= 35


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("v6_numeric", "v73_numeric"),
        ("v6_arrays", "v73_arrays"),
        ("v6_sparse", "v73_sparse"),
        ("v7_char_unicode", "v73_char_unicode"),
        ("v6_nested_big_endian", "v73_nested"),
    ],
)
def test_a_variable_looks_the_same_from_any_version(corpus, old, new):
    from_old, from_new = (load(corpus / "classes" / f"{name}.mat") for name in (old, new))
    assert_equal(Struct(sorted(from_old.items())), from_new)


def test_values_from_public_reports(corpus):
    def variable(file, name):
        return load(corpus / "classes" / file, name)[name]

    assert_same(variable("v6_arrays", "a1x2") * 200, [[200.0, 400.0]])
    assert_equal(variable("v7_all_basic", "complex_scalar"), np.complex128(1 + 2j))
    assert_same(variable("v73_arrays", "a2x2"), [[1.0, 3.0], [4.0, 2.0]])
    assert variable("v7_string", "string_array")[0, 0] == "Apple"


def test_text_needs_no_extra(corpus, hide_matio):
    from_v73 = load(corpus / "classes/v73_char_unicode.mat")
    hide_matio()
    assert load(corpus / "classes/v6_char.mat").accented_string == "thé qüîck browñ fòx"
    unicode = load(corpus / "classes/v7_char_unicode.mat")
    assert_equal(unicode, from_v73)
    assert any(ord(letter) > 0xFFFF for name in "abcd" for letter in unicode[name])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_objects_agree_with_matio(corpus):
    """mat-io's own conversions are the reference, where they keep the values."""
    tables, times = (load(corpus / f"classes/v7_{name}.mat") for name in ("tables", "datetime"))
    import matio

    expected = matio.load_from_mat(corpus / "classes/v7_tables.mat")
    for name, frame in expected.items():
        if "table" in name and frame.size:
            assert list(tables[name]) == list(frame)
            assert list(tables[name].index) == list(frame.index)
            for label in frame.columns[frame.dtypes != np.dtype(object)]:
                ours = tables[name][label]
                assert ours.array.equals(frame[label].astype(ours.dtype).array)
    expected = matio.load_from_mat(corpus / "classes/v7_datetime.mat")
    for name, array in expected.items():
        value = np.atleast_2d(times[name])
        assert_same(value, array.astype(value.dtype))


def test_a_time_zone_is_not_dropped_in_silence(corpus):
    with pytest.warns(MatcompatWarning, match="'dt_tz'.*America/New_York are given in UTC"):
        load(corpus / "classes/v7_datetime.mat")


@pytest.mark.filterwarnings("ignore:.*left undecoded")
@pytest.mark.parametrize("entry", [e for e in WORKSPACES if e["networks"]], ids=lambda e: e["file"])
def test_networks(corpus, entry, hide_matio):
    versions = {network["version"] for network in entry["networks"]}
    if versions != {"9"}:
        hide_matio()
    loaded = load(corpus / "workspaces" / entry["file"])
    for network in entry["networks"]:
        if network["at"] in loaded:
            net = loaded[network["at"]]
            assert net.matlab_class == ("struct" if network["class"] == "struct" else "network")
            fields = net.any if network["version"] == "9" else net
            assert fields.version == network["version"]
            assert fields.IW.shape == (fields.numLayers, fields.numInputs)


def test_appending_to_a_big_endian_file(corpus, file):
    shutil.copyfile(corpus / "classes/v6_nested_big_endian.mat", file)
    expected = Struct(load(file), added=np.float64(2))
    save(file, "-append", added=2)
    assert_equal(load(file), expected)


@pytest.mark.parametrize("name", ["v7_tables", "v7_function_handles", "v73_table_in_struct"])
@pytest.mark.parametrize("added", [np.float64(2), np.datetime64("2020-02-03", "ns")])
def test_appending_to_a_file_with_objects(corpus, file, name, added):
    shutil.copyfile(corpus / "classes" / f"{name}.mat", file)
    expected = Struct(load(file), zz=added)
    save(file, "-append", zz=added)
    assert_equal(load(file), expected)
