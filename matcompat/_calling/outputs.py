"""MATLAB's output counts."""

from typing import Any, NoReturn, SupportsIndex

NOT_AN_ARRAY = (
    "This is the pair (y, ps) that a process function returns, not an array. Unpack it, as in "
    "`y, ps = mapminmax(x)`, or ask for y alone: `y = mapminmax(x, nargout=1)`."
)


def check_nargout(function: str, nargout: Any, most: int) -> None:
    if not isinstance(nargout, int) or not 1 <= nargout <= most:
        allowed = "1" if most == 1 else f"from 1 to {most}"
        raise ValueError(f"{function}: nargout must be {allowed} for this call, got {nargout!r}.")


def output_count(function: str, nargout: Any, default: int, most: int) -> int:
    """Return how many outputs to give. Only the public function itself may call this."""
    if nargout is None:
        return default
    check_nargout(function, nargout, most)
    return int(nargout)


class Pair(tuple[Any, Any]):
    """(y, ps). MATLAB's `y = mapminmax(x)` binds all of it here, so use as an array says so."""

    __slots__ = ()

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"There is no '{name}'. {NOT_AN_ARRAY}")

    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, tuple):
            self._refuse()
        return super().__getitem__(index)

    def _refuse(self, *args: Any, **keywords: Any) -> NoReturn:
        raise TypeError(NOT_AN_ARRAY)

    __array__ = __neg__ = __abs__ = __pow__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = _refuse
