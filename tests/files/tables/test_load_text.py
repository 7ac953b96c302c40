import os
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from matcompat import FileFormatError, load, readmatrix
from tests.support import WINE, assert_same

MATRIX = np.array([[1, 2.5, -3], [4, 5, 600]])


@pytest.mark.parametrize(
    "text",
    [
        "1,2.5,-3\n4,5,600\n",
        "1 2.5 -3\n4 5 600",
        "1\t2.5\t-3\t\r\n4\t5\t600\t\r\n",
        "1;2.5;-3\r4;5;600\r",
        "\ufeff1, 2.5, -3\r\n4, 5, 600\n\x1a",
        "% größe, 5%\n\n  1   2.5  -3 % first\n  \n4\t5  600%second\n% end",
        "1 2.5 -3;\n4 5 600;\n",
        "1,2.5,-3,\n,,,\n4,5,600,\n",
        "1,,2.5,,-3\n4,,5,,600\n",
        "1\t\t2.5\t-3\n4\t5\t600\n",
        "1\t2.5\t-3\n4\t5   600\t \n",
        "1\t2.5\t-3\n4\t5 600\t\n",
        "1\t2.5\t-3\n4\t5 600\n",
        "1, 2.5; -3\n4 5 600\n",
        "+1. .25e1 -3D0\n4 5 6d2\n",
        b"% gr\xf6\xdfe\n1,2.5,-3\n4,5,600\n",
    ],
)
def test_forms_of_one_matrix(file_of, text):
    assert_same(load(file_of(text)), MATRIX)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7", [[7]]),
        ("1\n2\n", [[1], [2]]),
        ("1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("NaN Inf -Inf nan inf", [[np.nan, np.inf, -np.inf, np.nan, np.inf]]),
        ("1 200 300\n", [[1, 200, 300]]),
    ],
)
def test_shapes_and_special_values(file_of, text, expected):
    assert_same(load(file_of(text)), np.array(expected, float))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a,b\n1,2\n", 1),
        ("% note\n\n1,2\n3\n", 4),
        ("1 2\r3 4 5\r", 2),
        ('1,2\n"3",4\n', 2),
        ("1;2\n1,5;2\n", 2),
        ("1,5;2,5\n3,5;4,5\n", 1),
        ("1,5 2,5\n", 1),
        ("1,5\t2\n", 1),
        ("1,065.5\t2\n", 1),
        ("1.065,5;2\n", 1),
        ("1;1 065\n2;1 050\n", 1),
        ("1 1\u00a0065\n", 1),
        ("1,5\n2,05\n", 2),
        ("1,,3\n4,5,\n", 2),
        ("1\t\t3\n\t5\t6\n", 2),
        ("12%,13%\n14%,15%\n", 1),
        ("1_000 2\n", 1),
        ("0x10 2\n", 1),
        ("1 \u22122\n", 1),
        ("1 - 2\n", 1),
        ("1 2\n3 4 # note\n", 2),
    ],
)
def test_refusals_give_the_line_and_point_to_readmatrix(file_of, text, line):
    with pytest.raises(FileFormatError, match=rf"load: .*data.txt.*[Ll]ine {line}\b.*readmatrix"):
        load(file_of(text))


@pytest.mark.parametrize("read", [load, readmatrix])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"% nothing\n", "no numbers"),
        (b",,\n", "no numbers"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "Git LFS"),
        (b"\n\n<!DOCTYPE html>\n<html>\n1,2\n", "HTML"),
        (b"# Created by Octave\r\n# name: a\r\n# type: matrix\r\n# rows: 1\r\n 1 2\r\n", "Octave"),
        (bytes(range(256)), "binary"),
        ("1,2\n3,4\n".encode("utf-16"), "'Encoding'"),
        ("1;2\n3;4\u00a0500\n".encode("cp1252"), "'Encoding'"),
        ("1;2\n3;\u20134\n".encode("cp1252"), "'Encoding'"),
    ],
)
def test_files_that_are_not_tables(file_of, read, content, cause):
    with pytest.raises(FileFormatError, match=f"{read.__name__}: .*data.txt.*{cause}"):
        read(file_of(content))


@pytest.mark.parametrize("read", [load, readmatrix])
@pytest.mark.parametrize("name", ["big.txt", "big.gz"])
@pytest.mark.parametrize(("opening", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("%\n", "\r")])
@pytest.mark.parametrize("delimiter", [",", " "])
def test_a_file_of_many_blocks(file_of, read, name, opening, line_end, delimiter):
    rows = line_end.join(f"{row}{delimiter}{row}.5" for row in range(15_000))
    assert_same(read(file_of(opening + rows, name)), np.arange(15_000)[:, None] + [0, 0.5])


@pytest.mark.parametrize("fault", ["3", "3 x", "1\u00a0065"])
def test_a_fault_far_down(file_of, fault):
    with pytest.raises(FileFormatError, match=r"ine 30001\b"):
        load(file_of("1 2\n" * 30_000 + fault))


if hasattr(os, "mkfifo"):

    @pytest.mark.parametrize("read", [load, readmatrix])
    def test_a_pipe_is_read_once(tmp_path, read):
        pipe = tmp_path / "pipe.txt"
        os.mkfifo(pipe)
        threading.Thread(target=pipe.write_text, args=("1 2 % x\n",), daemon=True).start()
        options = ("CommentStyle", "%") if read is readmatrix else ()
        assert_same(read(pipe, *options), [[1.0, 2.0]])


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2)),
    st.sampled_from([",", ", ", " ", "   ", "\t", ";", " ;\t"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " % note\n"]),
)
def test_every_double_reads_back(file_of, matrix, separator, line_end):
    text = "".join(separator.join(map(repr, row)) + line_end for row in matrix.tolist())
    assert_same(load(file_of(text)), matrix)


def test_wine_as_octave_reads_it(octave, tmp_path):
    octave(f"a = load('{WINE}'); f = fopen('a.bin', 'w'); fwrite(f, a', 'double'); fclose(f);")
    expected = np.fromfile(tmp_path / "a.bin").reshape(178, 14)
    assert_same(load(WINE), expected)
    assert_same(readmatrix(WINE), expected)
