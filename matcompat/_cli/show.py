"""The show command."""

import io
import sys
from argparse import Namespace

from matcompat._arrays import size_text
from matcompat._cli.input_files import read_text_or_sheet
from matcompat._cli.mat_variables import is_mat, variable
from matcompat._cli.samples import Notes
from matcompat._display.disp import display
from matcompat._display.values import size_and_class
from matcompat._files.load import load
from matcompat._struct import Struct


def show(args: Namespace, notes: Notes) -> None:
    if is_mat(args.file):
        variables = load(args.file)
    else:
        variables = Struct({args.file.stem: read_text_or_sheet(args, notes).matrix})
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a character must not stop the rest.
        sys.stdout.reconfigure(errors="backslashreplace")
    if args.name:
        display(variable(variables, args.name, args.file), args.name, format=args.format)
        return
    rows = [("Name", "Size", "Class")]
    for name, value in variables.items():
        size, matlab_class = size_and_class(value)
        rows.append((name, size_text(size), matlab_class))
    name_width, size_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, size_words, matlab_class in rows:
        print(f"  {name:{name_width}}  {size_words:{size_width}}  {matlab_class}")
