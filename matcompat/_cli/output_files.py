"""Write the command's table to a MAT-file, a sheet, a text file or standard output."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

from matcompat._arrays import Array, size_text
from matcompat._cli.mat_variables import is_mat, label_variables, names_variable, positions_variable
from matcompat._cli.samples import Label, Notes, Samples, label_texts
from matcompat._files.atomic import is_stream, overwriting
from matcompat._files.save import save
from matcompat._files.tables.writers.block import Block, Placement
from matcompat._files.tables.writers.block_text import TextStyle, text_chunks
from matcompat._files.tables.writers.destination import TEXT_SUFFIXES, write_sheet, write_text

_SUFFIXES = (".mat", ".xlsx", *TEXT_SUFFIXES)


def check_outputs(args: Namespace) -> None:
    """Refuse an output that cannot or must not be written, before any work is done."""
    output, settings_out = args.output, args.settings_out
    if args.version and not (settings_out or (output and is_mat(output))):
        raise ValueError("--version chooses the version of a .mat file. Add -o NAME.mat.")
    for option, target in [("-o", output), ("--settings-out", settings_out)]:
        for source in filter(None, [args.file, args.settings] if target else []):
            # This fails on a name that the readers would complete with an extension, as it must.
            source.stat()
            if _is_same_file(target, source):
                raise ValueError(
                    f"{option} {target} would overwrite the input {source}. Choose another name."
                )
    if output and output.suffix.lower() not in _SUFFIXES and not is_stream(output):
        raise ValueError(f"-o {output}: end the name in {', '.join(_SUFFIXES)}.")
    if settings_out and not is_mat(settings_out):
        raise ValueError(f"--settings-out {settings_out}: end the name in .mat.")
    if output and settings_out and _is_same_file(output, settings_out):
        raise ValueError(f"-o {output} holds the settings already. Leave out --settings-out.")


def write_outputs(
    args: Namespace, name: str, samples: Samples, settings: dict[str, Any], notes: Notes
) -> None:
    """Write the table, in a MAT-file as the variable `name`, and perhaps the settings."""
    version = args.version or "7"
    names = names_variable("column_names", samples.names_at(samples.data_positions), version)

    def write_table() -> None:
        if args.output and is_mat(args.output):
            variables = {name: samples.data} | label_variables(samples, version) | settings | names
            save(args.output, f"-v{version}", variables)
            notes.append(f"Wrote {args.output}: {', '.join(variables)}.")
            return
        _write_cells(args.output, samples)
        size = size_text((len(samples.data), samples.width))
        notes.append(f"Wrote {args.output or 'standard output'}: {size}.")
        if settings and not args.settings_out:
            lost = " and ".join(settings)
            notes.append(f"To keep {lost} for apply and reverse, add --settings-out NAME.mat.")

    if not args.settings_out:
        write_table()
        return
    # Old settings are replaced only once the table that belongs to the new ones is written.
    kept = settings | names | positions_variable(samples)
    with overwriting(args.settings_out) as file:
        save(file, f"-v{version}", kept)
        write_table()
    notes.append(f"Wrote {args.settings_out}: {', '.join(kept)}.")


def _write_cells(output: Path | None, samples: Samples) -> None:
    suffix = output.suffix.lower() if output else ".csv"
    if output and suffix == ".xlsx":
        block = _block(
            samples, lambda label: label.cells if label.numbers is None else label.numbers
        )
        write_sheet("matcompat", block, output, Placement(mode="overwritesheet"))
        return
    block = _block(samples, label_texts)
    style = TextStyle("\t" if suffix == ".tsv" else ",", exact=True)
    if output:
        write_text("matcompat", block, output, style)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    sys.stdout.writelines(text_chunks(block, style))


def _block(samples: Samples, cells_of: Callable[[Label], Array]) -> Block:
    parts, used = [], 0
    for is_label, run in groupby(range(samples.width), samples.labels.__contains__):
        positions = list(run)
        if is_label:
            parts += [cells_of(samples.labels[at])[:, None] for at in positions]
        else:
            parts.append(samples.data[:, used : used + len(positions)])
            used += len(positions)
    return Block(parts, samples.names)


def _is_same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)
