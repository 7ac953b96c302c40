import contextlib
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from matcompat import FileFormatError, readmatrix
from matcompat._files.readmatrix import read_table
from tests.support import assert_same

N = np.nan
MATRIX = np.array([[1, -2.5, 1065], [4, 5.25, 600]])
BODY = "1,-2.5,1065\n4,5.25,600\n"


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "a,b,c\n" + BODY,
        "\ufeffgröße,温度,x 1\r\n" + BODY,
        ("größe,b,c\n" + BODY).encode("cp1252"),
        "Wine data 1991\n\na,b,c\n" + BODY,
        "Wine, all kinds,\n,,\na,b,c\nkg,m/s2,-\n" + BODY,
        "2024\na,b,c\n-,-,-\n" + BODY,
        "Exported,2024-06-15\nRows,2\n\na,b,c\n" + BODY,
        "Rows,2\n" + BODY,
        "# 1 2 3\n% 4,5,6\n1,-2.5,1065\n% 7,8,9\n# run 2\n4,5.25,600\n",
        "a note\n" * 300 + BODY,
        '"a\nb","c, d","e ""f"""\n' + BODY,
        "2theta,counts,3rd\n" + BODY,
        "time,x,1\n" + BODY,
        "```csv\na,b,c\n" + BODY + "```\n",
        BODY + "\nSource: the 1991 study\n",
        "a,b,c,\n1,-2.5,1065,\n,,,\n  \n4,5.25,600,\n,,,\n",
        "sep=;\na;b;c\n1;-2.5;1065\n4;5.25;600",
        "a|b|c\n1|-2.5|1065\n4|5.25|600",
        "first name\tb\tc\n1\t-2.5\t1065\n4\t5.25\t600",
        "Run 5 of 10 today\n  a    b     c\n  1 -2.5  1065\n  4  5.25\t600\n",
        '"a b" "c" "d"\n"1" "-2.5" "1065"\n4 5.25 600\n',
        "1, -2.5, 1065\r4,\t5.25,\t600\r",
        "1 -2.5 1065;\n4 5.25 600;",
        "1,-2.5,1065;\n4,5.25,600;",
        '"1","-2.5","1,065"\n"4", "5.25", "600"\n',
        "a;b;c\n1;-2,5;1065\n4;5,25;600\n",
        "1;-2,5;1.065\n4;5,25;600\n",
        "1;-2,5;1.065,0\n4;5,25;6,0E+02\n",
        "1;-2,5;1\u202f065\n4;5,25;600\n",
        "1;-2,5;1 065\n4;5,25;600\n",
        "1;-2.5;1'065\n4;5.25;600\n",
        "1\t-2,5\t1065\n4\t5,25\t600\n",
        "1\t-2.5\t1,065\n4\t5.25\t600\n",
        "1 -2,5 1065\n4 5,25 600\n",
        "1 -2.5 1\u00a0065\n4 5.25 600\n",
        '1,"-2,5",1065\n4,"5,25",600\n',
        "1,\u22122.5,1.065D3\n\uff14,5\uff0e25,600\u200b\n",
        "1,\u20132.5,1065\n4,5.25,600\n",
    ],
)
def test_forms_of_one_matrix(file_of, text):
    assert_same(readmatrix(file_of(text)), MATRIX)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7", [[7]]),
        ("x\n1\n2\n", [[1], [2]]),
        ("Run 5\n1\n2\n", [[1], [2]]),
        ("x\n1\nabc\n2\nend\n", [[1], [N], [2], [N]]),
        ('x\n""\n2\n', [[N], [2]]),
        ('Title\n""\nx\n1\n', [[1]]),
        ("% counts\n1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("# Monday, lab 2\n1,2,3\n", [[1, 2, 3]]),
        ("1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("1,,3\n,5,\n7\n", [[1, N, 3], [N, 5, N], [7, N, N]]),
        ("1,,,4\n,6,7,8\n", [[1, N, N, 4], [N, 6, 7, 8]]),
        ("1,2\n3,4,5\n", [[1, 2, N], [3, 4, 5]]),
        ("a,b\n1,2\n3,4\n5.5,6,7\n", [[1, 2, N], [3, 4, N], [5.5, 6, 7]]),
        ("1 2 3\n4 5\n", [[1, 2, 3], [4, 5, N]]),
        ("100,200,300\n400,500\n", [[100, 200, 300], [400, 500, N]]),
        ("1,21,118\n2,16,112\n3,9\n", [[1, 21, 118], [2, 16, 112], [3, 9, N]]),
        ("Wine, red\n1.5,21,118,4,5\n", [[1.5, 21, 118, 4, 5]]),
        ("1,abc,3\n4,5,6\n", [[1, N, 3], [4, 5, 6]]),
        ("a,b\nabc,2\n4,5\n", [[N, 2], [4, 5]]),
        ("NA,2\n4,#DIV/0!\n", [[N, 2], [4, N]]),
        ("a,b\nNA,NA\n1,2\n", [[N, N], [1, 2]]),
        ("NaN,NaN\n1,-Inf\n", [[N, N], [1, -np.inf]]),
        ("1,2\nx,y\n3,4\n", [[1, 2], [N, N], [3, 4]]),
        ("a,b,c\n1,2,\n3,4,\n", [[1, 2, N], [3, 4, N]]),
        ("5.1,3.5,setosa\n4.9,3,setosa\n", [[5.1, 3.5, N], [4.9, 3, N]]),
        ("setosa,1\nvirginica,2\n", [[N, 1], [N, 2]]),
        ("name,x\nAnn,\nBob,2\nCy,\n", [[N, N], [N, 2], [N, N]]),
        ("Rows,2\n\nname,x\nAnn,1\nBob,2\n", [[N, 1], [N, 2]]),
        ("Sample 1,5\nSample 2,6\n", [[N, 5], [N, 6]]),
        ("12 May 2020,5\n13 May 2020,6\n", [[N, 5], [N, 6]]),
        ("2024-01-31 09:30,1.5\n2024-02-01 09:30,2\n", [[N, 1.5], [N, 2]]),
        ("31.01.2024;1,5\n01.02.2024;2\n", [[N, 1.5], [N, 2]]),
        ("2020_01,1\n2020_02,2\n", [[N, 1], [N, 2]]),
        ('"Smith, J",1\n"a;b\n2",2\n', [[N, 1], [N, 2]]),
        ('"1,23,456.5",1\n', [[123456.5, 1]]),
        ("1.065;2.125\n", [[1.065, 2.125]]),
        ("0,065;2,125\n1,5;3\n", [[0.065, 2.125], [1.5, 3]]),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', [[N, 1, 2], [N, 3, 4]]),
    ],
)
def test_missing_values_labels_and_shapes(file_of, text, expected):
    assert_same(readmatrix(file_of(text)), np.array(expected, float))


@pytest.mark.parametrize(
    ("text", "option", "value", "expected"),
    [
        ("1;1,065\n2;980\n", "DecimalSeparator", ",", [[1, 1.065], [2, 980]]),
        ('1,"1,065"\n2,980\n', "ThousandsSeparator", ",", [[1, 1065], [2, 980]]),
        ("1,5;1.065\n2;2.125\n", "ThousandsSeparator", ".", [[1.5, 1065], [2, 2125]]),
        ("x\n1,5\n2,25\n", "DecimalSeparator", ",", [[1.5], [2.25]]),
        ("1,5\n2\n3\n4\n", "DecimalSeparator", ",", [[1.5], [2], [3], [4]]),
        ("1,05\n2,25\n", "Delimiter", ",", [[1, 5], [2, 25]]),
        ("1,065\n980\n", "ThousandsSeparator", ",", [[1065], [980]]),
        ("1 065\n980\n", "ThousandsSeparator", " ", [[1065], [980]]),
        ("1,2.5,1,065\n2,3.5,980\n", "Delimiter", ",", [[1, 2.5, 1, 65], [2, 3.5, 980, N]]),
        ("a,b\n2.5,1,185\n", "Delimiter", ",", [[2.5, 1, 185]]),
        ("1 2\n3;4\n5;6\n", "Delimiter", [" ", ";"], [[1, 2], [3, 4], [5, 6]]),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "Delimiter", ",", [[1, 5, 2, 5], [3, 5, 4, 5]]),
        ("n,x\nLee,1\nLi, Bo,2\n", "Delimiter", ",", [[N, 1, N], [N, N, 2]]),
        ("Rome 1\nOslo 2\nLe Mans 3\n", "Delimiter", " ", [[N, 1, N], [N, 2, N], [N, N, 3]]),
        ("1 2 3\n4   6\n", "Delimiter", " ", [[1, 2, 3], [4, 6, N]]),
        ("1,2;3\n4;5,6\n7,8,9\n", "Delimiter", [",", ";"], [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("nm,400,500\n1,2,3\n", "NumHeaderLines", 1, [[1, 2, 3]]),
        ("abc,2,3\n4,5,6\n", "NumHeaderLines", 0, [[N, 2, 3], [4, 5, 6]]),
        ("land,2019,2020\nFR,1,2\n", "NumHeaderLines", 1, [[N, 1, 2]]),
        (",0,1\n0,5,6\n", "NumHeaderLines", 1, [[0, 5, 6]]),
        ("12%,1\n13%,2\n", "TrimNonNumeric", True, [[12, 1], [13, 2]]),
        ("p,q\n-$5,(2)\n$6,3 kg\n", "TrimNonNumeric", True, [[-5, -2], [6, 3]]),
        ("1,<0.1\n2,3\n", "TrimNonNumeric", False, [[1, N], [2, 3]]),
        ("1,1+2i\n2,3-4i\n", "TrimNonNumeric", False, [[1, N], [2, N]]),
        ("1,10²\n2,3\n", "TrimNonNumeric", False, [[1, N], [2, 3]]),
        ("1,2\n3,1.2.3\n", "TrimNonNumeric", False, [[1, 2], [3, N]]),
        ("x\nabout 5\n6\n7\n", "Delimiter", " ", [[N, 5], [6, N], [7, N]]),
        ("1,2 % a\n3,4 % b\n", "CommentStyle", "%", [[1, 2], [3, 4]]),
        ("n,x\na,1\nb,2\nTotal,3\n", "Range", "2:3", [[N, 1], [N, 2]]),
        ("a,b\n1,2\n".encode("utf-16"), "Encoding", "UTF-16", [[1, 2]]),
        ("1;4\u00a0500\n".encode("cp1252"), "Encoding", "windows-1252", [[1, 4500]]),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(file_of, text, option, value, expected):
    path = file_of(text)
    with pytest.raises(FileFormatError, match=f"readmatrix: .*data.txt.*'{option}'"):
        readmatrix(path)
    assert_same(readmatrix(path, option, value), np.array(expected, float))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1,5;2\n3;4.5\n", {}, "'4.5' in row 2 and '1,5' in row 1"),
        ("1,5;2\n3;4.5\n", {"decimal_separator": ","}, "'4.5' in row 2"),
        ("1.5;2\n", {"decimal_separator": ","}, "'1.5' in row 1"),
        ('1,2\n3,"4\n5,6\n', {}, "quote in row 2"),
        ("a,b\n", {}, "no numbers"),
        ("1,2\n", {"num_header_lines": 5}, "no numbers"),
        ("1,2\n", {"range": "D:E"}, "no numbers"),
        ("1,2\n3,4\n", {"delimiter": ";", "decimal_separator": "."}, "'1,2' in row 1"),
        pytest.param("1," * 20_000 + "1.5\n" + "1.5\n" * 20_000, {}, "empty cells", id="limit"),
    ],
)
def test_other_refusals(file_of, text, options, cause):
    with pytest.raises(FileFormatError, match=re.escape(cause)):
        readmatrix(file_of(text), **options)


GRID = "a,b,c\n1,2,3\n4,,6\n7,8,9\n"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (GRID, ("Range", "B3:C4"), [[N, 6], [8, 9]]),
        (GRID, ("range", "$b$4"), [[8, 9]]),
        (GRID, ("Range", "B:B"), [[2], [N], [8]]),
        (GRID, ("Range", "1:2"), [[N, N, N], [1, 2, 3]]),
        (GRID, ("Range", [2, 1, 2, 2]), [[1, 2]]),
        (GRID, ("Range", np.array([[4.0, 3.0]])), [[9]]),
        (GRID, ("Range", 4), [[7, 8, 9]]),
        (GRID, ("Range", "A4:Z99"), [[7, 8, 9]]),
        (GRID, ("NumHeaderLines", 3, "Range", "A:B"), [[7, 8]]),
        (GRID, ("Range", [], "Delimiter", None), [[1, 2, 3], [4, N, 6], [7, 8, 9]]),
        ("1,$2\n3,$4\n", ("Range", "A:A"), [[1], [3]]),
        ("1,2\n3,4\n", ("Range", "B1"), [[2], [4]]),
        ("1\t2\n", ("Delimiter", r"\t"), [[1, 2]]),
        ("1::2\n", ("Delimiter", "::"), [[1, 2]]),
        (" 1 , 2  3\n", ("Delimiter", [",", "space"]), [[1, 2, 3]]),
        ("1.065;2\n", ("DecimalSeparator", ","), [[1065, 2]]),
        ("1,-999\n<5,2\n", ("TreatAsMissing", ["-999", "<5"]), [[1, N], [N, 2]]),
        ("1,2\n/* 3,4\n5,6 */\n7,8\n", ("CommentStyle", ["/*", "*/"]), [[1, 2], [7, 8]]),
        ('"#1",2 # note\n', ("CommentStyle", "#"), [[N, 2]]),
    ],
)
def test_options(file_of, text, options, expected):
    assert_same(readmatrix(file_of(text), *options), np.array(expected, float))


@pytest.mark.parametrize(
    "options",
    [
        ("Range", "C3:A1"),
        ("Range", "A0"),
        ("Range", "prices"),
        ("Range", [0, 1]),
        ("Range", [1, 2, 3]),
        ("NumHeaderLines", -1),
        ("NumHeaderLines", "1"),
        ("Delimiter", "e"),
        ("Delimiter", 5),
        ("DecimalSeparator", ";"),
        ("DecimalSeparator", ",", "ThousandsSeparator", ","),
        ("ThousandsSeparator", 5),
        ("Encoding", "klingon"),
        ("Encoding", "hex"),
        ("Sheet", 1),
        ("FileType", "xml"),
        ("CommentStyle", ""),
        ("TrimNonNumeric", "yes"),
        ("Colour", 1),
    ],
)
def test_bad_options_are_named(file_of, options):
    with pytest.raises((ValueError, TypeError), match=f"readmatrix: .*'{options[0]}'"):
        readmatrix(file_of(GRID), *options)


def test_file_names(file_of, tmp_path):
    file_of("1,2\n", "a.csv")
    assert_same(readmatrix(str(tmp_path / "a")), [[1.0, 2.0]])
    with pytest.raises(FileNotFoundError):
        readmatrix(tmp_path / "b")
    with pytest.raises(TypeError, match="readmatrix: the file name"):
        readmatrix(3)


def test_account_of_what_was_skipped(file_of):
    table = read_table(file_of("Title\n\nname,x,y\nAnn,1,\n\nBob,NA,NaN\n"))
    assert table.header_lines == 3
    assert table.text_cells == {0: (2, "Ann", 4, 0), 1: (1, "NA", 6, 1)}
    assert read_table(file_of("x,y\n1,2\n"))[1:] == (1, {})


def test_cells_far_down_count_too(file_of):
    text = "1;2,125\n" * 20_000
    assert_same(readmatrix(file_of(text + "0,5;x\n" * 2))[-3:], [[1, 2.125], [0.5, N], [0.5, N]])
    with pytest.raises(FileFormatError, match="'5%' in row 20001"):
        readmatrix(file_of(text + "5%;1,5\n"))


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=2)),
    st.sampled_from([(",", "."), (" ", "."), ("\t", "."), ("|", "."), (";", ","), ("\t", ",")]),
    st.sampled_from(["", "Title of 2024\n", "Title\n\n"]),
    st.booleans(),
    st.sampled_from(["{}", '"{}"']),
)
def test_every_double_reads_back(file_of, matrix, signs, title, has_header, quoting):
    delimiter, decimal = signs
    rows = [[f"{value:.17e}".replace(".", decimal) for value in row] for row in matrix]
    rows = [[f"x{column}" for column in range(matrix.shape[1])]] * has_header + rows
    text = title + "".join(delimiter.join(map(quoting.format, row)) + "\n" for row in rows)
    assert_same(readmatrix(file_of(text)), matrix)


PIECES = ["1", "05", "2.5", "-", "e", "x", "NA", ",", ",", ";", " ", "\t", "\n", "\n", '"', "%"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_matrix_or_a_format_error(file_of, text):
    with contextlib.suppress(FileFormatError):
        matrix = readmatrix(file_of(text))
        assert matrix.ndim == 2
        assert matrix.size
        # Naming the default encoding turns off the shortcut for plain files.
        assert_same(readmatrix(file_of(text), "Encoding", "utf8"), matrix)
