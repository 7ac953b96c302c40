import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from matcompat import load, mapminmax, mapstd, save, zscore
from tests.support import WINE, assert_same, saved, workspace_checks

TABLE = np.loadtxt(WINE, delimiter=",")
X, LABEL = TABLE[:, 1:], TABLE[:, :1]


def numbers(text):
    return np.loadtxt(text.splitlines(), delimiter=",", ndmin=2)


def test_the_wine_job(run):
    printed = run("mapminmax wine.data --label-column 1 -o m.mat")
    assert printed.out == ""
    assert "Read wine.data: 178×14" in printed.err
    assert "Wrote m.mat: mapminmax_data, label, PS" in printed.err
    assert_same(load("m.mat").mapminmax_data, mapminmax(X.T)[0].T)
    assert_same(load("m.mat").label, LABEL)
    run("zscore wine.data --label-column 1 --flag 1 -o z.mat --version 7.3")
    assert Path("z.mat").read_bytes().startswith(b"MATLAB 7.3")
    saved = load("z.mat")
    for name, value in zip(["zscore_data", "mu", "sigma"], zscore(X, 1, nargout=3), strict=True):
        assert_same(saved[name], value)


def test_text_keeps_every_bit_and_the_labels_place(run):
    expected = mapminmax(TABLE.T, 0, 2)[0].T
    expected[:, 2] = TABLE[:, 2]
    line = "mapminmax wine.data --label-column 3 --ymin 0 --ymax 2"
    assert_same(numbers(run(line).out), expected)
    run(f"{line} -o out.tsv")
    assert_same(np.loadtxt("out.tsv", delimiter="\t"), expected)


@pytest.mark.parametrize("function", ["mapminmax", "zscore"])
def test_apply_and_reverse(run, function):
    run(f"{function} wine.data --label-column 1 -o fit.mat")
    np.savetxt("new.csv", X[:1], delimiter=",")
    run("apply new.csv --settings fit.mat -o new.mat")
    assert_same(load("new.mat")[f"{function}_data"], load("fit.mat")[f"{function}_data"][:1])
    np.testing.assert_allclose(numbers(run("reverse fit.mat --settings fit.mat").out), TABLE)


def test_choosing_among_variables_and_settings(run):
    save("all.mat", a=[[1], [3]], b=[[5], [9]], ps1=mapminmax([0, 4])[1], ps2=mapstd([0, 2, 4])[1])
    line = "apply all.mat --settings all.mat"
    assert "--variable from: 'a', 'b'" in run(line, 1).err
    assert "'ps1', 'ps2'" in run(f"{line} --variable a", 1).err
    assert run(f"{line} --variable b --settings-variable ps2").out == "1.5\n3.5\n"


def test_reports_what_it_skipped_and_lost(run):
    Path("a.csv").write_text("Title\nid;x;y;z\n1;1,5;a;7\n2;2,5;b;7\n3;ERR;c;7\n")
    printed = run("mapminmax a.csv --label-column 1")
    assert printed.out == "id,x,y,z\n1,-1,a,7\n2,1,b,7\n3,NaN,c,7\n"
    assert "Left out 1 line(s) of titles" in printed.err
    assert "In column 2 (x), 1 cell(s) of text, such as 'ERR' in row 5, became NaN" in printed.err
    assert "Column 4 (z) is constant" in printed.err
    assert "Column 2 (x) is all NaN" in run("zscore a.csv").err
    Path("a.csv").write_text("1,1e-18,1,Inf\n2,2e-18,3,0\n")
    printed = run("mapminmax a.csv")
    assert "Columns 2, 4 are infinite or tiny in range" in printed.err
    assert "row" not in printed.err


def test_a_spreadsheet_with_read_options(run):
    with pd.ExcelWriter("b.xlsx") as book:
        pd.DataFrame({"x": [9, 9]}).to_excel(book, sheet_name="one", index=False)
        pd.DataFrame({"x": [1, 2, 3]}).to_excel(book, sheet_name="two", index=False)
    assert run("zscore b.xlsx --read Sheet 2").out == "x\n-1\n0\n1\n"


def test_show(run):
    save("s.mat", x=np.int8([[1, 2]]), PS=mapminmax([0, 4])[1])
    rows = [line.split() for line in run("show s.mat").out.splitlines()]
    assert rows == [["Name", "Size", "Class"], ["x", "1×2", "int8"], ["PS", "1×1", "struct"]]
    assert run("show s.mat PS.gain").out.split() == ["PS.gain", "=", "0.5000"]
    assert "178×14" in run("show wine.data").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("zscore absent.csv", "absent.csv: No such file"),
        ("zscore empty.csv", "empty"),
        ("show cut.mat", "cut.mat"),
        ("show fit.mat nothing", "no 'nothing'. There are: 'mapminmax_data'"),
        ("zscore one.csv -o one.csv", "overwrite the input"),
        ("zscore iris -o iris.csv", "iris: No such file"),
        ("zscore one.csv -o link.csv", "overwrite the input"),
        ("apply wine.data --settings fit.mat -o ./fit.mat", "overwrite the input"),
        ("zscore one.csv", "1 row"),
        ("zscore wine.data -o out.xls", "end the name in .mat"),
        ("zscore wine.data -o no/out.mat", "no"),
        ("zscore wine.data --version 6", "Add -o"),
        ("zscore wine.data --label-column 0", "counts from 1"),
        ("zscore wine.data --label-column 15", "14 columns"),
        ("zscore wine.data --variable x", "not a .mat file"),
        ("mapminmax wine.data --ymin 2", "ymin must be less than ymax"),
        ("apply wine.data --settings fit.mat", "name it with --label-column"),
        ("zscore iris.csv --label-column 1", "nothing to scale"),
        ("zscore iris.csv -o a.mat --version 4", "no cell arrays"),
        ("zscore wine.data --label-column class", "no header.* --read NumHeaderLines 1"),
        ("reverse fit.mat --settings fit.mat --label-column 1", "Name fewer columns"),
        ("zscore pages.mat", "2×2×2. Reshape it to a matrix with one sample in each row"),
        ("zscore named.csv --label-column class", "named 'age', 'pay'"),
        ("apply named.csv --settings named.mat", "scale 'income', but .* are 'age', 'pay'"),
        ("zscore wine.data --release 2019z", "release"),
        ("zscore wine.data --settings-out ps.csv", "end the name in .mat"),
        ("zscore fit.mat --settings-out fit.mat", "overwrite the input"),
        ("zscore wine.data -o a.mat --settings-out ./a.mat", "holds the settings already"),
        ("zscore wine.data -o no/out.csv --settings-out fit.mat", "no/out.csv"),
        ("zscore wine.data -o out.csv --settings-out no/ps.mat", "no/ps.mat"),
        ("zscore ambiguous.csv", "--read NAME VALUE"),
    ],
)
def test_a_failure_is_one_line_and_changes_no_file(run, tmp_path, line, message):
    run("mapminmax wine.data --label-column 1 -o fit.mat")
    Path("cut.mat").write_bytes(Path("fit.mat").read_bytes()[:300])
    Path("empty.csv").touch()
    Path("one.csv").write_text("1,2,3\n")
    Path("ambiguous.csv").write_text("1,065;2\n3,120;4\n")
    Path("iris.csv").write_text("5.1,setosa\n7.0,versicolor\n")
    Path("named.csv").write_text("age,pay\n1,2\n3,4\n")
    save("named.mat", mu=[0, 0], sigma=[1, 1], column_names=["age", "income"])
    save("pages.mat", x=np.ones((2, 2, 2)))
    Path("link.csv").hardlink_to("one.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    printed = run(line, status=1)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert re.search(message, printed.err.replace("\\", "/"))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    np.savetxt(tmp_path / "long.csv", np.tile(TABLE, (30, 1)), delimiter=",")
    command = [sys.executable, "-m", "matcompat", "zscore", tmp_path / "long.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(("file", "check"), workspace_checks("apply", "reverse"))
def test_matlabs_own_settings(run, corpus, file, check):
    given, wanted = ("x", "y") if check["kind"] == "apply" else ("y", "x")
    rows = np.atleast_2d(saved(file, check[given])).T
    names = ",".join(f"v{column}" for column in range(rows.shape[1]))
    np.savetxt("in.csv", rows, delimiter=",", header=names, comments="")
    shutil.copy(corpus / "workspaces" / file, "matlab.mat")
    line = f"{check['kind']} in.csv --settings matlab.mat --settings-variable {check['settings']}"
    header, _, text = run(line).out.partition("\n")
    assert header == names
    expected = np.atleast_2d(saved(file, check[wanted])).T
    np.testing.assert_allclose(numbers(text), expected, rtol=0 if check["exact"] else 1e-12)
