"""The command gives back the table that it was given."""

import csv
import datetime as dt
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import load, mapminmax, processpca, removeconstantrows, save, zscore
from tests.cli.test_command import numbers
from tests.support import assert_same, measurements

PEOPLE = """\
id,age,seen,kind,income,note
9007199254740993,20,2021-01-31 09:30:00,1.50,1000,"Li, ""Wei\"""
007,30,2021-02-01 00:00:00,2.0,3000,NA
12E3,40,,1.50,5000,=1+1
"""
SCALED = PEOPLE.replace(",20,", ",-1,").replace(",30,", ",0,").replace(",40,", ",1,")
SCALED = SCALED.replace(",1000,", ",-1,").replace(",3000,", ",0,").replace(",5000,", ",1,")
LABELS = "--label-column ID --label-column 4"
LABEL_TEXTS = (st.text('a ,;"=é', max_size=4) | st.text("01.e+", max_size=4)).filter(
    lambda text: not text.isspace()
)


def write(name, text):
    Path(name).write_bytes(text.encode())


def sheet_cells(name):
    return [list(row) for row in openpyxl.load_workbook(name, data_only=True).worksheets[0].values]


@pytest.mark.parametrize("function", ["mapminmax", "zscore"])
def test_labels_text_and_dates_stay_as_written(run, function):
    write("a.csv", PEOPLE)
    printed = run(f"{function} a.csv {LABELS}")
    assert printed.out == SCALED
    assert "Kept columns 1 (id), 4 (kind) unscaled, as labels." in printed.err
    assert "Kept columns 3 (seen), 6 (note) unscaled, as text." in printed.err


@pytest.mark.parametrize("output", ["b.csv", "b.tsv", "b.mat", "b.mat --version 7.3"])
def test_reverse_gives_the_first_file_back(run, output):
    write("a.csv", PEOPLE)
    run(f"mapminmax a.csv {LABELS} --settings-out ps.mat -o {output}")
    assert run(f"reverse {output.split()[0]} --settings ps.mat").out == PEOPLE


@given(
    st.lists(st.tuples(LABEL_TEXTS, LABEL_TEXTS), min_size=3, max_size=3),
    st.permutations(range(4)),
)
def test_any_labels_in_any_place_survive_a_mat_file(run, labels, order):
    rows = [["p", "q", "x", "y"], *([*pair, f"{i}", f"{4 * i}"] for i, pair in enumerate(labels))]
    rows = [[row[column] for column in order] for row in rows]
    with open("a.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    options = "--read Delimiter , --read DecimalSeparator ."
    run(f"zscore a.csv --label-column q --label-column p {options} -o a.mat")
    assert list(csv.reader(io.StringIO(run("reverse a.mat --settings a.mat").out))) == rows


def test_ids_pass_through_by_themselves_and_months_do_not(run):
    write("a.csv", "zip,card,month,x\n10115,9007199254740993,01,1e20\n01067,5,11,0\n")
    expected = "zip,card,month,x\n10115,9007199254740993,-1,1\n01067,5,1,-1\n"
    assert run("mapminmax a.csv").out == expected
    assert run("mapminmax a.csv --read TrimNonNumeric true").out.endswith("\n-1,-1,1,-1\n")


@pytest.mark.parametrize("code", ["PC 17599", "A/5 21171", "85123A", "C536379"])
def test_a_code_among_whole_numbers_marks_a_column_of_ids(run, code):
    write("a.csv", f"ticket,x\n113803,1\n{code},2\n373450,3\n")
    assert run("mapminmax a.csv").out == f"ticket,x\n113803,-1\n{code},0\n373450,1\n"


@pytest.mark.parametrize(("cell", "scaled"), [("Err:502", "NaN"), ("N/A", "NaN"), ("2.000E0", "0")])
def test_an_error_or_an_exponent_is_no_code(run, cell, scaled):
    write("a.csv", f"x,y\n1,1\n{cell},2\n3,3\n")
    assert run("mapminmax a.csv").out == f"x,y\n-1,-1\n{scaled},0\n1,1\n"


def test_a_file_without_a_header(run):
    iris = "5,1,Iris-setosa,2\n7,2,Iris-versicolor,4\n6,3,Iris-virginica,6\n"
    write("iris.data", iris + "\n")
    scaled = "-1,-1,Iris-setosa,-1\n1,0,Iris-versicolor,0\n0,1,Iris-virginica,1\n"
    assert run("zscore iris.data").out == scaled
    run("zscore iris.data --label-column 2 -o z.mat")
    assert run("reverse z.mat --settings z.mat").out == iris
    run("zscore iris.data --label-column 1 -o z.csv --settings-out z.mat")
    assert run("reverse z.csv --settings z.mat").out == iris
    assert run("apply iris.data --settings z.mat").out == Path("z.csv").read_text()


def test_the_variables_of_a_mat_file(run):
    write("a.csv", "x,class,y\n1,+1,2\n3,-1,4\n")
    run("mapminmax a.csv --label-column class -o a.mat")
    saved = load("a.mat")
    assert list(saved.PS) == list(mapminmax([1, 3])[1])
    assert_same(saved.label, [[1.0], [-1.0]])
    assert saved.label_columns == 2
    assert saved.label_text.tolist() == [["+1"], ["-1"]]
    assert (saved.column_names.tolist(), saved.label_names.tolist()) == ([["x", "y"]], [["class"]])
    save("a.mat", "-append", label=[[5], [6]])
    assert run("reverse a.mat --settings a.mat").out == "x,class,y\n1,5,2\n3,6,4\n"


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
def test_a_label_does_not_change_the_class_of_the_result(run, dtype):
    save("a.mat", x=np.array([[0], [1], [3]], dtype), label=[[7], [8], [9]])
    run("mapminmax a.mat --ymin 0 -o b.mat")
    expected = np.array([[0], [1 / 3], [1]], dtype if dtype == "float32" else float)
    assert_same(load("b.mat").mapminmax_data, expected)


@pytest.mark.parametrize("label", [[[7, 8]], np.array([[{"a": 1}], [2]], object), "text"])
def test_a_note_tells_of_a_label_that_does_not_fit(run, label):
    save("a.mat", x=[[1], [3]], label=label)
    printed = run("mapminmax a.mat")
    assert printed.out == "-1\n1\n"
    assert "Left out its variable 'label'" in printed.err


def test_a_table_in_a_mat_file_keeps_its_names_and_text(run):
    columns = {"id": [2**60 + 1, 2], "x": [1.0, 3], "kind": pd.Categorical(["a", "b"]), "y": [5, 9]}
    save("t.mat", T=pd.DataFrame(columns, pd.to_datetime(["2021-01-31", "2021-02-01"])))
    run("mapminmax t.mat -o fit.mat")
    assert run("reverse fit.mat --settings fit.mat").out == (
        "Time,id,x,kind,y\n2021-01-31,1152921504606846977,1,a,5\n2021-02-01,2,3,b,9\n"
    )
    save("new.mat", T=pd.DataFrame({"y": [9.0], "x": [1.0]}), other=1)
    assert run("apply new.mat --variable T --settings fit.mat").out == "y,x\n1,-1\n"


def test_an_id_of_16_digits_is_text_in_a_sheet(run):
    write("a.csv", "card,x\n4111111111111111,1\n4111111111111112,3\n")
    run("mapminmax a.csv -o a.xlsx")
    assert sheet_cells("a.xlsx")[1:] == [["4111111111111111", -1], ["4111111111111112", 1]]


def test_version_4_keeps_the_names(run):
    write("a.csv", "x,class,long name\n1,7,2\n3,8,4\n")
    run("zscore a.csv --label-column class --flag 1 -o a.mat --version 4")
    assert run("reverse a.mat --settings a.mat").out == Path("a.csv").read_text()


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("income,age\n5000,20\n", "income,age\n1,-1\n"),
        ("Income, AGE \n5000,20\n", "Income, AGE \n1,-1\n"),
        ("id,income,who,age\n01,5000,Bo,20\n", "id,income,who,age\n01,1,Bo,-1\n"),
        ("income,age\n,20\n", "income,age\nNaN,-1\n"),
        ("20,5000\n", "-1,1\n"),
    ],
)
@pytest.mark.parametrize("function", ["mapminmax", "zscore"])
def test_apply_matches_columns_by_name(run, function, new, expected):
    write("fit.csv", "age,income\n20,1000\n30,3000\n40,5000\n")
    write("new.csv", new)
    run(f"{function} fit.csv -o fit.mat")
    assert run("apply new.csv --settings fit.mat").out == expected


def test_text_in_a_fitted_column_becomes_nan_with_a_note(run):
    save("ps.mat", mu=[0, 0], sigma=[2, 2], column_names=["a", "b"])
    write("new.csv", "a,b\n2,4\n2,lost\n2,lost\n")
    printed = run("apply new.csv --settings ps.mat")
    assert printed.out == "a,b\n1,2\n1,NaN\n1,NaN\n"
    assert "In column 2 (b), most cells held text" in printed.err


def test_reverse_matches_by_name_through_a_mat_file(run):
    write("fit.csv", "a,b,b,A\n0,0,0,0\n2,20,200,2000\n")
    write("new.csv", "b,A,a,b\n20,0,1,200\n")
    run("mapminmax fit.csv --settings-out ps.mat")
    run("apply new.csv --settings ps.mat -o new.mat")
    assert_same(load("new.mat").mapminmax_data, [[1.0, -1, 0, 1]])
    assert run("reverse new.mat --settings ps.mat").out == Path("new.csv").read_text()
    write("new.csv", "a,a,b,b,A\n1,2,3,4,5\n")
    assert "scale 'a'" in run("apply new.csv --settings ps.mat", 1).err


def test_settings_without_names_match_by_position(run):
    save("matlab.mat", mu=[1, 2, np.nan], sigma=[2, 4, np.nan], column_names="something else")
    write("a.csv", "b,a,kind\n3,10,red\n")
    printed = run("apply a.csv --settings matlab.mat")
    assert printed.out == "b,a,kind\n1,2,red\n"
    assert "by position, because matlab.mat has no names" in printed.err
    run("apply a.csv --settings matlab.mat -o a.mat")
    assert run("reverse a.mat --settings matlab.mat").out == "b,a,kind\n3,10,red\n"


def test_a_header_of_numbers_is_not_scaled_as_a_sample(run):
    write("a.csv", "400,500\n1,2\n3,4\n")
    run("mapminmax a.csv --read NumHeaderLines 1 -o b.csv --settings-out ps.mat")
    assert "--read NumHeaderLines" in run("reverse b.csv --settings ps.mat", 1).err
    back = run("reverse b.csv --settings ps.mat --read NumHeaderLines 1")
    assert back.out == "400,500\n1,2\n3,4\n"


def test_settings_that_make_other_columns(run):
    x = np.array([[1, 5, 2], [2, 5, 4], [4, 5, 8]])
    save("all.mat", rows=removeconstantrows(x.T)[1], pca=processpca(x.T, 0.5)[1])
    write("a.csv", "id,a,b,c,kind\n7,1,5,2,red\n")
    line = "--settings all.mat --label-column id --settings-variable"
    run(f"apply a.csv {line} rows -o b.csv")
    assert Path("b.csv").read_text() == "id,a,c,kind\n7,1,2,red\n"
    assert run(f"reverse b.csv {line} rows").out == "id,x1,x2,x3,kind\n7,1,5,2,red\n"
    assert run(f"apply a.csv {line} pca").out.startswith("id,y1,kind\n7,")


def test_text_to_a_sheet(run):
    write("a.csv", PEOPLE)
    run(f"zscore a.csv {LABELS} -o a.xlsx")
    assert sheet_cells("a.xlsx") == [
        ["id", "age", "seen", "kind", "income", "note"],
        ["9007199254740993", -1, "2021-01-31 09:30:00", 1.5, -1, 'Li, "Wei"'],
        ["007", 0, "2021-02-01 00:00:00", 2, 0, "NA"],
        ["12E3", 1, None, 1.5, 1, "=1+1"],
    ]


def test_a_sheet_to_a_sheet_and_to_text(run):
    days = [dt.datetime(2021, 1, 31), dt.datetime(2021, 1, 31, 9, 30)]
    header = ["day", "code", "ok", "x"]
    for name, rows in [("a.xlsx", [header, [days[0], "01", True, 3], [days[1], 2, False, 5]]),
                       ("b.xlsx", [[9] * 9] * 9)]:  # fmt: skip
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.create_sheet("other")
        book.save(name)
    line = "mapminmax a.xlsx --label-column code"
    run(f"{line} -o b.xlsx")
    assert sheet_cells("b.xlsx") == [header, [days[0], "01", True, -1], [days[1], 2, False, 1]]
    assert openpyxl.load_workbook("b.xlsx").sheetnames == ["Sheet", "other"]
    assert run(line).out == (
        "day,code,ok,x\n2021-01-31 00:00:00,01,TRUE,-1\n2021-01-31 09:30:00,2,FALSE,1\n"
    )


def test_decimal_commas_become_points_in_labels_too(run):
    write("a.csv", "Tag;Preis;x\n01.02.2021;1.065,50;1,5\n02.02.2021;2,25;2,5\n")
    expected = "Tag,Preis,x\n01.02.2021,1065.50,-1\n02.02.2021,2.25,1\n"
    assert run("mapminmax a.csv --label-column preis").out == expected


def test_another_encoding_is_asked_for_and_comes_out_as_utf8(run):
    Path("a.csv").write_bytes("特征,类\n1,甲\n3,乙\n".encode("gbk"))
    refusal = run("mapminmax a.csv", 1).err
    assert "'Encoding'" in refusal
    assert "--read NAME VALUE" in refusal
    run("mapminmax a.csv --read Encoding GBK -o b.csv")
    assert Path("b.csv").read_text("utf-8") == "特征,类\n-1,甲\n1,乙\n"


def test_release(run):
    x = measurements((200, 5))
    save("x.mat", x=x)
    old = numbers(run("zscore x.mat --release R2019b").out)
    assert_same(old, zscore(x, release="R2019b"))
    assert (old != numbers(run("zscore x.mat").out)).any()


def test_text_needs_no_optional_package(run):
    write("a.csv", PEOPLE)
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["pandas", "openpyxl", "python_calamine", "h5py", "matio"]))
from matcompat._cli.main import main
main("zscore a.csv {LABELS} -o a.mat".split())
main("reverse a.mat --settings a.mat".split())
"""
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True).stdout == PEOPLE.encode()
    )
