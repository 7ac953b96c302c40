"""Write sheets with other libraries than the one that reads them."""

import openpyxl
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow


def ods_cell(value):
    if value is None:
        return TableCell()
    if isinstance(value, str):
        return TableCell(valuetype="string", stringvalue=value)
    if isinstance(value, bool):
        return TableCell(valuetype="boolean", booleanvalue=value)
    return TableCell(valuetype="float", value=value)


def write_book(path, **sheets):
    if path.suffix == ".ods":
        book = OpenDocumentSpreadsheet()
        for name, rows in sheets.items():
            sheet = Table(name=name)
            book.spreadsheet.addElement(sheet)
            for cells in rows:
                sheet.addElement(row := TableRow())
                for cell in cells or [None]:
                    row.addElement(ods_cell(cell))
        book.save(str(path))
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if cell is not None:
                        sheet.write(row, column, cell)
        book.save(path)
    else:
        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for cells in rows:
                sheet.append(cells)
        book.save(path)
    return path
