"""Read an argument that counts something, which MATLAB passes as a double."""

from typing import Any

from matcompat._calling.numbers import as_real_number


def as_whole_number(function: str, name: str, value: Any, least: int | None = None) -> int:
    if type(value) is not int:
        number = as_real_number(function, name, value)
        if not number.is_integer():
            raise ValueError(
                f"{function}: {name} must be a whole number, got {number}. Round it first."
            )
        value = int(number)
    if least is not None and value < least:
        raise ValueError(f"{function}: {name} must be {least} or more, got {value}.")
    return int(value)
