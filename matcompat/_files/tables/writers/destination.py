"""Send a block to a text file or a sheet, as the name and the writer's options say."""

import codecs
import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from matcompat._calling.arguments import is_left_out
from matcompat._errors import require, warn
from matcompat._files.atomic import appending, is_stream, locked, overwriting
from matcompat._files.tables.options import (
    choice,
    delimiter_from,
    encoding_from,
    flag,
    names_spreadsheet,
    sheet_from,
)
from matcompat._files.tables.ranges import Area, area_from
from matcompat._files.tables.writers.block import Block, Placement, UnwritableError
from matcompat._files.tables.writers.block_text import TextStyle, text_chunks

_TEXT_ONLY = ("Delimiter", "QuoteStrings", "Encoding")
_SHEET_ONLY = ("Sheet", "Range")
# These steer Excel or the look of a sheet in MATLAB, and change no value.
_WITHOUT_EFFECT = ("UseExcel", "AutoFitWidth", "PreserveFormat")
OPTIONS = ("FileType", "WriteMode", *_TEXT_ONLY, *_SHEET_ONLY, *_WITHOUT_EFFECT)

TEXT_SUFFIXES = (".txt", ".csv", ".dat", ".tsv")
_SHEET_MODES = ("inplace", "overwritesheet", "append", "replacefile")
_SHEET_NAME = re.compile(r"(?!')[^][:*?/\\\x00-\x1f\ud800-\udfff\ufffe\uffff]{1,31}(?<!')")
_MOST_SHEETS = 1000


def write_block(function: str, block: Block, path: Path, given: Mapping[str, Any]) -> None:
    """Write with the options of writematrix and writetable."""
    for name in given.keys() & _WITHOUT_EFFECT:
        flag(function, given, name, False)
    is_sheet = names_spreadsheet(function, path.suffix, given)
    for name in _TEXT_ONLY if is_sheet else _SHEET_ONLY:
        if name in given:
            kind = "a spreadsheet" if is_sheet else "a text file"
            raise ValueError(f"{function}: '{name}' does not apply to {kind}. Leave it out.")
    if is_sheet:
        path = with_extension(path, ".xlsx")
        if names_spreadsheet(function, path.suffix, {}):
            require_xlsx(function, path)
        write_sheet(function, block, path, placement(function, given))
        return
    path = with_extension(path, ".txt")
    if not (path.suffix.lower() in TEXT_SUFFIXES or "FileType" in given or is_stream(path)):
        raise ValueError(
            f"{function}: '{path.suffix}' is not an extension for text. "
            "Use .txt, .csv, .dat or .xlsx, or pass 'FileType', 'text'."
        )
    style = TextStyle(
        delimiter_from(function, given.get("Delimiter", ",")), _quoting(function, given)
    )
    encoding = encoding_from(function, given["Encoding"]) if "Encoding" in given else "utf-8"
    appends = choice(function, given, "WriteMode", ("overwrite", "append")) == "append"
    write_text(function, block, path, style, encoding, appends=appends)


def write_text(
    function: str,
    block: Block,
    path: Path,
    style: TextStyle,
    encoding: str = "utf-8",
    *,
    appends: bool = False,
) -> None:
    with _errors_naming(function, path):
        if appends and "\n".encode(encoding) != b"\n":
            raise UnwritableError(f"Lines cannot be appended in {encoding}. Use UTF-8.")
        with appending(path) if appends else overwriting(path) as file:
            if block.names and file.tell():
                block = block.below(_first_row(file, style.delimiter, encoding))
            try:
                file.writelines(codecs.iterencode(text_chunks(block, style), encoding))
            except UnicodeEncodeError as error:
                raise UnwritableError(
                    f"The encoding {encoding} has no {error.object[error.start]!r}. "
                    "Replace it, or choose another 'Encoding'."
                ) from None


def write_sheet(function: str, block: Block, path: Path, place: Placement) -> None:
    purpose = f"{function}: writing a spreadsheet"
    require("openpyxl", package="openpyxl", extra="excel", purpose=purpose)
    from matcompat._files.tables.writers.xlsx_update import write_workbook

    with _errors_naming(function, path), locked(path), overwriting(path) as file:
        keeps_old = place.mode != "replacefile" and path.exists() and not is_stream(path)
        stale = write_workbook(file, path.read_bytes() if keeps_old else b"", block, place)
    if stale:
        warn(
            f"{function}: formulas in '{path}' may use the cells that were written, such as "
            f"{stale}. They keep their old results until Excel opens and saves the file."
        )


def placement(function: str, given: Mapping[str, Any]) -> Placement:
    given = {name: value for name, value in given.items() if not is_left_out(value)}
    sheet = sheet_from(function, given.get("Sheet"))
    if not _SHEET_NAME.fullmatch(sheet) if isinstance(sheet, str) else (sheet or 1) > _MOST_SHEETS:
        raise ValueError(
            f"{function}: 'Sheet' is a number up to {_MOST_SHEETS}, or a name of 1 to 31 "
            f"characters without : \\ / ? * [ ] and with no ' at either end, got {sheet!r}."
        )
    mode = choice(function, given, "WriteMode", _SHEET_MODES)
    if mode == "append" and "Range" in given:
        raise ValueError(f"{function}: 'append' writes below the last row. Leave out 'Range'.")
    area = area_from(function, given["Range"]) if "Range" in given else Area()
    return Placement(sheet, area, mode)


def with_extension(path: Path, suffix: str) -> Path:
    is_complete = path.suffix or not path.name or is_stream(path)
    return path if is_complete else path.with_name(path.name + suffix)


def require_xlsx(function: str, path: Path) -> None:
    if path.suffix.lower() != ".xlsx" and not is_stream(path):
        raise ValueError(
            f"{function}: cannot write '{path}': the only kind of spreadsheet that matcompat "
            "writes is .xlsx. End the name in .xlsx, or write a .csv file with writematrix."
        )


@contextmanager
def _errors_naming(function: str, path: Path) -> Iterator[None]:
    try:
        yield
    except UnwritableError as error:
        raise ValueError(f"{function}: cannot write to '{path}'. {error}") from error.__cause__


def _quoting(function: str, given: Mapping[str, Any]) -> str:
    if isinstance(given.get("QuoteStrings", ""), str):
        return choice(function, given, "QuoteStrings", ("minimal", "all", "none"))
    return "all" if flag(function, given, "QuoteStrings", False) else "minimal"


def _first_row(file: BinaryIO, delimiter: str, encoding: str) -> list[str]:
    end = file.tell()
    file.seek(0)
    line = file.readline(csv.field_size_limit()).decode(encoding, errors="replace")
    file.seek(end)
    line = line.removeprefix("\ufeff").partition("\r")[0].replace(delimiter, "\x1f")
    return [name.replace("\x1f", delimiter) for name in next(csv.reader([line], delimiter="\x1f"))]
