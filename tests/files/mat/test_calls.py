"""File names, options, choosing variables and appending."""

import gzip
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io

from matcompat import FileFormatError, MatcompatWarning, Struct, load, save
from tests.files.mat.compare import assert_equal
from tests.support import assert_same

VERSIONS = ["-v4", "-v6", "-v7", "-v7.3"]
WHEN = np.datetime64("2020-01-01", "ns")
LATER = np.datetime64("2021-01-01", "ns")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return sorted(path.name for path in Path().iterdir())


def test_extensions():
    save(x=1)
    save("run", x=2)
    save("RUN2.MAT", x=3)
    save("run.dat", x=4)
    Path("run").write_text("5")
    Path("plain").write_text("6")
    assert files() == ["RUN2.MAT", "matlab.mat", "plain", "run", "run.dat", "run.mat"]
    assert [load().x, load("run").x, load("RUN2.MAT").x, load("run.dat", "-mat").x] == [1, 2, 3, 4]
    assert_same(load("run", "-ascii"), [[5.0]])
    assert_same(load("-ASCII", "plain"), load("plain"))
    with pytest.raises(FileFormatError, match=r"It is a MAT-file\. Leave out '-ascii'"):
        load("run.dat", "-ascii")
    with pytest.raises(FileNotFoundError, match=r"with or without \.mat"):
        load("absent")


@pytest.mark.parametrize("version", VERSIONS)
def test_a_dot_in_a_name(version):
    save("run_0.5", version, x=1)
    save("run_0.6.mat", version, x=2)
    assert files() == ["run_0.5", "run_0.6.mat"]
    assert (load("run_0.5").x, load("run_0.6").x) == (1, 2)


@pytest.mark.parametrize("version", VERSIONS)
def test_file_objects(version):
    file = BytesIO()
    save(file, version, old=np.ones(999))
    save(file, version, a=1, b=2)
    save(file, "-append", b=3)
    with pytest.raises(TypeError, match="no class for type set"):
        save(file, version, a=set())
    assert_equal(load(file), Struct(a=1, b=3))
    archive = zipfile.ZipFile("runs.zip", "w", zipfile.ZIP_DEFLATED)
    with archive, archive.open("run.mat", "w") as member:
        save(member, version, x=4)
    with zipfile.ZipFile("runs.zip") as archive, archive.open("run.mat") as member:
        assert load(member, "x").x == 4
    with gzip.open("run.gz", "wb") as packed:
        save(packed, version, x=5)
    with gzip.open("run.gz") as packed:
        assert load(packed).x == 5
    with open("run.mat", "wb") as plain:
        save(plain, version, x=6)
    with open("run.mat", "rb") as plain:
        assert load(plain).x == load("run.mat").x == 6


def test_bad_file_objects():
    save("f.mat", x=1)
    with open("f.mat") as text, pytest.raises(TypeError, match="Add 'b' to its mode"):
        load(text)
    with open("f.mat", "ab") as end, pytest.raises(ValueError, match=r"Open it with 'r\+b'"):
        save(end, "-append", y=2)
    with pytest.raises(FileFormatError, match=r"cannot read the file object\. It is empty"):
        load(BytesIO())
    for call in (lambda: load(BytesIO(), "-ascii"), lambda: save(BytesIO(), "-ascii", x=1)):
        with pytest.raises(TypeError, match="a file object holds a MAT-file"):
            call()
    assert list(load("f.mat")) == ["x"]


@pytest.mark.parametrize("version", VERSIONS)
def test_choosing_variables(version):
    save("f", version, a=1, ab=2, b=3, cb=4)
    assert list(load("f", "b")) == ["b"]
    assert list(load("f", "a*", "cb")) == ["a", "ab", "cb"]
    assert list(load("f", "a", "-regexp", "^.b$")) == ["a", "ab", "cb"]
    with pytest.warns(MatcompatWarning, match=r"no variable 'c', 'z\*'\. It has 'a', 'ab'"):
        assert list(load("f", "c", "b", "z*")) == ["b"]


def test_mappings_and_keywords():
    s = Struct(a=1, ab=2, values=3)
    for arguments, keywords, expected in [
        ((s, {"z": 1}), {"file": 1}, ["a", "ab", "values", "z", "file"]),
        (("-struct", s), {}, ["a", "ab", "values"]),
        (("-fromstruct", s, "a*"), {}, ["a", "ab"]),
        (("-struct", s, "a*"), {}, ["a", "ab"]),
        (("-struct", s, "-regexp", "s$"), {}, ["values"]),
        (("-struct", "s", "ab"), {"s": s}, ["ab"]),
        (({},), {}, []),
    ]:
        save("f", *arguments, **keywords)
        assert list(load("f")) == expected


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "message"),
    [
        (("f.mat", "x"), {}, TypeError, r"Write save\('f.mat', x=x\)"),
        (("f.mat",), {}, TypeError, "nothing to save"),
        (("f.mat", np.ones(2)), {}, TypeError, "ndarray has no name"),
        (("f.mat", "-struct", "s"), {}, TypeError, "the struct itself"),
        (({"x": 1}, "f.mat"), {}, TypeError, "name comes first"),
        ((), {"file": "f.mat", "x": 1}, TypeError, "by position"),
        (("f.mat", "y"), {"x": 1}, ValueError, "no variable matches 'y'"),
        (("f.mat", "x"), {"x": 1, "y": 1}, ValueError, "'y' is passed but not among"),
        (("f.mat", {"x": 1}), {"x": 2}, ValueError, "'x' is given twice"),
        (("f.mat", "-v8"), {"x": 1}, ValueError, "unknown option '-v8'"),
        (("f.mat", "-v6", "-v7"), {"x": 1}, ValueError, "one version"),
        (("f.mat", "-double"), {"x": 1}, ValueError, "Add '-ascii'"),
        (("f.mat", "-ascii", "-v7"), {"x": 1}, ValueError, "for MAT-files"),
        (("f.mat", "-regexp", "*"), {"x": 1}, ValueError, "not a regular expression"),
        (("absent/f.mat",), {"x": 1}, FileNotFoundError, "absent.{1,2}f.mat"),
    ],
)
def test_bad_calls_of_save(arguments, keywords, error, message):
    with pytest.raises(error, match=message):
        save(*arguments, **keywords)
    assert files() == []


def test_bad_calls_of_load():
    Path("a.txt").write_text("1")
    with pytest.raises(ValueError, match="no variables to choose from"):
        load("a.txt", "x")
    with pytest.raises(TypeError, match=r"load\(file, \*names\)"):
        load("a.mat", ["x"])
    with pytest.raises(ValueError, match="contradict"):
        load("a.txt", "-mat", "-ascii")


@pytest.mark.parametrize(
    ("options", "major", "is_compressed"),
    [
        ((), 1, True),
        (("-v6",), 1, False),
        (("-nocompression",), 1, False),
        (("-V7.3",), 2, True),
        (("-v7.3", "-nocompression"), 2, False),
    ],
)
def test_versions_and_compression(options, major, is_compressed):
    zeros = np.zeros((100, 1000))
    save("f.mat", *options, x=zeros)
    save("f.mat", "-append", *options[1:], y=zeros)
    assert scipy.io.matlab.matfile_version("f.mat") == (major, 0)
    size = Path("f.mat").stat().st_size
    assert size < zeros.nbytes / 10 if is_compressed else size > 2 * zeros.nbytes


@pytest.mark.parametrize("version", VERSIONS)
def test_append_adds_and_replaces(version):
    save("f", "-append", version, a=1, b=2, c="kept")
    save("f", "-append", b="new", d=4)
    assert_equal(load("f"), Struct(a=1, b="new", c="kept", d=4))


@pytest.mark.parametrize("version", ["-v7", "-v7.3"])
def test_append_beside_cells_and_objects(version):
    save("f", version, a=["x", "y"], b={"when": WHEN})
    before = load("f")
    save("f", "-append", c=["z", 1])
    save("f", "-append", d=LATER)
    after = load("f")
    assert_equal(Struct(a=after.a, b=after.b), before)
    assert (after.c[0, 0], after.d) == ("z", LATER)


@pytest.mark.parametrize("version", ["-v6", "-v7.3"])
@pytest.mark.parametrize(
    "others",
    [{"n": 1}, {"when": WHEN, "c": ["kept", {"a": None}]}],
    ids=["alone", "beside objects"],
)
@pytest.mark.parametrize(
    "secret",
    [
        np.arange(12345.0, 12350),
        [[12345.0], "a"],
        pd.DataFrame({"pin": [12345.0]}),
        [WHEN, 12345.0],
    ],
    ids=["array", "cell", "table", "object in a cell"],
)
def test_append_leaves_nothing_of_what_it_replaces(version, others, secret):
    path, mark = Path("f.mat"), np.float64(12345).tobytes()
    save(path, version, others, p=secret)
    before, size = load(path, *others), path.stat().st_size
    for _ in range(3):
        save(path, "-append", p=secret)
    assert path.read_bytes().count(mark) == 1
    assert path.stat().st_size < 1.2 * size
    save(path, "-append", p=None)
    assert mark not in path.read_bytes()
    assert_equal(load(path, *others), before)


def test_append_keeps_a_long_list_of_fields():
    wide = Struct({f"field{'_' * 40}{number}": number for number in range(100, 0, -1)})
    save("f", "-v7.3", n=1, wide=wide)
    save("f", "-append", n=2)
    assert_equal(load("f").wide, wide)


def test_append_keeps_what_it_cannot_decode(hide_matio, monkeypatch):
    save("f", when=WHEN)
    hide_matio()
    save("f", "-append", x=1)
    monkeypatch.delitem(sys.modules, "matio")
    assert_equal(load(Path("f.mat")), Struct(when=WHEN, x=1))


def test_append_refuses_to_lose_an_object():
    save("f", "-nocompression", java=WHEN)
    Path("f.mat").write_bytes(Path("f.mat").read_bytes().replace(b"MCOS", b"java", 1))
    before = Path("f.mat").read_bytes()
    with pytest.raises(ValueError, match=r"would be lost.*only MATLAB can read it"):
        save("f", "-append", when=WHEN)
    assert Path("f.mat").read_bytes() == before


def test_append_cannot_change_the_version():
    save("f", x=1)
    with pytest.raises(ValueError, match=r"cannot change the version.*which is v7"):
        save("f", "-append", "-v7.3", y=1)


def test_text():
    save("t", "-ascii", a=[1, 2], b=[[3, 4]])
    assert (
        Path("t").read_bytes()
        == b"   1.0000000e+00   2.0000000e+00\n   3.0000000e+00   4.0000000e+00\n"
    )
    Path("t").write_text("1 2")
    save("t", "-ascii", "-append", "-double", "-tabs", c=[0.1, 5])
    assert Path("t").read_text() == "1 2\n   1.0000000000000001e-01\t   5.0000000000000000e+00\t\n"


def test_text_and_mat_files_are_not_appended_to_each_other():
    save("f.mat", x=1)
    save("t.txt", "-ascii", x=1)
    with pytest.raises(ValueError, match="would ruin the MAT-file"):
        save("f.mat", "-ascii", "-append", y=2)
    with pytest.raises(FileFormatError, match=r"cannot append.*pass '-ascii'"):
        save("t.txt", "-append", y=2)
    assert load("f.mat").x == load("t.txt") == 1


def test_a_file_object_of_the_wrong_mode(file):
    save(file, x=1)
    with file.open("rb") as opened, pytest.raises(ValueError, match=r"not writable.*'wb'"):
        save(opened, x=2)
    with file.open("ab") as opened, pytest.raises(ValueError, match=r"not readable.*'rb'"):
        load(opened)
