"""Workbook: an .xlsx file, which is a zip archive of XML parts, open for a change to one sheet.

openpyxl makes a new workbook and reads an old one's styles, but does not save an old one: it would
drop the results of formulas, round doubles to 16 digits and lose what it does not know, such as
shapes. Here, a part that the change does not concern is copied as it is.
"""

import functools
import html
import io
import itertools
import posixpath
import re
import zipfile
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

import openpyxl
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.xml.functions import fromstring

from matcompat._files.tables.options import sheet_name_among
from matcompat._files.tables.writers.block import UnwritableError

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_CONTENT_TYPES = "[Content_Types].xml"
_MOST_BYTES = 2_000_000_000


class Link(NamedTuple):
    kind: str
    part: str


class Workbook:
    def __init__(self, content: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise UnwritableError("It unpacks to more than 2 GB. Write to a new file.")
            self._parts = {name: archive.read(name) for name in archive.namelist()}
        [self.main] = self.linked("", "officeDocument")
        root = fromstring(self._parts[self.main])
        links = self._links(self.main)
        self._sheets = {
            sheet.attrib["name"]: links.get(sheet.get(f"{{{_LINKS}}}id"), Link("macros", ""))
            for sheet in root.iter(f"{{{_MAIN}}}sheet")
        }
        counts_from_1904 = re.search(r"""date1904=["'](1|true)""", self.read(self.main))
        self.epoch = MAC_EPOCH if counts_from_1904 else WINDOWS_EPOCH

    @property
    def worksheets(self) -> dict[str, str]:
        """The part of each sheet of cells, by the sheet's name. A chart can be a sheet too."""
        return {name: link.part for name, link in self._sheets.items() if link.kind == "worksheet"}

    def read(self, part: str) -> str:
        """Return a part's XML, without the prefix that some programs put before each tag."""
        xml = self._parts[part].decode("utf-8-sig")
        if prefixed := re.match(r"\s*(?:<\?[^>]*>\s*)?<(\w+):", xml):
            xml = re.sub(rf"(</?){prefixed[1]}:", r"\1", xml)
            xml = xml.replace(f"xmlns:{prefixed[1]}=", "xmlns=", 1)
        return xml

    def write(self, part: str, xml: str) -> None:
        self._parts[part] = xml.encode()

    def linked(self, part: str, kind: str) -> list[str]:
        """Return the parts of one kind that a part refers to."""
        return [link.part for link in self._links(part).values() if link.kind == kind]

    def sheet_name(self, wanted: str | int | None) -> str:
        """Find a worksheet, or add it last. A number adds the sheets before it too."""
        while (name := sheet_name_among(list(self.worksheets), wanted)) is None:
            taken = {name.casefold() for name in self._sheets}
            if isinstance(wanted, str) and wanted.casefold() in taken:
                raise UnwritableError(f"Its sheet '{wanted}' is a chart. Choose another sheet.")
            numbered = (f"Sheet{number}" for number in itertools.count(len(self.worksheets) + 1))
            unused = next(name for name in numbered if name.casefold() not in taken)
            self._add_sheet(wanted if isinstance(wanted, str) else unused)
        return name

    @functools.cached_property
    def time_styles(self) -> dict[int, str]:
        """The styles that show a number as a 'date' or as a 'duration', by their index."""
        kinds: dict[int, str] = {}
        for part in self.linked(self.main, "styles"):
            # openpyxl refuses some fonts and fills that Excel accepts, and they do not matter here.
            root = fromstring(self._parts[part])
            root[:] = [child for child in root if child.tag.endswith(("}numFmts", "}cellXfs"))]
            styles = Stylesheet.from_tree(root)
            kinds |= dict.fromkeys(styles.date_formats, "date")
            kinds |= dict.fromkeys(styles.timedelta_formats, "duration")
        return kinds

    def style_for(self, number_format: int) -> int:
        """Return the index of a plain style with one of Excel's built-in number formats."""
        style = (
            f'<xf numFmtId="{number_format}" fontId="0" fillId="0" borderId="0" xfId="0" '
            'applyNumberFormat="1"/>'
        )
        [part] = self.linked(self.main, "styles")
        before, styles, after = re.split(r"(?s)<cellXfs\b[^>]*>(.*)</cellXfs>", self.read(part))
        styles += style * (style not in styles)
        count = len(re.findall(r"<xf\b", styles))
        self.write(part, f'{before}<cellXfs count="{count}">{styles}</cellXfs>{after}')
        return len(re.findall(r"<xf\b", styles.partition(style)[0]))

    def recalculate_on_opening(self) -> None:
        """Ask Excel for new results, and for a new list of formulas: it rejects a stale one."""
        links = _links_part(self.main)
        for part in self.linked(self.main, "calcChain"):
            self._parts.pop(part, None)
            for listing in (links, _CONTENT_TYPES):
                entry = r"<(Relationship|Override)\b[^>]*calcChain[^>]*>(\s*</\1>)?"
                self.write(listing, re.sub(entry, "", self.read(listing)))
        xml = re.sub(r"""\sfullCalcOnLoad=["']\w+["']""", "", self.read(self.main))
        self.write(self.main, xml.replace("<calcPr", '<calcPr fullCalcOnLoad="1"'))

    def save(self, file: BinaryIO, sheet_part: str, sheet_xml: Iterable[str]) -> None:
        styles = self.linked(self.main, "styles")
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            # The sheet may add styles while it is written.
            for part in sorted(self._parts, key=styles.__contains__):
                with archive.open(part, "w") as member:
                    if part == sheet_part:
                        member.writelines(map(str.encode, sheet_xml))
                    else:
                        member.write(self._parts[part])

    def _links(self, part: str) -> dict[str, Link]:
        if _links_part(part) not in self._parts:
            return {}
        return {
            link.attrib["Id"]: Link(
                link.attrib["Type"].removeprefix(f"{_LINKS}/"),
                posixpath.normpath(
                    posixpath.join("/", posixpath.dirname(part), link.attrib["Target"])
                ).lstrip("/"),
            )
            for link in fromstring(self._parts[_links_part(part)])
        }

    def _add_sheet(self, name: str) -> None:
        used = re.findall(r"""sheetId=["'](\d+)""", self.read(self.main))
        parts, links = {part.lower() for part in self._parts}, self._links(self.main)
        for number in itertools.count(max(map(int, used), default=0) + 1):
            part, link = f"xl/worksheets/sheet{number}.xml", f"rIdSheet{number}"
            if part not in parts and link not in links:
                break
        self._sheets[name] = Link("worksheet", part)
        self.write(
            part, f'<worksheet xmlns="{_MAIN}"><dimension ref="A1"/><sheetData/></worksheet>'
        )
        entry = f'name="{html.escape(name)}" sheetId="{number}" xmlns:r="{_LINKS}" r:id="{link}"'
        self._append(self.main, "sheets", f"<sheet {entry}/>")
        target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(self.main)}")
        entry = f'Id="{link}" Type="{_LINKS}/worksheet" Target="{target}"'
        self._append(_links_part(self.main), "Relationships", f"<Relationship {entry}/>")
        entry = f'PartName="/{part}" ContentType="{_SHEET_TYPE}"'
        self._append(_CONTENT_TYPES, "Types", f"<Override {entry}/>")

    def _append(self, part: str, parent: str, element: str) -> None:
        before, after = self.read(part).split(f"</{parent}>")
        self.write(part, f"{before}{element}</{parent}>{after}")


@functools.lru_cache(maxsize=8)
def empty_workbook(sheet_name: str) -> bytes:
    book = openpyxl.Workbook()
    book.active.title = "_"  # openpyxl would number a name that differs only in case from its own.
    book.active.title = sheet_name
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
