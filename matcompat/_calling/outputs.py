"""MATLAB's output counts."""

import dis
import sys
from collections import ChainMap
from itertools import takewhile
from types import BuiltinFunctionType, FrameType, ModuleType
from typing import Any, NoReturn, SupportsIndex

import numpy as np

NOT_AN_ARRAY = (
    "These are all the outputs of a call, such as the pair (y, ps), not an array. Unpack them, as "
    "in `y, ps = mapminmax(x)`, or ask for the first alone: `y = mapminmax(x, nargout=1)`."
)

_NUMBER = (int, float, np.integer)
_JUMP = dis.opmap["JUMP_FORWARD"]  # out of a branch of `... if ... else ...`
_PASSING_ON = {dis.opmap["CACHE"], dis.EXTENDED_ARG, _JUMP}
_UNPACKING = {dis.opmap["UNPACK_SEQUENCE"], dis.opmap["UNPACK_EX"]}


def output_count(function: str, nargout: Any, default: int, most: int) -> int:
    """Return how many outputs to give. Only the public function itself may call this.

    Python would unpack the rows of a lone result into `z, mu, sigma`, so that is refused.
    """
    if nargout is None:
        caller = sys._getframe(1).f_back
        if default == 1 and caller and 1 < (names := _unpacked_names(caller)) <= most:
            raise TypeError(
                f"{function}: this line takes {names} outputs, but without nargout there is only "
                f"one, and its rows would be unpacked. Write {function}(..., nargout={names})."
            )
        return default
    if not isinstance(nargout, _NUMBER) or not 1 <= nargout <= most or nargout % 1:
        allowed = "1" if most == 1 else f"from 1 to {most}"
        raise ValueError(f"{function}: nargout must be {allowed} for this call, got {nargout!r}.")
    return int(nargout)


def _unpacked_names(caller: FrameType) -> int:
    """Count the names that our result is unpacked into at once, or return 0."""
    code, following = caller.f_code.co_code, caller.f_lasti + 2
    while following < len(code) and code[following] in _PASSING_ON:
        if code[following] == _JUMP:
            following += 2 * _argument(code, following)
        following += 2
    if following >= len(code) or code[following] not in _UNPACKING:
        return 0
    steps = dis.get_instructions(caller.f_code)
    *before, call = takewhile(lambda step: step.offset <= caller.f_lasti, steps)
    # In `a, b = list(map(zscore, pair))`, the result that is unpacked is not ours.
    if not call.opname.startswith("CALL") or _calls_a_builtin(caller, before, call):
        return 0
    count = _argument(code, following)
    has_star = dis.opname[code[following]] == "UNPACK_EX"
    return sum(divmod(count, 256)) + 1 if has_star else count


def _argument(code: bytes, offset: int) -> int:
    is_long = code[offset - 2] == dis.EXTENDED_ARG
    return code[offset + 1] + (_argument(code, offset - 2) << 8 if is_long else 0)


def _calls_a_builtin(
    caller: FrameType, before: list[dis.Instruction], call: dis.Instruction
) -> bool:
    """The name that is called starts where the call starts, in the source."""

    def start(step: dis.Instruction) -> Any:
        return step.positions and (step.positions.lineno, step.positions.col_offset)

    scope = ChainMap(caller.f_locals, caller.f_globals, caller.f_builtins)
    called = None
    for step in before:
        is_name = isinstance(step.argval, str)
        if start(step) == start(call) and (is_name or step.opname.startswith("CALL")):
            names = vars(called) if isinstance(called, ModuleType) else scope
            called = names.get(step.argval) if is_name else None
    return isinstance(called, type | BuiltinFunctionType | np.ufunc)


class Outputs(tuple[Any, ...]):
    """MATLAB's `y = mapminmax(x)` binds all outputs here, so their use as an array says so."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)  # A pickle names nothing private.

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


Pair = Outputs  # Pickles of `(y, ps)` from release 0.1.0 have this name.
