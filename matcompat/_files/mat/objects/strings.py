"""MATLAB's string arrays, to and from StringDType.

An array is stored as one row of 64-bit words: a version, the number of dimensions, the size, the
length of each string, and then all the text in UTF-16.
"""

import math

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat.problems import damaged
from matcompat._files.mat.values import Object

STRING = np.dtypes.StringDType(na_object=np.nan)
_VERSION = 1
_MISSING = 2**64 - 1


def array_of_strings(value: Object) -> Array:
    words = np.ravel(value["any"]).astype("<u8")
    if words[0] != _VERSION:
        raise ValueError(f"its layout has the unknown version {words[0]}")
    lengths_start = 2 + int(words[1])
    shape = words[2:lengths_start].tolist()
    text_start = lengths_start + math.prod(shape)
    lengths, text = words[lengths_start:text_start].tolist(), words[text_start:].tobytes()
    if text_start > len(words) or 2 * sum(n for n in lengths if n != _MISSING) > len(text):
        raise damaged("a string array declares more text than it holds")
    strings: list[str | float] = []
    end = 0
    for length in lengths:
        if length == _MISSING:
            strings.append(np.nan)
        else:
            start, end = end, end + 2 * length
            strings.append(text[start:end].decode("utf-16-le"))
    return np.array(strings, STRING).reshape(shape, order="F")


def object_of_strings(strings: Array) -> Object:
    texts = [
        text.encode("utf-16-le") if isinstance(text, str) else None
        for text in strings.ravel("F").tolist()
    ]
    lengths = [_MISSING if text is None else len(text) // 2 for text in texts]
    head = np.array([_VERSION, strings.ndim, *strings.shape, *lengths], np.uint64)
    text = b"".join(filter(None, texts))
    words = np.append(head, np.frombuffer(text + bytes(-len(text) % 8), "<u8"))
    return Object.of_class("string", {"any": words[None]})
