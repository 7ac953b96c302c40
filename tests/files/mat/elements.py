"""Build v6 and v7 files byte by byte, as MathWorks' "MAT-File Format" lays them out."""

import struct
import zlib

import numpy as np

CELL, STRUCT, CHAR, SPARSE, DOUBLE = 1, 2, 4, 5, 6
COMPLEX, LOGICAL = 0x800, 0x200
_TYPES = {"i1": 1, "u1": 2, "i2": 3, "u2": 4, "i4": 5, "u4": 6, "f4": 7, "f8": 9}


def element(code, data, size=None):
    return (
        struct.pack("<II", code, len(data) if size is None else size) + data + bytes(-len(data) % 8)
    )


def numbers(values, dtype="f8", size=None):
    return element(_TYPES[dtype], np.array(values, f"<{dtype}").tobytes(), size)


def matrix(flags, shape, *content, name="", size=None):
    head = numbers([flags, 0], "u4") + numbers(shape, "i4") + element(1, name.encode())
    return element(14, head + b"".join(content), size)


def scalar(value, name=""):
    return matrix(DOUBLE, (1, 1), numbers([value]), name=name)


def fields(*names):
    return numbers([8], "i4") + element(1, b"".join(n.encode().ljust(8, b"\0") for n in names))


def compressed(variable):
    stream = zlib.compress(variable)
    return struct.pack("<II", 15, len(stream)) + stream


def mat_file(*variables, text="MATLAB 5.0 MAT-file"):
    return text.encode().ljust(124) + b"\0\1IM" + b"".join(variables)
