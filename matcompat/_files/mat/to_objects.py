from typing import Any


def object_of(value: Any) -> Any:
    return None
