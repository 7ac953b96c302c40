"""Errors that `load` and `save` turn into their own, once they can name the file or variable."""

from matcompat._errors import UnreadableError

DEEPEST_NESTING = 200
TOO_DEEP = f"nested deeper than {DEEPEST_NESTING} levels"


class UnsavableError(Exception):
    """A MAT-file cannot hold a value. Containers add `steps` to it, from the inside out."""

    def __init__(self, message: str, kind: type[Exception] = ValueError) -> None:
        super().__init__(message)
        self.kind = kind
        self.steps: list[str] = []


def damaged(detail: object) -> UnreadableError:
    return UnreadableError(f"It is damaged ({detail}).")


def truncated(detail: str) -> UnreadableError:
    return UnreadableError(f"It is truncated ({detail}).")


def wrong_size() -> UnreadableError:
    return damaged("a size does not match its data")
