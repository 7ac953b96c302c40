import contextlib
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from matcompat import FileFormatError, MatcompatWarning, readmatrix
from matcompat._files.tables.reader import read_table
from tests.support import assert_same

N = np.nan
MATRIX = np.array([[1, -2.5, 1065], [4, 5.25, 600]])
YEARS = [[20, 1250], [21, 12500], [22, 980]]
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
        "Wine data 1991\n\na b c\n" + BODY.replace(",", " "),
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
        "温度\uff0c湿度\uff0c风\n" + BODY.replace(",", "\uff0c"),
        BODY.replace(",", "\uff1b"),
        ("特征1,特征2,特征3\n" + BODY).encode("gbk"),
        ("温度,湿度,風速\n" + BODY).encode("shift_jis"),
        "a,b,c\nkg,kg,kg\n" + BODY,
        "a,b,c\nV,V,A\n" + BODY,
        "a,b,c\n(count),(count),\n" + BODY,
        "a,b,c\nstone,furlong,stone\n" + BODY,
        "Left,,Right\na,b,c\n" + BODY,
        "400 nm,500 nm,600 nm\n" + BODY,
        BODY.replace(",", " ") + "Source: the study of 1991\n",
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
        ("year,month\n2020,01\n2020,02\n", [[2020, 1], [2020, 2]]),
        ("a b\n12 065\n13 070\n", [[12, 65], [13, 70]]),
        ("id,a,b,\n1,12,345.5,0\n2,7.5,20.5,1\n", [[1, 12, 345.5, 0], [2, 7.5, 20.5, 1]]),
        ("a,1850,1900\nb,1,2\n", [[N, 1850, 1900], [N, 1, 2]]),
        ("a,1750,1900\nb,1,2\n", [[N, 1750, 1900], [N, 1, 2]]),
        ("a,1,10\nb,2,20\nc,3,30\n", [[N, 1, 10], [N, 2, 20], [N, 3, 30]]),
        ("a,1\nb,-1\nc,1\nd,1\n", [[N, 1], [N, -1], [N, 1], [N, 1]]),
        ("name,v,w\n,-,-\nB,1.5,2\n", [[N, 1.5, 2]]),
        ("name,v,w\n-,count,count\nB,1.5,2\n", [[N, 1.5, 2]]),
        ("name,v,w\nid,mg/L,%\nB,1.5,2\n", [[N, 1.5, 2]]),
        ("Who,Size,Size\nname,v,w\nB,1.5,2\n", [[N, 1.5, 2]]),
        ("温度\uff0c湿度\n21\uff0c60\n23\uff0c55\n", [[21, 60], [23, 55]]),
        ("1\t1.125\n2\t3\n", [[1, 1.125], [2, 3]]),
        ("1,1.250\n2,980\n", [[1, 1.25], [2, 980]]),
        ("x,n\n2-Butanol,1\n12B,2\n0.6-25,3\n", [[N, 1], [N, 2], [N, 3]]),
        ("600001.SH,1\n600002.SH,2\n", [[N, 1], [N, 2]]),
        ("id;text\n1;a, b\n2;x, 5, 6\n", [[1, N], [2, N]]),
        ("n,x\nAnn,1\nBob,2\n\nSource,lab\n", [[N, 1], [N, 2], [N, N]]),
        ("0;x\n0;x\n0;x\n0;2,5\n", [[0, N], [0, N], [0, N], [0, 2.5]]),
        ("Wine data 1991\n\nid x y\nB 1 2\nC 3 4\n", [[N, 1, 2], [N, 3, 4]]),
        ("A1,A2,A3\nA11,1,2\nA12,3,4\n", [[N, 1, 2], [N, 3, 4]]),
        ("a,b\n1,2\nND,4\n5,6\nND,\n", [[1, 2], [N, 4], [5, 6], [N, N]]),
        ("12B,1\n13B,2\n", [[N, 1], [N, 2]]),
        ("A1,1\n25,2\nB7,3\n", [[N, 1], [25, 2], [N, 3]]),
        ('5" pipe,1\n6" pipe,2\n', [[N, 1], [N, 2]]),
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
        (",0,1\n0,5,6\n", "NumHeaderLines", 1, [[0, 5, 6]]),
        ("a,1,1\nb,2,1\nc,5,1\nTotal,8,3\n", "Range", "1:2", [[N, 1, 1], [N, 2, 1]]),
        ("1,1.5\n2,2\n3,5\nSomme,8.5\n", "Range", "1:3", [[1, 1.5], [2, 2], [3, 5]]),
        ("name,x,y,1\nBob,1,2,3\n", "NumHeaderLines", 1, [[N, 1, 2, 3]]),
        ("a;b\n20;1.250\n21;12.500\n22;980\n", "ThousandsSeparator", ".", YEARS),
        ("a;b\n20;1,250\n21;12,500\n22;980\n", "ThousandsSeparator", ",", YEARS),
        ("20\t1.250\n21\t12.500\n22\t980\n", "ThousandsSeparator", ".", YEARS),
        ("20\t1,250\n21\t12,500\n22\t980\n", "ThousandsSeparator", ",", YEARS),
        ("1;1.251\n2;980\n", "DecimalSeparator", ".", [[1, 1.251], [2, 980]]),
        ("1,2\n3\uff0c4\n5,6\n", "Delimiter", [",", "\uff0c"], [[1, 2], [3, 4], [5, 6]]),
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
        ('1,a\n2,b\n3,"c', {}, "quote in row 3"),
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


@pytest.mark.parametrize(
    ("header", "odd", "good"),
    [
        ("name,v,w\n", "A,ND,ND\n", "B,1.5,2\nC,2.5,3\n"),
        ("name,v,w\n", "A,ND,ERR\nD,x,y\n", "B,1.5,2\nC,2.5,3\n"),
        ("name,v,w\n", "A,-,-\n", "B,1.5,2\nC,2.5,3\n"),
        (",v,w\n", "A,ND,ERR\n", "B,1.5,2\nC,2.5,3\n"),
        ("name,v\n", "A,absent\n", "B,1.5\nC,2.5\n"),
        ("v,w,name\n", "ND,ND,A\n", "1.5,2,B\n2.5,3,C\n"),
        ("v,w\n", "ND,ND\n", "1.5,2\n2.5,3\n"),
        ("v,w\n", "ERR,FAIL\n" * 2, "1.5,2\n2.5,3\n"),
        ("v\n", "ERR\n" * 3, "1.5\n2.5\n"),
        ("time,v\n", "2020-01-01 00:00:00,ERR\n" * 5, "2020-01-02 00:00:00,1\n" * 2),
        ("", "2020-01-01 00:00:00,ERR\n" * 5, "2020-01-02 00:00:00,1\n" * 2),
        ("", "Jan 2020,ERR\n", "Feb 2020,1\nMar 2020,2\n"),
        ("", "Run 1,ERR,FAIL\n", "Run 2,1,2\nRun 3,2,3\n"),
        ("id,u,v,w\n", "S1,ND,BDL,ERR\n", "S2,1,2,3\nS3,2,3,4\n"),
        ("", "Anna,absent,absent,3\n", "Bob,1,2,3\n"),
        ("名前;値\n", "甲;欠測\n", "乙;1,5\n丙;2,5\n"),
    ],
)
@pytest.mark.parametrize("copies", [1, 100])
def test_rows_at_the_top_are_kept_as_they_are_further_down(file_of, header, odd, good, copies):
    on_top = readmatrix(file_of(header + odd + good * copies))
    below = readmatrix(file_of(header + good * copies + odd))
    assert len(on_top) == (odd + good * copies).count("\n")
    assert_same(on_top, np.roll(below, odd.count("\n"), axis=0))


@pytest.mark.parametrize(
    ("text", "cell", "expected", "trimmed"),
    [
        ("m,n\n14.9 kg,1\n15,2\n", "14.9 kg", [[N, 1], [15, 2]], [[14.9, 1], [15, 2]]),
        ("14.9kg,1\n15kg,2\n", "14.9kg", [[N, 1], [N, 2]], [[14.9, 1], [15, 2]]),
        ("12%,1\n13%,2\n", "12%", [[N, 1], [N, 2]], [[12, 1], [13, 2]]),
        ("p,q\n-$5,(2)\n$6,3 kg\n", "-$5", [[N, N], [N, N]], [[-5, -2], [6, 3]]),
        ("A,<0.1,<0.2\nB,1,2\n", "<0.1", [[N, N, N], [N, 1, 2]], [[N, 0.1, 0.2], [N, 1, 2]]),
        ("1,<0.1\n2,3\n", "<0.1", [[1, N], [2, 3]], [[1, 0.1], [2, 3]]),
        ("1,1+2i\n2,3-4i\n", "1+2i", [[1, N], [2, N]], [[1, N], [2, N]]),
        ("1,2\n3,1.2.3\n", "1.2.3", [[1, 2], [3, N]], [[1, 2], [3, N]]),
        ("1,12B\n2,3\n4,5\n", "12B", [[1, N], [2, 3], [4, 5]], [[1, 12], [2, 3], [4, 5]]),
        ("1,2 % a\n3,4 % b\n", "2 % a", [[1, N], [3, N]], [[1, 2], [3, 4]]),
    ],
)
def test_text_with_digits_among_numbers_gives_one_warning(file_of, text, cell, expected, trimmed):
    path = file_of(text)
    with pytest.warns(MatcompatWarning, match=f"'{re.escape(cell)}'.*TrimNonNumeric") as caught:
        assert_same(readmatrix(path), np.array(expected, float))
    assert [warning.filename for warning in caught] == [__file__]
    assert_same(readmatrix(path, "TrimNonNumeric", False), np.array(expected, float))
    assert_same(readmatrix(path, "TrimNonNumeric", True), np.array(trimmed, float))


@pytest.mark.parametrize(
    ("output_type", "expected"),
    [
        ("single", np.float32([[2.5, -2.5, 300, N, 1e30]])),
        ("int8", np.int8([[3, -3, 127, 0, 127]])),
        ("uint8", np.uint8([[3, 0, 255, 0, 255]])),
        ("int64", np.int64([[3, -3, 300, 0, 2**63 - 1]])),
        ("char", np.array([["2.50", "-2.5", "300", "x", "1e30"]], object)),
        ("string", np.array([["2.50", "-2.5", "300", "x", "1e30"]], "T")),
    ],
)
def test_output_types(file_of, output_type, expected):
    path = file_of("a,b,c,d,e\n2.50,-2.5,300,x,1e30\n")
    assert_same(readmatrix(path, "OutputType", output_type), expected)


def test_a_few_numbers_that_add_up_are_kept(file_of):
    with pytest.warns(MatcompatWarning, match="totals"):
        matrix = readmatrix(file_of("name,v\nA,1\nB,2\nC,3\nD,6\n"))
    assert matrix[:, 1].tolist() == [1, 2, 3, 6]


def test_consecutive_delimiters_as_an_error(file_of):
    with pytest.raises(FileFormatError, match="Row 2 has two delimiters"):
        readmatrix(file_of('"a,,b",2\n1,,2\n'), "ConsecutiveDelimitersRule", "error")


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
        ("1,2 % a\n3,4 % b\n", ("CommentStyle", "%"), [[1, 2], [3, 4]]),
        ("ND,2\n4,5\n", ("TreatAsMissing", "ND"), [[N, 2], [4, 5]]),
        ("1,,2\n3,4\n", ("ConsecutiveDelimitersRule", "join"), [[1, 2], [3, 4]]),
        (
            "1\t\t2\n3\t4\n",
            ("Delimiter", "tab", "ConsecutiveDelimitersRule", "join"),
            [[1, 2], [3, 4]],
        ),
        (
            "1  2\n3 4 5\n",
            ("Delimiter", " ", "ConsecutiveDelimitersRule", "split"),
            [[1, N, 2], [3, 4, 5]],
        ),
        ("1,2\n", ("ConsecutiveDelimitersRule", "error"), [[1, 2]]),
        ("特\n1\n".encode("gbk"), ("Encoding", "windows-936"), [[1]]),
        ("1,2\n", ("Encoding", "system"), [[1, 2]]),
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
        ("OutputType", "table"),
        ("ConsecutiveDelimitersRule", "keep"),
        ("LineEnding", "\n"),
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


def test_what_the_reader_tells_besides_the_numbers(file_of):
    text = 'Title\r\n\r\nname;"x y";id\r\n;kg;\r\nAnn;1,5;007\r\n\r\n"B;b";NA;9007199254740993\r\n'
    table = read_table("f", file_of(text), (), {})
    assert (table.header_lines, table.delimiter, table.decimal) == (4, ";", ",")
    assert table.header_text == 'Title\n\nname;"x y";id\n;kg;\n'
    assert table.header_rows == [["Title"], [], ["name", "x y", "id"], ["", "kg"]]
    assert table.headings == ["name", "x y", "id"]
    assert table.is_numeric == [False, True, True]
    assert table.text_cells == {1: (1, "NA", 7)}
    assert table.cells([2, 0]) == [["007", "9007199254740993"], ["Ann", "B;b"]]


def test_cells_far_down_count_too(file_of):
    text = "1;2,125\n" * 20_000
    assert_same(readmatrix(file_of(text + "0,5;x\n" * 2))[-3:], [[1, 2.125], [0.5, N], [0.5, N]])
    with pytest.warns(MatcompatWarning, match="'5%' in row 20001"):
        readmatrix(file_of(text + "5%;1,5\n"))
    with pytest.raises(FileFormatError, match=r"'1\.5' in row 30001 does not fit"):
        readmatrix(file_of("1;2,5\n" * 30_000 + "1;1.5\n" + "1;2,5\n" * 7_001))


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


@pytest.mark.filterwarnings("ignore::matcompat.MatcompatWarning")
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_matrix_or_a_format_error(file_of, text):
    with contextlib.suppress(FileFormatError):
        matrix = readmatrix(file_of(text))
        assert matrix.ndim == 2
        assert matrix.size
        # Naming the default encoding turns off the shortcut for plain files.
        assert_same(readmatrix(file_of(text), "Encoding", "utf8"), matrix)


@given(
    st.lists(
        st.sampled_from(["1", "-2.5", "", "NA", "-", "x", "7 kg", '"a,b"', "2020-01-01", "1_0"]),
        min_size=12,
        max_size=12,
    ),
    st.sampled_from([",", ";", "\t"]),
)
@pytest.mark.filterwarnings("ignore::matcompat.MatcompatWarning")
def test_blocks_give_what_single_cells_give(file_of, cells, delimiter):
    rows = [["0", *cells[start : start + 3], "9"] for start in range(0, 12, 3)]
    values = [
        [float(cell) if cell in ("0", "1", "-2.5", "9") else N for cell in row] for row in rows
    ]
    text = "".join(delimiter.join(row) + "\n" for row in rows)
    text = text.replace(".", ",") if delimiter == ";" else text
    assert_same(readmatrix(file_of(text * 20)), values * 20)


def test_a_quoted_cell_may_span_blocks(file_of):
    text = "note,x\n" + '"one\ntwo\nthree",1.5\nplain,2\n' * 20_000
    assert_same(readmatrix(file_of(text)), [[N, 1.5], [N, 2]] * 20_000)
