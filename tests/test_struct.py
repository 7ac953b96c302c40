import copy
import pickle

import numpy as np
import pytest

from matcompat import Struct


def test_fields_keep_their_order_and_are_attributes():
    s = Struct({"b": 1.0}, a=2.0)
    s.c = "text"
    del s["b"]
    assert list(s.items()) == [("a", 2.0), ("c", "text")]
    assert (s.a, s["c"], len(s)) == (2.0, "text", 2)


def test_a_python_int_is_stored_as_a_double_unless_that_loses_digits():
    s = Struct(n=4, flag=True, large=2**53 + 1)
    assert (type(s.n), type(s.flag), s.large) == (np.float64, bool, 2**53 + 1)


def test_fields_hide_methods_except_keys_and_items():
    s = Struct(values=1.0, get=2.0, keys=3.0, items=4.0)
    assert (s.values, s.get, s["keys"], s["items"]) == (1, 2, 3, 4)
    assert dict(s) == {"values": 1, "get": 2, "keys": 3, "items": 4}


def test_a_missing_field_lists_the_others():
    with pytest.raises(AttributeError, match=r"no field 'xmn'.*xmin"):
        _ = Struct(xmin=1.0).xmn


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, Struct.copy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_keeps_the_class_and_stands_alone(duplicate):
    original = Struct.of_class("network", {"b": 1.0, "a": 2.0})
    twin = duplicate(original)
    twin.b = 5
    assert (twin.matlab_class, list(twin), original.b) == ("network", ["b", "a"], 1.0)
