"""The one random stream, and `rng`, which seeds, saves and restores it."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import is_default, quoted
from matcompat._calling.numbers import as_numbers, as_whole_number, brief
from matcompat._calling.structs import fields_of, text_of
from matcompat._struct import Struct

_STATE_WORDS = 624
_SEED_LIMIT = 2**32
# What MATLAB seeds the Mersenne Twister with when the seed is 0.
_DEFAULT_SEED = 5489


class _Stream:
    """NumPy promises that RandomState's numbers never change, which it does not for Generator."""

    def __init__(self) -> None:
        self._twister = np.random.RandomState(_DEFAULT_SEED)
        self._seed = 0
        # Held by a call that draws in several steps, so that no other thread draws in between.
        self.lock = threading.RLock()
        self._thread = 0
        self._turns = 0

    def take_turn(self) -> int:
        """Return a number that stays the same until another thread uses the stream."""
        if self._thread != threading.get_ident():
            self._thread = threading.get_ident()
            self._turns += 1
        return self._turns

    def draws(self, shape: tuple[int, ...]) -> Array:
        """Return uniform doubles, filled in column by column."""
        with self.lock:
            self.take_turn()
            return self._twister.random_sample(shape[::-1]).T

    def word_pairs(self, count: int) -> Array:
        """Return the two 32-bit words of each of `count` draws, the first in the high half."""
        with self.lock:
            self.take_turn()
            return self._twister.randint(2**64, size=count, dtype=np.uint64)

    def seed(self, seed: int, *, zero_is_default: bool = True) -> None:
        with self.lock:
            self.take_turn()
            self._twister.seed(seed or (_DEFAULT_SEED if zero_is_default else 0))
            self._seed = seed

    def settings(self) -> Struct:
        state = np.empty((_STATE_WORDS + 1, 1), np.uint32)
        with self.lock:
            _, state[:-1, 0], state[-1], *_ = self._twister.get_state()
            return Struct(Type="twister", Seed=np.uint32(self._seed), State=state)

    def restore(self, seed: int, state: Array) -> None:
        *words, position = state.ravel().tolist()
        with self.lock:
            self.take_turn()
            self._twister.set_state(("MT19937", words, position))  # type: ignore[arg-type]
            self._seed = seed


STREAM = _Stream()


def rng(
    seed: float | str | Mapping[str, Any] | Array | None = None, generator: str | None = None
) -> Struct:
    """Seed, save or restore the stream that `rand`, `randn`, `randperm` and `train` draw from.

    MATLAB: rng(42); s = rng; rng(s)    Python: rng(42); s = rng(); rng(s)

    The stream starts as after `rng(0)`, as in a fresh MATLAB. NumPy's own is never touched.

    Parameters
    ----------
    seed : int, str or struct, optional
        A whole number from 0 to 2**32 - 1, "default" for 0, "shuffle" for a new seed each
        time, or settings that `rng` returned, here or in MATLAB. Without it nothing changes.
    generator : {"twister"}, optional
        MATLAB's default generator, the Mersenne Twister, is the only one.

    Returns
    -------
    Struct
        The settings before the call, with the fields `Type`, `Seed` and `State`.

    See Also
    --------
    rand, randn, randi, randperm

    Examples
    --------
    >>> from matcompat import rand
    >>> _ = rng(1)
    >>> settings = rng()
    >>> first = rand()
    >>> _ = rng(settings)
    >>> print(f"{first:.4f} {rand():.4f}")
    0.4170 0.4170
    """
    if generator is not None:
        require_twister("rng", generator)
    with STREAM.lock:
        before = STREAM.settings()
        if isinstance(seed, str):
            STREAM.seed(_named_seed(seed))
        elif (fields := fields_of(seed)) is not None:
            STREAM.restore(*_seed_and_state(fields))
        elif not is_default(seed):
            STREAM.seed(as_seed("rng", seed))
        elif generator is not None:
            STREAM.seed(0)
    return before


@contextmanager
def rewound_on_error() -> Iterator[None]:
    """Undo the draws inside if they end in an error, so that the mended call gets the same."""
    with STREAM.lock:
        before, turn = STREAM.settings(), STREAM.take_turn()
    try:
        yield
    except BaseException:
        with STREAM.lock:
            # Going back past another thread's draws would hand them out a second time.
            if STREAM.take_turn() == turn:
                STREAM.restore(int(before.Seed), before.State)
        raise


def require_twister(function: str, generator: Any) -> None:
    if not isinstance(generator, str) or generator.lower() != "twister":
        raise ValueError(
            f"{function}: the generator {brief(generator)} is not supported, only 'twister', "
            "MATLAB's default. Call rng(seed), here and in MATLAB, to get the same numbers."
        )


def as_seed(function: str, value: Any) -> int:
    seed = as_whole_number(function, "the seed", value, least=0)
    if seed >= _SEED_LIMIT:
        raise ValueError(f"{function}: the seed must be less than 2**32, got {seed}.")
    return seed


def _named_seed(name: str) -> int:
    if name.lower() == "shuffle":
        return secrets.randbelow(_SEED_LIMIT)
    if name.lower() != "default":
        require_twister("rng", name)
    return 0


def _seed_and_state(fields: Mapping[str, Any]) -> tuple[int, Array]:
    if not {"Type", "Seed", "State"} <= fields.keys():
        raise ValueError(
            f"rng: the settings need the fields 'Type', 'Seed' and 'State', got {quoted(fields)}. "
            "Pass the struct that rng returned."
        )
    require_twister("rng", text_of(fields["Type"]))
    state = as_numbers("rng", "State", fields["State"]).ravel()
    with np.errstate(invalid="ignore"):
        words = state.real.astype(np.uint32)
    # From all zeros the twister gives only zeros. Of the first word, only the top bit counts.
    if (
        state.size != _STATE_WORDS + 1
        or not np.array_equal(words, state)
        or words[-1] > _STATE_WORDS
        or not (words[0] >> 31 or words[1:-1].any())
    ):
        raise ValueError(
            "rng: State is not a state of the twister, which is 624 uint32 values, not all zero, "
            "and a position up to 624. Pass the struct that rng returned, unchanged."
        )
    return as_seed("rng", fields["Seed"]), words
