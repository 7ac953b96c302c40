"""The numbers in the format that versions 6 and 7 share.

After the header, all is elements: a tag that gives a type and a size, then data padded to 8 bytes.
A value is a MATRIX element that holds others: flags with the class, the size, a name, the content.
"""

TAG_SIZE = 8
STORE_HEADER_SIZE = 8

INT8, UINT16, INT32, UINT32 = 1, 4, 5, 6
MATRIX, COMPRESSED, UTF8, UTF16, UTF32 = range(14, 19)
NUMBER_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8"}
NUMBER_TYPES |= {12: "i8", 13: "u8"}
STORED_TYPES = NUMBER_TYPES | {UTF8: "u1", UTF16: "u2", UTF32: "u4"}

CELL, STRUCT, OLD_OBJECT, CHAR, SPARSE = range(1, 6)
NUMBER_CLASSES = {6: "f8", 7: "f4", 8: "i1", 9: "u1", 10: "i2", 11: "u2", 12: "i4", 13: "u4"}
NUMBER_CLASSES |= {14: "i8", 15: "u8"}
FUNCTION_HANDLE, OBJECT = 16, 17

LOGICAL_FLAG, COMPLEX_FLAG = 0x200, 0x800
