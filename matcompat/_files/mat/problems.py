"""Errors that `load` and `save` turn into their own, once they can name the file or variable."""

from matcompat._errors import UnreadableError

DEEPEST_NESTING = 200


class UnknownClassError(Exception):
    """A sound variable holds something that has no reader."""


class UnsavableError(Exception):
    """A MAT-file cannot hold a value. Containers add `steps` to it, from the inside out."""

    def __init__(self, message: str, kind: type[Exception] = ValueError) -> None:
        super().__init__(message)
        self.kind = kind
        self.steps: list[str] = []


class TooLargeError(Exception):
    """A variable is beyond the size that versions before 7.3 can hold."""


def damaged(detail: object) -> UnreadableError:
    return UnreadableError(f"It is damaged ({detail}).")


def truncated(detail: str) -> UnreadableError:
    return UnreadableError(f"It is truncated ({detail}).")


def too_large(subject: str) -> ValueError:
    return ValueError(f"save: {subject} takes 2 GiB or more, which only v7.3 holds. Add '-v7.3'.")
