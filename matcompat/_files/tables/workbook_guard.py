"""Guards for what python-calamine gets wrong.

It takes some formats of numbers for dates, reads a formula without a stored value as an empty cell,
and can end the process when a stray cell lies far from the others.
"""

import io
import posixpath
import re
import struct
import zipfile
import zlib
from xml.etree import ElementTree

from matcompat._errors import UnreadableError
from matcompat._files.tables.ranges import Area, cell_name, column_number

ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
)

_STYLES = "xl/styles.xml"
# The library builds every cell from A1 to the last one, however few of them hold something.
_CELLS_ALWAYS_ALLOWED = 2_000_000
_CELLS_PER_BYTE = 20
_ALWAYS_SEARCHED = 1 << 16
_FILLED_CELL = rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)'
_NO_STORED_VALUE = rb"(?:</f>|<f [^>]*/>)(?:<v ?/>|<v></v>)?</c>"


class Guard:
    def __init__(self, content: bytes, *, is_zip: bool) -> None:
        self._content = content
        self._archive = zipfile.ZipFile(io.BytesIO(content)) if is_zip else None
        self._most_cells = max(_CELLS_ALWAYS_ALLOWED, _CELLS_PER_BYTE * len(content))

    def mended(self) -> bytes:
        """Return the file with plain formats in place of those that would pass for dates."""
        if self._archive:
            return _xlsx_without_false_dates(self._content, self._archive)
        return _xls_without_false_dates(self._content)

    def check_sheet(self, name: str, area: Area) -> None:
        if self._archive and (xml := _sheet_xml(self._archive, name)):
            _refuse_far_cells(xml, self._most_cells)
            _refuse_formulas_without_values(xml, area)

    def check_extent(self, bottom: int, right: int) -> None:
        if bottom * right > self._most_cells:
            raise _stray_cell(bottom, right)


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes | None:
    """Return the part of an .xlsx file that holds a sheet. Other kinds of file have none."""
    if "xl/workbook.xml" not in archive.namelist():
        return None
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    found = next((sheet.attrib for sheet in sheets if sheet.get("name") == name), {})
    ids = [value for key, value in found.items() if key.endswith("}id")]
    for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels")):
        part = posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:]
        if link.get("Id") in ids and part in archive.namelist():
            return archive.read(part)
    return None


def _refuse_far_cells(xml: bytes, most_cells: int) -> None:
    stated = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml[:2000])
    fits = stated and column_number(stated[1].decode()) * int(stated[2]) <= most_cells
    if fits and len(xml) > _ALWAYS_SEARCHED:
        return
    # The stated size may be missing or wrong, and it counts cells that have a format and no value.
    cells = re.findall(_FILLED_CELL, xml)
    if not cells:
        return
    lowest = max(cells, key=lambda cell: int(cell[1]))
    rightmost = max(cells, key=lambda cell: (len(cell[0]), cell[0]))
    if int(lowest[1]) * column_number(rightmost[0].decode()) > most_cells:
        ends = [(int(row), column_number(letters.decode())) for letters, row in (lowest, rightmost)]
        raise _stray_cell(*max(ends, key=lambda end: end[0] / 2**20 + end[1] / 2**14))


def _stray_cell(row: int, column: int) -> UnreadableError:
    return UnreadableError(
        f"Its cells reach to {cell_name(row, column)}, and nearly all of them are empty. "
        "Delete the stray cells far from the table, and save it again."
    )


def _refuse_formulas_without_values(xml: bytes, area: Area) -> None:
    if b"</f>" not in xml:
        return
    for formula in re.finditer(_NO_STORED_VALUE, xml):
        tag = xml[xml.rfind(b"<c ", 0, formula.start()) : formula.start()].partition(b">")[0]
        place = re.search(rb'\br="([A-Z]+)(\d+)"', tag)
        # A formula whose value is empty text says so.
        if place is None or b't="str"' in tag:
            continue
        row, column = int(place[2]), column_number(place[1].decode())
        if row - 1 in range(row)[area.rows] and column - 1 in range(column)[area.columns]:
            raise UnreadableError(
                f"The formula in {cell_name(row, column)} has no stored value, because the program "
                "that wrote the file does not calculate. Open the file in a spreadsheet program "
                "and save it, or choose a range without formulas."
            )


def _is_false_date(code: str) -> bool:
    """Tell whether a format is for numbers, although it has a letter that dates use.

    >>> [_is_false_date(code) for code in ("0.0 kg", "G/通用格式", "mm:ss.00", '0.0 "kg"', "0.00")]
    [True, True, False, False, False]
    """
    code = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general|e[+-])', "", code).partition(";")[0]
    has_digits = re.search("[0#?]", re.sub(r"(?i)s[.,]0+", "", code))
    return code.startswith("G/") or bool(has_digits and re.search("(?i)[a-z]", code))


def _xlsx_without_false_dates(content: bytes, archive: zipfile.ZipFile) -> bytes:
    def mended(found: re.Match[str]) -> str:
        return 'formatCode="0"' if _is_false_date(found[1].replace("&quot;", '"')) else found[0]

    if _STYLES not in archive.namelist():
        return content
    styles = archive.read(_STYLES).decode("utf-8", "surrogateescape")
    changed = re.sub('formatCode="([^"]*)"', mended, styles)
    if changed == styles:
        return content
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for part in dict.fromkeys(archive.namelist()):
            is_styles = part == _STYLES
            data = changed.encode("utf-8", "surrogateescape") if is_styles else archive.read(part)
            target.writestr(part, data)
    return copy.getvalue()


def _xls_without_false_dates(content: bytes) -> bytes:
    """Overwrite such formats with zeros. A FORMAT record is 0x041E, its size, a number and text."""
    mended = bytearray(content)
    for found in re.finditer(rb"(?s)\x1e\x04(?=(.{6}[\x00\x01]))", content):
        size, _, length, is_wide = struct.unpack("<HHH?", found[1])
        encoding = "utf-16-le" if is_wide else "latin-1"
        text = slice(found.end() + 7, found.end() + 2 + size)
        is_record = size == 5 + length * (1 + is_wide) and length < 256
        if is_record and _is_false_date(content[text].decode(encoding, "replace")):
            mended[text] = ("0" * length).encode(encoding)
    return bytes(mended)
