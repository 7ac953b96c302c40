"""Parse the command line, run a command, and turn any failure into one line."""

import argparse
import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matcompat import __version__
from matcompat._cli import scaling, show
from matcompat._cli.samples import Notes
from matcompat._display.formats import FORMATS
from matcompat._errors import FileFormatError


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    notes: Notes = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            args.run(args, notes)
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as head, has gone. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OSError, ValueError, TypeError, ImportError, MemoryError) as error:
        _report(f"matcompat: {_cause(error)}")
        return 1
    for note in [*(f"Warning: {each.message}" for each in caught), *notes]:
        _report(note)
    return 0


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    cause = str(error).removeprefix("matcompat: ") or type(error).__name__
    if isinstance(error, FileFormatError) and re.search(r"'[A-Z][a-z]+[A-Za-z]*'", cause):
        return f"{cause} Here, write such an option as: --read NAME VALUE"
    return cause


def _report(message: str) -> None:
    print(" ".join(message.splitlines()), file=sys.stderr)


def _path(text: str) -> Path:
    # load and save expand ~ too, and the check against overwriting must see what they see.
    return Path(os.path.expanduser(text))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="matcompat",
        description="Scale data files as MATLAB does. Rows are samples, and each column of numbers "
        "is scaled. The header and the other columns stay as they are.",
    )
    parser.add_argument("--version", action="version", version=f"matcompat {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: Any, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run, mode=name, settings=None, settings_out=None)
        command.add_argument("file", type=_path, help="a text file, a spreadsheet or a .mat file")
        command.add_argument(
            "--read",
            nargs=2,
            action="append",
            default=[],
            metavar=("NAME", "VALUE"),
            help="an option of readmatrix, as in --read Sheet 2; may be repeated",
        )
        if name != "show":
            _add_data_options(command)
        if name in ("mapminmax", "zscore"):
            command.add_argument(
                "--settings-out",
                type=_path,
                metavar="FILE",
                help="a .mat file to keep the settings in, for apply and reverse",
            )
        return command

    command = add("mapminmax", scaling.fit_mapminmax, "map each column onto [ymin, ymax]")
    command.add_argument("--ymin", type=float, default=-1.0, help="default: -1")
    command.add_argument("--ymax", type=float, default=1.0, help="default: 1")

    command = add("zscore", scaling.fit_zscore, "give each column mean 0 and deviation 1")
    command.add_argument(
        "--flag", type=int, choices=(0, 1), default=0, help="0 divides by n-1 (default), 1 by n"
    )
    command.add_argument("--release", help="give the last bits of this MATLAB, such as R2019b")

    for name, summary in [("apply", "scale new data as before"), ("reverse", "undo a scaling")]:
        command = add(name, scaling.use_settings, summary)
        command.add_argument(
            "--settings",
            type=_path,
            required=True,
            metavar="FILE",
            help="a .mat file with a settings struct, or with mu and sigma",
        )
        command.add_argument(
            "--settings-variable", metavar="NAME", help="which struct, if the file holds several"
        )

    command = add("show", show.show, "list a file's variables, or print one")
    command.add_argument("name", nargs="?", help="a variable, or a field such as PS.gain")
    command.add_argument("--format", default="short", help=f"one of {', '.join(FORMATS)}")
    return parser


def _add_data_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "-o",
        "--output",
        type=_path,
        metavar="FILE",
        help=".mat, .xlsx, .csv, .txt, .dat or .tsv (default: CSV on standard output)",
    )
    command.add_argument(
        "--label-column",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column to keep unscaled, by its name or its number from 1; may be repeated",
    )
    command.add_argument("--variable", metavar="NAME", help="the matrix to read from a .mat file")
    command.add_argument(
        "--version",
        type=lambda text: text.lstrip("-v"),
        choices=("4", "6", "7", "7.3"),
        help="the version of a .mat output (default: 7)",
    )
