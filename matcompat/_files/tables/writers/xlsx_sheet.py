"""Sheet: one worksheet of a workbook, in which a rectangle of cells is replaced."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries

from matcompat._files.tables.writers.block import UnwritableError
from matcompat._files.tables.writers.xlsx_cells import CellWriter, text_in, unescaped
from matcompat._files.tables.writers.xlsx_workbook import Workbook

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384

_SHEET_DATA = re.compile(r"(?s)<sheetData\s*(?:/>|>(.*)</sheetData>)")
_SHARED_TEXT = re.compile(r"""\bt=["']s["'][^>]*>\s*<v>(\d+)""")
_SHARED_STRING = re.compile(r"(?s)(<si\s*/>|<si>.*?</si>)")
# A cell with a style and nothing else is only formatted. One without a style stands for a NaN.
_USED_CELL = re.compile(r"""<c\b(?![^>]*\ss=["'][^>]*/>)(?:[^>]*?\sr=["']([A-Z]+))?""")


class Rectangle(NamedTuple):
    """Edges that count from 1, and belong to the rectangle."""

    top: int = 1
    left: int = 1
    bottom: int = LAST_ROW
    right: int = LAST_COLUMN

    def __str__(self) -> str:
        left, right = get_column_letter(self.left), get_column_letter(self.right)
        return ":".join(dict.fromkeys([f"{left}{self.top}", f"{right}{self.bottom}"]))

    def overlaps(self, other: "Rectangle") -> bool:
        shares_rows = self.top <= other.bottom and other.top <= self.bottom
        return shares_rows and self.left <= other.right and other.left <= self.right

    def joined(self, other: "Rectangle") -> "Rectangle":
        """Return the smallest rectangle around both."""
        return Rectangle(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def rectangle_of(reference: str) -> Rectangle:
    left, top, right, bottom = range_boundaries(reference)
    return Rectangle(top or 1, left or 1, bottom or LAST_ROW, right or LAST_COLUMN)


class _Element(NamedTuple):
    attributes: str
    content: str


class Sheet:
    """Rows stay XML text until a change reaches them."""

    def __init__(self, workbook: Workbook, name: str) -> None:
        self.workbook, self.name, self.part = workbook, name, workbook.worksheets[name]
        self._head, data, self._tail = _SHEET_DATA.split(workbook.read(self.part))
        self._rows = _elements(data or "")
        self._old_styles: dict[int, dict[int, str]] = {}

    def used_area(self) -> Rectangle | None:
        """Return the top, left and bottom edges of the cells that were written."""
        firsts = {
            number: column_index_from_string(found[1] or "A")
            for number, row in self._rows.items()
            if (found := _USED_CELL.search(row.content))
        }
        return Rectangle(min(firsts), min(firsts.values()), max(firsts)) if firsts else None

    def texts_in_row(self, number: int) -> list[str]:
        strings = [
            string
            for part in self.workbook.linked(self.workbook.main, "sharedStrings")
            for string in _SHARED_STRING.findall(self.workbook.read(part))
        ]
        texts = {}
        for column, cell in _elements(self._rows[number].content, number).items():
            shared = _SHARED_TEXT.search(_xml("c", cell))
            texts[column] = text_in(strings[int(shared[1])] if shared else cell.content)
        return [texts.get(column + 1, "") for column in range(max(texts))]

    def table_headings(self) -> Iterator[tuple[int, int, str]]:
        """Yield the row, column and text of each heading of what Excel calls a table."""
        for xml in map(self.workbook.read, self.workbook.linked(self.part, "table")):
            if _attribute("headerRowCount", xml) != "0":
                area = rectangle_of(_attribute("ref", xml))
                for column, tag in enumerate(re.findall(r"<tableColumn\s[^>]*", xml), area.left):
                    yield area.top, column, unescaped(_attribute("name", tag))

    def clear(self, area: Rectangle, *, keep_styles: bool) -> None:
        removed = []
        for number in [number for number in self._rows if area.top <= number <= area.bottom]:
            attributes, content = self._rows[number]
            cells = _elements(content, number)
            for column in [column for column in cells if area.left <= column <= area.right]:
                cell = cells.pop(column)
                removed.append(_xml("c", cell))
                if keep_styles and (style := _attribute("s", cell.attributes)):
                    self._old_styles.setdefault(number, {})[column] = style
            # A row's spans, which only speed up reading, may no longer be true.
            attributes = re.sub(r"""\sspans=["'][^"']*["']""", "", attributes)
            content = "".join(_xml("c", cell) for cell in cells.values())
            self._rows[number] = _Element(attributes, content)
        gone = "".join(removed)
        rest = "".join(row.content for row in self._rows.values())
        _refuse_split_formulas(area, gone, rest)
        # Until it is saved, searches of the workbook find only the cells that stay.
        self.workbook.write(self.part, rest)
        self._unmerge(area)
        self._erase_strings(set(_SHARED_TEXT.findall(gone)))

    def widen(self, columns: Iterable[int]) -> None:
        """Make room for dates, which would show as ####, unless the sheet sets its own widths."""
        widths = "".join(
            f'<col min="{at}" max="{at}" width="18" customWidth="1"/>' for at in columns
        )
        if widths and "<cols" not in self._head:
            self._head += f"<cols>{widths}</cols>"

    def xml_with(
        self, area: Rectangle, rows: Iterable[list[str]], writer: CellWriter
    ) -> Iterator[str]:
        """Yield the sheet's XML, with new rows of cells in an area that has been cleared."""
        yield self._head_for(area) + "<sheetData>"
        yield from (_xml("row", row) for number, row in self._rows.items() if number < area.top)
        columns = range(area.left, area.right + 1)
        template = "".join(f'<c r="{get_column_letter(column)}#"%s' for column in columns)
        column_styles = self._column_styles(columns)
        for number, cells in enumerate(rows, area.top):
            attributes, content = self._rows.get(number) or (f' r="{number}"', "")
            # A new cell does not inherit the style of its row or column by itself.
            styles = column_styles
            if "customFormat" in attributes and _attribute("s", attributes) not in ("", "0"):
                styles = dict.fromkeys(columns, _attribute("s", attributes))
            for column, style in (styles | self._old_styles.get(number, {})).items():
                cells[column - area.left] = writer.restyled(cells[column - area.left], style)
            new = template.replace("#", str(number)) % tuple(cells)
            if content:
                old = _elements(content, number).items()
                left = "".join(_xml("c", cell) for column, cell in old if column < area.left)
                new = left + new + content[len(left) :]
            yield f"<row{attributes}>{new}</row>"
        yield from (_xml("row", row) for number, row in self._rows.items() if number > area.bottom)
        yield "</sheetData>" + self._tail

    def _column_styles(self, columns: range) -> dict[int, str]:
        return {
            column: style
            for tag in re.findall(r"<col\s[^>]*", self._head)
            if (style := _attribute("style", tag)) not in ("", "0")
            for column in range(int(_attribute("min", tag)), int(_attribute("max", tag)) + 1)
            if column in columns
        }

    def _head_for(self, area: Rectangle) -> str:
        found = re.search(r"""<dimension\s+ref=["']([^"']+)""", self._head)
        if not found or not area.bottom:
            return self._head
        if any(row.content for row in self._rows.values()):
            area = area.joined(rectangle_of(found[1]))
        return f"{self._head[: found.start(1)]}{area}{self._head[found.end(1) :]}"

    def _unmerge(self, area: Rectangle) -> None:
        """Merged cells show only the first of them, so they would hide values in the others."""

        def unless_hiding(found: re.Match[str]) -> str:
            merged = rectangle_of(_attribute("ref", found[0]))
            is_first_only = (area.bottom, area.right) == (merged.top, merged.left)
            return found[0] if is_first_only or not area.overlaps(merged) else ""

        tail = re.sub(r"<mergeCell\s[^>]*>(\s*</mergeCell>)?", unless_hiding, self._tail)
        if tail != self._tail:
            tail = re.sub(r"<mergeCells[^>]*>", "<mergeCells>", tail)
            self._tail = re.sub(r"<mergeCells>\s*</mergeCells>", "", tail)

    def _erase_strings(self, indices: set[str]) -> None:
        """Sheets share one list of texts, from which replaced text could still be read."""
        for part in self.workbook.worksheets.values() if indices else ():
            indices.difference_update(_SHARED_TEXT.findall(self.workbook.read(part)))
        for part in self.workbook.linked(self.workbook.main, "sharedStrings") if indices else ():
            pieces = _SHARED_STRING.split(self.workbook.read(part))
            for index in indices:
                pieces[2 * int(index) + 1] = "<si><t/></si>"
            self.workbook.write(part, "".join(pieces))


def _refuse_split_formulas(area: Rectangle, removed: str, rest: str) -> None:
    """A formula that fills several cells is stored in the first of them alone."""
    for is_removed, xml in [(True, removed), (False, rest)]:
        for tag in re.findall(r"<f\s[^>]*\bref=[^>]*", xml):
            filled = rectangle_of(_attribute("ref", tag))
            is_array = _attribute("t", tag) != "shared"
            if (is_removed or is_array) and area.overlaps(filled) and area.joined(filled) != area:
                raise UnwritableError(
                    f"One formula fills {filled}, and writing to {area} would break it. "
                    "Write over all of those cells, or to another range."
                )


def _elements(xml: str, row: int | None = None) -> dict[int, _Element]:
    """Split the rows, or the cells of a row, by their number. One without is the next in turn."""
    tag = "c" if row else "row"
    pieces = re.split(rf"(?s)<{tag}\b([^>]*?)(?:/>|>(.*?)</{tag}>)", xml)
    if "".join(pieces[::3]).strip():
        raise ValueError(f"something else stands between the <{tag}> elements")
    elements, number = {}, 0
    for attributes, content in zip(pieces[1::3], pieces[2::3], strict=True):
        if not (place := _attribute("r", attributes)):
            number += 1
            attributes += f' r="{get_column_letter(number)}{row}"' if row else f' r="{number}"'
        else:
            number = column_index_from_string(place.rstrip("0123456789")) if row else int(place)
        elements[number] = _Element(attributes, content or "")
    return elements


def _xml(tag: str, element: _Element) -> str:
    attributes, content = element
    return f"<{tag}{attributes}>{content}</{tag}>" if content else f"<{tag}{attributes}/>"


def _attribute(name: str, xml: str) -> str:
    found = re.search(rf"""\s{name}=(["'])(.*?)\1""", xml)
    return found[2] if found else ""
