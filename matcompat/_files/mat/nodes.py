"""Checked values, each in the one form that the writers of every version take.

A node is a numeric or logical array of two or more dimensions, or one of the classes here.
Containers hold their items column by column.
"""

import pickle
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat.values import InlineInteger, InlineName, Shape


class Chars(NamedTuple):
    units: Array


class Sparse(NamedTuple):
    matrix: Any


class Cells(NamedTuple):
    shape: Shape
    items: list["Node"]


class Structs(NamedTuple):
    """Structs, old-style objects or a function handle. `items` lists each element's fields."""

    shape: Shape
    items: list["Node"]
    names: tuple[str, ...]
    matlab_class: str = "struct"


class Instance:
    """One classdef object. Handles share an Instance, and a deleted one has no properties."""

    def __init__(self, matlab_class: str) -> None:
        self.matlab_class = matlab_class
        self.properties: dict[str, Node | InlineName | InlineInteger] | None = None


class Objects(NamedTuple):
    shape: Shape
    instances: list[Instance]
    matlab_class: str


class Members(NamedTuple):
    """Members of an enumeration: `indices` counts from 0 into `names` and `values`."""

    indices: Array
    names: list[str]
    values: "Node"
    matlab_class: str
    builtin_class: str


class Reference(NamedTuple):
    """What stands for Objects or Members once their data is in the file's object store."""

    target: "Node"
    matlab_class: str


class Unset(NamedTuple):
    """An element of no bytes, which the object store needs."""


Node: TypeAlias = Array | Chars | Sparse | Cells | Structs | Objects | Members | Reference | Unset


def with_objects_replaced(node: Node, replace: Callable[[Objects | Members], Node]) -> Node:
    if isinstance(node, Objects | Members):
        return replace(node)
    if isinstance(node, Cells | Structs):
        return node._replace(items=[with_objects_replaced(item, replace) for item in node.items])
    return node


def first_object_class(node: Node) -> str | None:
    """The class of the first value in `node` that needs the object store."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Objects | Members):
            return node.matlab_class
        if isinstance(node, Cells | Structs):
            pending += node.items
    return None


def are_equal(one: Any, other: Any, open_pairs: frozenset[tuple[int, int]] = frozenset()) -> bool:
    """Compare nodes, or their parts. Objects may hold each other in a circle."""
    if one is other or (pair := (id(one), id(other))) in open_pairs:
        return True
    if type(one) is not type(other):
        return False
    if isinstance(one, Instance):
        one, other = ([o.matlab_class, *(o.properties or {}).items()] for o in (one, other))
        open_pairs |= {pair}
    if isinstance(one, list | tuple):
        parts = zip(one, other, strict=True)
        return len(one) == len(other) and all(are_equal(a, b, open_pairs) for a, b in parts)
    if isinstance(one, np.ndarray):
        return one.dtype == other.dtype and np.array_equal(one, other, equal_nan=True)
    return pickle.dumps(one) == pickle.dumps(other)
