"""Write the command's result as a MAT-file, a text file, or CSV on standard output."""

import os
import sys
from argparse import Namespace
from typing import Any

import numpy as np

from matcompat._arrays import size_text
from matcompat._cli.reading import Notes, Samples, is_mat
from matcompat._files.atomic import replacing
from matcompat._files.save import save
from matcompat._files.tables.block import Block
from matcompat._files.tables.block_text import TextStyle, text_chunks

_DELIMITERS = {".csv": ",", ".txt": ",", ".dat": ",", ".tsv": "\t"}


def check_output(args: Namespace) -> None:
    """Refuse an output that cannot or must not be written, before any work is done."""
    output = args.output
    if args.version and not (output and is_mat(output)):
        raise ValueError("--version chooses the version of a .mat file. Add -o NAME.mat.")
    if output is None:
        return
    for source in filter(None, [args.file, getattr(args, "settings", None)]):
        # This fails on a name that the readers would complete with an extension, as it must.
        status = source.stat()
        if output.exists() and os.path.samestat(output.stat(), status):
            raise ValueError(
                f"-o {output} would overwrite the input {source}. Choose another name."
            )
    if not is_mat(output) and output.suffix.lower() not in _DELIMITERS:
        raise ValueError(f"-o {output}: end the name in .mat, {', '.join(_DELIMITERS)}.")


def write_output(
    args: Namespace, name: str, samples: Samples, settings: dict[str, Any], notes: Notes
) -> None:
    output, (data, label, position) = args.output, samples
    if output and is_mat(output):
        variables = {name: data} | ({} if label is None else {"label": label}) | settings
        save(output, f"-v{args.version or 7}", variables)
        notes.append(f"Wrote {output}: {', '.join(variables)}.")
        return

    matrix = data if label is None else np.hstack([data[:, :position], label, data[:, position:]])
    delimiter = _DELIMITERS[output.suffix.lower()] if output else ","
    chunks = text_chunks(Block([matrix]), TextStyle(delimiter, exact=True))
    if output:
        with replacing(output) as temporary, temporary.open("wb") as file:
            file.writelines(map(str.encode, chunks))
    else:
        sys.stdout.writelines(chunks)
    notes.append(f"Wrote {output or 'standard output'}: {size_text(matrix.shape)}.")
    if settings:
        notes.append(f"To keep {' and '.join(settings)} for apply and reverse, write a .mat file.")
