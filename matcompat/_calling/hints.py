"""Types for the signatures of public functions."""

from typing import Any, Protocol, TypeAlias

from numpy.typing import ArrayLike


class _Pandas(Protocol):
    def isna(self) -> Any: ...


class _Dask(Protocol):
    def __dask_graph__(self) -> Any: ...


# These come back as their own kind. Every other array-like gives a NumPy array.
FrameOrDask: TypeAlias = _Pandas | _Dask
Dim: TypeAlias = ArrayLike | None
