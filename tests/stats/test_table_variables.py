"""normalize with DataVariables and ReplaceValues."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from matcompat import normalize

TABLE = pd.DataFrame(
    {"name": list("xyz"), "age": [10, 20, 30], "id": [7, 8, 9], "size": [6.0, 4.0, 2.0]},
    index=[5, 5, 1],
)
TABLE.attrs["VariableUnits"] = {"age": "years"}


@pytest.mark.parametrize(
    "choice",
    [
        ["age", "size"],
        ("size", "age", "size"),
        np.array([["age", "size"]], object),
        [2, 4.0],
        [False, True, False, True],
        TABLE.columns[1::2],
        pd.Series({"size": True, "id": False, "age": True}),
        lambda column: column.name in ("age", "size"),
    ],
)
def test_every_way_to_choose_variables(choice):
    before = TABLE.copy()
    result = normalize(TABLE, "DataVariables", choice)
    assert_frame_equal(result, TABLE.assign(age=[-1.0, 0, 1], size=[1.0, 0, -1]))
    assert result.attrs == TABLE.attrs
    assert result.attrs["VariableUnits"] is not TABLE.attrs["VariableUnits"]
    assert_frame_equal(TABLE, before)


def test_results_can_be_added_after_the_table():
    result = normalize(TABLE, "range", [0, 2], "datavariables", "age", "ReplaceValues", False)
    assert_frame_equal(result, TABLE.assign(age_normalized=[0.0, 1, 2]))
    assert list(normalize(TABLE[["id"]], replace_values=False)) == ["id", "id_normalized"]
    with pytest.raises(ValueError, match="already has 'age_normalized'"):
        normalize(result, DataVariables="age", ReplaceValues=0)


def test_centers_and_scales_serve_one_new_row():
    _, c, s = normalize(TABLE, "DataVariables", ["age", "size"], nargout=3)
    assert (c.to_dict(), s.to_dict()) == ({"age": 20, "size": 4}, {"age": 10, "size": 2})
    again = normalize(TABLE[:1], "center", c, "scale", s, "DataVariables", ["size", "age"])
    assert again.iloc[0].tolist() == ["x", -1, 7, 1]


@pytest.mark.parametrize(
    ("a", "options", "message"),
    [
        (TABLE, {"DataVariables": "Age"}, "no variable 'Age'. It has 'name', 'age'"),
        (TABLE, {"DataVariables": [0, 1]}, "indices from 1 to 4"),
        (TABLE, {"DataVariables": ["age", 3]}, "takes names, indices"),
        (TABLE, {"DataVariables": "name"}, "column 'name'.*text"),
        (TABLE, {"DataVariables": 2, "ReplaceValues": "no"}, "True or False"),
        (pd.DataFrame(np.eye(3)), {"DataVariables": 1}, "labels or positions"),
        (np.eye(3), {"DataVariables": 1}, "needs a table"),
    ],
)
def test_bad_choices(a, options, message):
    with pytest.raises((TypeError, ValueError), match=f"normalize: .*{message}"):
        normalize(a, **options)


@pytest.mark.parametrize(
    ("columns", "choice", "message"),
    [
        (pd.MultiIndex.from_tuples([("a", "x"), ("a", "y")]), "a", "has no variable 'a'"),
        (pd.date_range("2020-01-15", periods=2), "2020", "has no variable '2020'"),
        (["a", "b"], pd.Series([False, True]), "has no variable '1'"),
        (["y", 1], 1, "could be labels or positions"),
        (["a", "b"], np.isreal, "one True or False for a column"),
    ],
)
def test_a_choice_is_never_taken_for_another_column(columns, choice, message):
    with pytest.raises(ValueError, match=message):
        normalize(pd.DataFrame(np.eye(2), columns=columns), "DataVariables", choice)


def test_labelled_logicals_choose_among_numbered_columns():
    table = pd.DataFrame([[1.0, 2.0], [3.0, 6.0]])
    result = normalize(table, "range", "DataVariables", table.max() > 4)
    assert result.to_numpy().tolist() == [[1, 0], [3, 1]]
