"""The layout of numeric arrays. Expected text follows from the rules in docs/display.md."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from matcompat import disp, display
from tests.display.printing import disp_lines, disp_text, display_lines, display_text

FORMATS = ["short", "long", "shortE", "longE", "shortG", "longG", "bank"]
nan, inf = np.nan, np.inf


@pytest.mark.parametrize(
    ("x", "format", "expected"),
    [
        ([-999, 999], "short", ["  -999   999"]),
        ([-0.0, 1000], "long", ["           0        1000"]),
        ([1, 999999999], "shortE", ["           1   999999999"]),
        ([1, 1e9], "short", ["   1.0e+09 *", "    0.0000    1.0000"]),
        ([nan, -inf, 0.5], "short", ["       NaN      -Inf    0.5000"]),
        ([-0.0, -1e-9, 1], "short", ["         0   -0.0000    1.0000"]),
        ([0.03125, -0.03125, 0.09375], "short", ["    0.0313   -0.0313    0.0938"]),
        ([64 + 2**-16], "long", ["  64.000015258789063"]),
        ([999.99996, 1], "short", [" 1000.0000    1.0000"]),
        ([0.001, 0], "short", ["   1.0e-03 *", "    1.0000         0"]),
        ([0.0011, 0], "short", ["    0.0011         0"]),
        ([2e300, -1e-300], "short", ["  1.0e+300 *", "    2.0000   -0.0000"]),
        ([5e-324, 0], "short", ["  1.0e-323 *", "    0.4941         0"]),
        (0.001, "short", ["   1.0000e-03"]),
        (-1e100, "short", [" -1.0000e+100"]),
        (100.5, "long", ["     1.005000000000000e+02"]),
        ([0, 0.5, inf], "shortE", ["            0   5.0000e-01          Inf"]),
        ([1e10, 0.5], "shortG", ["        1e+10          0.5"]),
        ([-0.0, 0.125, nan], "bank", ["          0.00          0.13           NaN"]),
        ([-1e12, 1, inf], "bank", [" -1000000000000.00              1.00               Inf"]),
        (1.5 + 2j, "bank", ["          1.50"]),
        (np.float32([0.5, 2]), "long", ["   0.5000000   2.0000000"]),
        (np.float32(100.5), "long", ["   1.0050000e+02"]),
        (np.float32(0.1), "longG", ["             0.1"]),
        (100 + 2j, "short", ["   1.0000e+02 + 2.0000e+00i"]),
        ([80 + 80j, 0], "short", ["  80.0000 +80.0000i   0.0000 + 0.0000i"]),
        ([100j, 1], "short", ["   1.0e+02 *", "   0.0000 + 1.0000i   0.0100 + 0.0000i"]),
        (complex(-0.0, -0.0), "short", ["   0.0000 + 0.0000i"]),
        (complex(nan, -inf), "short", ["      NaN -    Infi"]),
        (0.5 - 2j, "longG", [" " * 24 + "0.5 -" + " " * 21 + "2i"]),
        (np.int8([-128, 5]), "bank", ["   -128      5"]),
        (np.uint64(2**64 - 1), "short", ["   18446744073709551615"]),
        ([True, False], "long", ["   1   0"]),
    ],
)
def test_rows(x, format, expected):
    assert disp_lines(x, format=format, compact=True) == expected


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        ([], "     []"),
        (None, "     []"),
        (np.empty(0), "  1×0 empty double row vector"),
        (np.empty((0, 3)), "  0×3 empty double matrix"),
        (np.empty((2, 0, 3)), "  2×0×3 empty double array"),
        (np.empty((0, 0), bool), "  0×0 empty logical array"),
        (np.empty((0, 1), "int8"), "  0×1 empty int8 column vector"),
        (np.empty((0, 0), "float32"), "  0×0 empty single matrix"),
        (np.empty((0, 0), object), "  0×0 empty cell array"),
        ("", "  0×0 empty char array"),
    ],
)
def test_empty(x, expected):
    assert display_lines(x) == ["x =", expected]
    assert disp_text(x) == ""


def test_class_line_precedes_scale_line():
    expected = ["x =", "  1×2 single row vector", "   1.0e+03 *", "    2.0005    0.0010"]
    assert display_lines(np.float32([2000.5, 1])) == expected


def test_each_page_has_its_own_style():
    x = np.reshape([1, 2, 0.5, 0, 2000.5, 1, 1000, 2], (1, 2, 2, 2), order="F")
    assert display_lines(x) == [
        "x(:,:,1,1) =",
        "     1     2",
        "x(:,:,2,1) =",
        "    0.5000         0",
        "x(:,:,1,2) =",
        "   1.0e+03 *",
        "    2.0005    0.0010",
        "x(:,:,2,2) =",
        "        1000           2",
    ]


def test_loose_pages_under_a_class_line():
    expected = "\n  1×1×2 int8 array\n\nx(:,:,1) =\n\n   1\n\n\nx(:,:,2) =\n\n   20\n\n"
    assert display_text(np.int8([[[1, 20]]]), "x") == expected


def test_trailing_dimensions_of_one_are_dropped():
    assert display_lines(np.ones((1, 2, 1, 1))) == ["x =", "     1     1"]


def test_a_narrow_window_holds_one_column():
    expected = ["  Column 1", "     1", "  Column 2", "     2"]
    assert disp_lines([1, 2], width=1, compact=True) == expected


@pytest.mark.parametrize("spelling", ["shortG", "SHORTG", "short g", " Short  G "])
def test_format_spellings(spelling):
    assert disp_lines(0.5, format=spelling) == ["          0.5"]


@pytest.mark.parametrize("function", [disp, display])
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"format": "hex"}, ValueError, "unknown format 'hex'. The formats are short, long"),
        ({"format": "compact"}, ValueError, ".*use compact=True"),
        ({"width": 0}, ValueError, "width counts the characters"),
        ({"width": nan}, ValueError, "width counts the characters"),
        ({"width": "80"}, TypeError, "width is a number"),
        ({"compact": "loose"}, TypeError, "compact is True or False"),
    ],
)
def test_bad_options(function, options, error, message):
    with pytest.raises(error, match=f"{function.__name__}: {message}"):
        function(1, **options)


def test_swapped_name_and_value():
    with pytest.raises(TypeError, match="The value comes first"):
        display("x", [1, 2])


matrices = hnp.array_shapes(min_dims=2, max_dims=2, max_side=12)


@given(hnp.arrays(float, matrices, elements=st.floats(allow_nan=False, allow_infinity=False)))
def test_printed_numbers_are_within_half_a_digit(x):
    lines = disp_lines(x, width=1000, compact=True)
    scale = Fraction(lines.pop(0).strip(" *")) if lines[0].endswith("*") else 1
    assert len({len(line) for line in lines}) == 1
    for text, number in zip(" ".join(lines).split(), x.flat, strict=True):
        unit = Fraction("1" + text[text.index("e") :]) if "e" in text else scale
        assert abs(Fraction(text) * scale - Fraction(number)) <= unit * Fraction("0.00005000001")
        assert (text == "0") == (number == 0)


@given(st.integers(-(2**15), 2**15), st.sampled_from([("bank", 2), ("short", 4), ("long", 15)]))
def test_ties_round_away_from_zero(k, format_and_decimals):
    format, decimals = format_and_decimals
    tie = (2 * k + 1) / 2 ** (decimals + 1) % 64 * (-1) ** k
    expected = Decimal(tie).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    assert disp_text([tie, 1], format=format).split()[0] == f"{expected:f}"


@given(hnp.arrays("int16", matrices), st.integers(24, 100))
def test_wrapping_loses_no_column_and_fits_the_window(x, width):
    lines = disp_lines(x, width=width, compact=True)
    rows = [line for line in lines if "Column" not in line]
    blocks = [np.loadtxt(rows[i : i + len(x)], ndmin=2) for i in range(0, len(rows), len(x))]
    np.testing.assert_array_equal(np.hstack(blocks), x)
    assert max(map(len, rows)) < width


@given(
    hnp.arrays(
        hnp.floating_dtypes() | hnp.complex_number_dtypes() | hnp.integer_dtypes(),
        hnp.array_shapes(min_dims=3, max_dims=3, min_side=2, max_side=4),
    ),
    st.sampled_from(FORMATS),
)
def test_pages_print_as_they_would_alone(x, format):
    before = x.tobytes()
    expected = "".join(
        f"(:,:,{k + 1}) =\n" + disp_text(x[:, :, k], format=format, compact=True)
        for k in range(x.shape[2])
    )
    assert disp_text(x, format=format, compact=True) == expected
    assert x.tobytes() == before
