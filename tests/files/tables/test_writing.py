import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from matcompat import load, readmatrix, save, writematrix
from matcompat._files.tables.writers.digits import number_lines
from tests.support import assert_same

MATRICES = arrays(float, array_shapes(min_dims=2, max_dims=2))


@pytest.mark.parametrize(
    ("value", "options", "expected"),
    [
        ([[1, -np.pi], [1e100, 0]], [], "   1.0000000e+00  -3.1415927e+00\n"
                                        "  1.0000000e+100   0.0000000e+00\n"),
        (np.pi, ["-double"], "   3.1415926535897931e+00\n"),
        ([True, False], ["-tabs"], "   1.0000000e+00\t   0.0000000e+00\t\n"),
        ([np.nan, -np.inf], [], " " * 13 + "NaN" + " " * 12 + "-Inf\n"),
        ("Aé", [], "   6.5000000e+01   2.3300000e+02\n"),
        (np.array([["A"], ["B"]]), [], "   6.5000000e+01\n   6.6000000e+01\n"),
        (np.ma.masked_equal([1], 1), [], " " * 13 + "NaN\n"),
        ([], [], ""),
    ],
)  # fmt: skip
def test_save_ascii_layout(tmp_path, value, options, expected):
    save(tmp_path / "a.txt", "-ascii", *options, a=value)
    assert (tmp_path / "a.txt").read_bytes() == expected.encode()


@pytest.mark.parametrize(
    "value", [1j, np.ones((2, 2, 2)), {"x": 1}, [1, "a"], [[1], [2, 3]], scipy.sparse.eye_array(2)]
)
def test_save_ascii_refuses_what_text_would_lose(file_of, value):
    path = file_of("old")
    with pytest.raises((TypeError, ValueError), match=r"save: .*'bad'"):
        save(path, "-ascii", good=1, bad=value)
    assert path.read_text() == "old"


@given(MATRICES)
def test_save_ascii_double_keeps_every_bit(tmp_path, matrix):
    for options in ([], ["-tabs"]):
        save(tmp_path / "a.txt", "-ascii", "-double", *options, a=matrix)
        assert_same(load(tmp_path / "a.txt"), matrix)
        assert_same(readmatrix(tmp_path / "a.txt"), matrix)


def test_octave_reads_what_we_write(octave, tmp_path):
    matrix = [[np.pi, np.nan], [-np.inf, 1e-300]]
    save(tmp_path / "a.txt", "-ascii", "-double", "-tabs", a=matrix)
    writematrix(matrix, tmp_path / "b.csv")
    printed = octave(
        "disp(isequaln(load('a.txt'), [pi NaN; -Inf 1e-300]));"
        "disp(isequaln(csvread('b.csv'), [3.14159265358979 NaN; -Inf 1e-300]));"
    )
    assert printed.split() == ["1", "1"]


@pytest.mark.parametrize(
    ("value", "options", "expected"),
    [
        ([[1, np.pi], [1e-5, 1e20]], (), "1,3.14159265358979\n1e-05,1e+20\n"),
        ([np.nan, np.inf, -np.inf], ("Delimiter", "tab"), "NaN\tInf\t-Inf\n"),
        (np.float32([np.pi, 0.1]), ("delimiter", ";"), "3.141593;0.1\n"),
        (np.uint64([2**64 - 1]), (), "18446744073709551615\n"),
        ([True, False], ("Delimiter", "space"), "1 0\n"),
        ([1 + 2j, 0.5 - 1j], (), "1+2i,0.5-1i\n"),
        (np.arange(8).reshape(2, 2, 2), (), "0,2,1,3\n4,6,5,7\n"),
        (np.ma.masked_equal([1, 2], 2), (), "1,NaN\n"),
        (pd.DataFrame({"a": [1, 2], "b": [0.5, 3]}), (), "1,0.5\n2,3\n"),
        (pd.Series([1, 2]), (), "1,2\n"),
        (np.array([[1.5]], ">f8"), (), "1.5\n"),
        (7, (), "7\n"),
        (np.zeros((0, 3)), (), ""),
    ],
)
def test_writematrix_text(file_of, value, options, expected):
    path = file_of("an older and longer content " * 5)
    writematrix(value, path, *options)
    assert path.read_bytes() == expected.encode()


def test_writematrix_names_and_append(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    writematrix(1)
    writematrix(2, "matrix", write_mode="append")
    (tmp_path / "a.out").write_text("x")
    writematrix(3, "a.out", "FileType", "text", "WriteMode", "append")
    assert (tmp_path / "matrix.txt").read_text() == "1\n2\n"
    assert (tmp_path / "a.out").read_text() == "x\n3\n"


@pytest.mark.parametrize(
    ("value", "name", "options", "cause"),
    [
        (["=1+1"], "a.csv", (), "numbers only"),
        ([[1], [2, 3]], "a.csv", (), "different lengths"),
        ("a.csv", "a.csv", (), "comes first"),
        (1, "a.xls", (), "only kind of spreadsheet .* is .xlsx"),
        (1, "a.xlsx", (), "not an .xlsx workbook"),
        (1, "a.xlsx", ("Delimiter", ";"), "does not apply to a spreadsheet"),
        (1, "a.csv", ("Sheet", 2), "does not apply to a text file"),
        (1, "a.csv", ("Encoding", "UTF-16", "WriteMode", "append"), "cannot be appended"),
        (1, "a.mat", (), "'FileType'"),
        (1, "a.csv", ("Delimiter", "."), "'Delimiter'"),
        (1, "a.csv", ("WriteMode", "add"), "'WriteMode'"),
    ],
)
def test_writematrix_refusals_keep_the_old_file(file_of, value, name, options, cause):
    path = file_of("old", name)
    with pytest.raises((TypeError, ValueError), match=f"writematrix: .*{cause}"):
        writematrix(value, path, *options)
    assert path.read_text() == "old"


@pytest.mark.parametrize("mode", ["overwrite", "append"])
def test_a_write_that_fails_part_way_keeps_the_old_file(file_of, monkeypatch, mode):
    def full_disk(*_):
        yield "1,"
        raise OSError("No space left")

    monkeypatch.setattr("matcompat._files.tables.writers.destination.text_chunks", full_disk)
    path = file_of("old")
    with pytest.raises(OSError, match="No space"):
        writematrix(1, path, write_mode=mode)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@given(MATRICES)
def test_round_trip_digits_keep_every_bit(file_of, matrix):
    path = file_of(number_lines(matrix, ",", exact=True))
    assert_same(readmatrix(path), matrix)


def hard_doubles():
    """Random bits, short decimals, ties, and the neighbours of powers of ten and of two."""
    random = np.random.default_rng(0)
    scales = 10.0 ** random.integers(-110, 110, 6000)
    edges = np.concatenate([10.0 ** np.arange(-101, 101), 2.0 ** np.arange(-340, 340)])
    short = random.integers(1, 10**9, 6000) / 10.0 ** random.integers(-14, 20, 6000)
    ties = random.integers(1, 2**50, 6000) / 2.0 ** random.integers(0, 8, 6000)
    near = [edges * (1 + step * 2.0**-53) for step in range(-8, 9)]
    special = [0, -0.0, np.nan, np.inf, 5e-324, 1.7e308, 0.99999995, 999999.95, 1234567.5]
    values = np.concatenate([random.normal(size=6000) * scales, short, ties, *near, special])
    return np.concatenate([values, -values])


@pytest.mark.parametrize(
    ("dtype", "exact", "spell"),
    [
        (float, False, "{:.15g}".format),
        (np.float32, False, "{:.7g}".format),
        (float, True, lambda value: repr(value).removesuffix(".0")),
    ],
)
def test_many_numbers_get_the_digits_that_python_gives_each(dtype, exact, spell):
    with np.errstate(over="ignore"):
        values = hard_doubles().astype(dtype)
    expected = [spell(each).replace("nan", "NaN").replace("inf", "Inf") for each in values.tolist()]
    lines = number_lines(values.reshape(-1, 2), "%", exact=exact).splitlines()
    assert [text for line in lines for text in line.split("%")] == expected
    assert len(lines) == len(values) / 2


@given(st.floats(1e-5, 1e16) | st.floats())
def test_a_number_is_spelled_alike_alone_and_among_many(value):
    many = np.full((500, 1), value)
    assert set(number_lines(many, ",").lower().split()) == {f"{value:.15g}"}
    assert set(number_lines(many, ",", exact=True).lower().split()) == {
        repr(value).removesuffix(".0")
    }


def test_many_chunks(tmp_path):
    matrix = np.arange(60_000).reshape(-1, 3) / 4
    writematrix(matrix, tmp_path / "a.csv")
    assert_same(np.loadtxt(tmp_path / "a.csv", delimiter=","), matrix)
