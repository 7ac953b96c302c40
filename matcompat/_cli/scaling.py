"""The commands mapminmax, zscore, apply and reverse."""

from argparse import Namespace
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import quoted
from matcompat._calling.numbers import as_numbers
from matcompat._cli.reading import Notes, Samples, read_input, variable
from matcompat._cli.writing import check_output, write_output
from matcompat._files.load import load
from matcompat._process.function import transform
from matcompat._process.mapminmax import mapminmax
from matcompat._process.process import PROCESSES, owner_of
from matcompat._stats.zscore import apply_zscore, reverse_zscore, zscore
from matcompat._struct import Struct


def fit_mapminmax(args: Namespace, notes: Notes) -> None:
    samples = _samples_to_fit(args, notes)
    y, ps = mapminmax(samples.data.T, args.ymin, args.ymax)
    _note_columns(ps.xrange == 0, "constant, and left unchanged", samples, args, notes)
    _note_columns(np.isinf(ps.xrange), "infinite, and left unchanged", samples, args, notes)
    write_output(args, "mapminmax_data", samples._replace(data=y.T), {"PS": ps}, notes)


def fit_zscore(args: Namespace, notes: Notes) -> None:
    samples = _samples_to_fit(args, notes)
    z, mu, sigma = zscore(samples.data, args.flag, 1, nargout=3)
    _note_columns(np.isnan(sigma), "all NaN, because of a NaN or Inf", samples, args, notes)
    write_output(args, "zscore_data", samples._replace(data=z), {"mu": mu, "sigma": sigma}, notes)


def use_settings(args: Namespace, notes: Notes) -> None:
    check_output(args)
    variables = load(args.settings, "-mat")
    samples = read_input(args, notes)
    x, forward = samples.data, args.mode == "apply"
    name = args.settings_variable or _only_settings(variables, args)
    if name == "mu":
        function = "zscore"
        mu, sigma = (
            as_numbers(str(args.settings), each, variable(variables, each, args.settings))
            for each in ("mu", "sigma")
        )
        for statistic in (mu, sigma):
            _require_columns(x, statistic.size, args)
        result = (apply_zscore if forward else reverse_zscore)(x, mu, sigma)
    else:
        ps = variable(variables, name, args.settings)
        function = _function_of(ps) or ""
        if not function:
            raise ValueError(f"'{name}' in {args.settings} is not the settings of a function.")
        process = PROCESSES[function].from_settings(ps)
        _require_columns(x, process.xrows if forward else process.yrows, args)
        result = transform(process, x.T, forward).T
    notes.append(f"Used the {function} settings in {args.settings}.")
    output_name = f"{function}_data" if forward else "data"
    write_output(args, output_name, samples._replace(data=result), {}, notes)


def _samples_to_fit(args: Namespace, notes: Notes) -> Samples:
    check_output(args)
    samples = read_input(args, notes)
    if len(samples.data) < 2:
        raise ValueError(
            f"{args.file} has {len(samples.data)} row(s), and a column cannot be scaled by fewer "
            "than two. Put each sample in a row of its own."
        )
    return samples


def _note_columns(
    chosen: Array, state: str, samples: Samples, args: Namespace, notes: Notes
) -> None:
    positions = np.flatnonzero(chosen)
    if args.label_column is not None:
        positions += positions >= samples.label_position
    if len(positions):
        numbers = ", ".join(map(str, positions[:20] + 1)) + (", ..." if len(positions) > 20 else "")
        notes.append(f"Column(s) {numbers}: {state}.")


def _function_of(value: Any) -> str | None:
    return owner_of(value) if isinstance(value, Struct) else None


def _only_settings(variables: Struct, args: Namespace) -> str:
    names = [name for name, value in variables.items() if _function_of(value)]
    if "mu" in variables and "sigma" in variables:
        names.append("mu")
    if not names:
        raise ValueError(
            f"{args.settings} holds neither a settings struct nor mu and sigma. "
            "Pass a .mat file that the mapminmax or zscore command wrote, or one from MATLAB."
        )
    if len(names) > 1:
        raise ValueError(
            f"{args.settings} holds several settings: {quoted(names)}. "
            "Choose with --settings-variable."
        )
    return names[0]


def _require_columns(x: Array, wanted: int, args: Namespace) -> None:
    columns = x.shape[1]
    if columns != wanted:
        fix = "Rows must be samples, and columns the variables that were fitted."
        if columns == wanted + 1 and args.label_column is None:
            fix = "If one is a label, name it with --label-column."
        raise ValueError(
            f"{args.file} has {columns} columns to scale, but the settings in {args.settings} "
            f"are for {wanted}. {fix}"
        )
