import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import load, num2str, save
from tests.support import assert_same, matrices


@pytest.mark.parametrize(
    ("args", "text"),
    [
        ((42,), "42"),
        ((-0.0,), "0"),
        ((True,), "1"),
        ((123.456789,), "123.4568"),
        ((-0.000123456,), "-0.00012346"),
        ((99999.5,), "99999.5"),
        ((1e-5,), "1e-05"),
        ((1e15 + 1,), "1000000000000001"),
        ((1e16,), "1e+16"),
        ((np.int64(-(2**63)),), "-9223372036854775808"),
        ((np.float32(0.1),), "0.1"),
        ((np.array([[2.5]]),), "2.5"),
        ((np.nan,), "NaN"),
        (([1, np.nan, np.inf],), "1  NaN  Inf"),
        (([1, -np.inf],), "1  -Inf"),
        (([0.5, np.nan, -0.0],), "0.5         NaN           0"),
        (([1, -2],), "1  -2"),
        ((np.array([True, False]),), "1  0"),
        ((pd.Series([1, 20]),), "1  20"),
        (([],), ""),
        (("as it is ",), "as it is "),
        ((np.pi - 2.5j,), "3.1416-2.5i"),
        ((3 + 4j,), "3+4i"),
        ((np.pi + 1j, "%.2f"), "3.14+1.00i"),
        ((np.pi, []), "3.1416"),
        ((np.pi, np.float64(8)), "3.1415927"),
        ((123456, 2), "1.2e+05"),
        ((7, "%03d"), "007"),
        ((255, "%X"), "FF"),
        ((1.5, "%d"), "1.500000e+00"),
        ((-1, "%u"), "-1.000000e+00"),
        ((97.256, "%.1f%%"), "97.3%"),
        ((5, r"%%d is\t%ld\n"), "%d is\t5"),
        ((np.inf, "%+08.2f"), "+Inf"),
        (([np.nan, 1], "%-4d|"), "NaN |1   |"),
        (([1, 10], "%d,"), "1,10,"),
        ((np.nan, "loss: %.2f%%"), "loss: NaN%"),
    ],
)
def test_one_row_gives_text(args, text):
    result = num2str(*args)
    assert (type(result), result) == (str, text)


@pytest.mark.parametrize(
    ("args", "rows"),
    [
        (([[1], [100]],), ["  1", "100"]),
        (([[1, 2], [30, 4]],), [" 1   2", "30   4"]),
        (([[1], [100]], "%-5d"), ["1  ", "100"]),
        ((np.arange(1, 9).reshape(2, 2, 2, order="F"),), ["1  3  5  7", "2  4  6  8"]),
    ],
)
def test_several_rows_give_a_char_array(args, rows, tmp_path):
    result = num2str(*args)
    assert_same(result, np.array([list(row) for row in rows]))
    assert_same(num2str(result), result)
    save(tmp_path / "text.mat", text=result)
    assert_same(load(tmp_path / "text.mat").text, result)


@given(matrices(), st.sampled_from([None, 17]))
def test_the_text_reads_back_as_the_numbers(x, precision):
    rows = np.atleast_2d(num2str(x, precision))
    read = [[float(word) for word in "".join(row).split()] for row in rows]
    np.testing.assert_allclose(read, x, rtol=0 if precision else 5e-5, atol=0)


def test_scalars_agree_with_octave(octave):
    random = np.random.default_rng(0)
    x = random.normal(size=200) * 10.0 ** random.integers(-9, 10, 200)
    x = np.hstack([x, np.trunc(x[:50]) + 0]).tolist()
    printed = octave(f"for x = {x}; disp(num2str(x)); disp(num2str(x, 3)); end")
    assert [text for v in x for text in (num2str(v), num2str(v, 3))] == printed.split()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((1, 2.5), "num2str: precision must be a whole number"),
        ((1, 0), "1 or more"),
        ((1, ".2f"), "not a format for one number"),
        ((1, "%.1f%"), "write a percent sign as %%"),
        ((1, "%s"), "not a format for one number"),
        (([1, 2, 3], "%d %d"), "Use one conversion"),
        (([1j, 2],), "one at a time"),
        (({"a": 1},), "struct"),
    ],
)
def test_bad_input(args, message):
    with pytest.raises((TypeError, ValueError), match=message):
        num2str(*args)
