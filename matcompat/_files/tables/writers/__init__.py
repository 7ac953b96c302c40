"""Write a block of values as delimited text, or into a sheet of a workbook."""
