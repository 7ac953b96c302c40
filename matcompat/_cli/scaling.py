"""The commands mapminmax, zscore, apply and reverse."""

import warnings
from argparse import Namespace
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import quoted
from matcompat._calling.numbers import as_numbers
from matcompat._cli.columns import columns_for_settings, samples_to_fit
from matcompat._cli.input_files import read_input
from matcompat._cli.mat_variables import label_positions, names_in, variable
from matcompat._cli.output_files import check_outputs, write_outputs
from matcompat._cli.samples import Label, Notes, Samples, columns_text, with_inserted
from matcompat._errors import MatcompatWarning
from matcompat._files.load import load
from matcompat._process.applying import transform
from matcompat._process.definition import PROCESSES, owner_of
from matcompat._process.mapminmax import mapminmax
from matcompat._stats.zscore import apply_zscore, reverse_zscore, zscore
from matcompat._struct import Struct


class _Scaling(NamedTuple):
    """Settings, ready to run in one direction on samples in rows."""

    function: str
    run: Callable[[Array], Array]
    columns: int
    # Other functions, such as processpca, make new columns of the ones that they take.
    keeps_columns: bool = True
    # For each new column, the one that it carries, if every one carries one.
    sources: Array | None = None


def fit_mapminmax(args: Namespace, notes: Notes) -> None:
    samples = _samples_to_fit(args, notes)
    # Its warning would speak of rows, which are the file's columns.
    with warnings.catch_warnings(action="ignore", category=MatcompatWarning):
        y, ps = mapminmax(samples.data.T, args.ymin, args.ymax)
    is_skipped = (ps.gain == 1) & (ps.xrange != ps.yrange) & (ps.xrange > 0)
    _note_columns(ps.xrange == 0, "constant, and left unchanged", samples, notes)
    _note_columns(is_skipped, "infinite or tiny in range, and left unchanged", samples, notes)
    write_outputs(args, "mapminmax_data", samples._replace(data=y.T), {"PS": ps}, notes)


def fit_zscore(args: Namespace, notes: Notes) -> None:
    samples = _samples_to_fit(args, notes)
    z, mu, sigma = zscore(samples.data, args.flag, 1, nargout=3, release=args.release)
    _note_columns(np.isnan(sigma), "all NaN, because of a NaN or Inf", samples, notes)
    write_outputs(args, "zscore_data", samples._replace(data=z), {"mu": mu, "sigma": sigma}, notes)


def use_settings(args: Namespace, notes: Notes) -> None:
    check_outputs(args)
    variables = load(args.settings, "-mat")
    forward = args.mode == "apply"
    table = read_input(args, notes)
    scaling = _scaling_in(variables, args, forward)
    takes_fitted = forward or scaling.keeps_columns
    names = names_in(variables, "column_names", scaling.columns) if takes_fitted else None
    # A file as wide as the fitted one is taken to have its layout.
    fitted = label_positions(variables, scaling.columns, table.matrix.shape[1])
    if fitted and not (args.label_column or table.marked or (names and table.names)):
        notes.append(f"Kept {columns_text(fitted, table.names)} unscaled, as in the fit.")
        table = table._replace(marked=fitted)
    positions, labels = columns_for_settings(table, names, scaling.columns, args, notes)
    result = scaling.run(table.columns(positions))
    if scaling.keeps_columns:
        order = [column for column in np.argsort(positions) if positions[column] not in labels]
        is_in_order = order == list(range(len(positions)))
        samples = Samples(result if is_in_order else result[:, order], labels, table.names)
    else:
        new_names = [f"{'y' if forward else 'x'}{at + 1}" for at in range(result.shape[1])]
        if forward and scaling.sources is not None and table.names:
            new_names = [table.names[positions[source]] for source in scaling.sources]
        samples = _with_new_columns(result, new_names, labels, table.names, len(positions))
    notes.append(f"Used the {scaling.function} settings in {args.settings}.")
    write_outputs(args, f"{scaling.function}_data" if forward else "data", samples, {}, notes)


def _samples_to_fit(args: Namespace, notes: Notes) -> Samples:
    check_outputs(args)
    table = read_input(args, notes)
    if len(table.matrix) < 2:
        raise ValueError(
            f"{args.file} has {len(table.matrix)} row(s), and a column cannot be scaled by fewer "
            "than two. Put each sample in a row of its own."
        )
    return samples_to_fit(table, args, notes)


def _note_columns(chosen: Array, state: str, samples: Samples, notes: Notes) -> None:
    if positions := np.array(samples.data_positions)[chosen.ravel()].tolist():
        verb = "are" if len(positions) > 1 else "is"
        notes.append(f"C{columns_text(positions, samples.names)[1:]} {verb} {state}.")


def _with_new_columns(
    data: Array, data_names: list[str], labels: dict[int, Label], header: list[str] | None, old: int
) -> Samples:
    """Keep each label in its place as far as the columns reach. A last label stays last."""
    places = {}
    for rank, position in enumerate(labels):
        before = position - rank
        places[position] = rank + (data.shape[1] if before >= old else min(before, data.shape[1]))
    names = header and with_inserted(data_names, {new: header[at] for at, new in places.items()})
    return Samples(data, {new: labels[at] for at, new in places.items()}, names)


def _scaling_in(variables: Struct, args: Namespace, forward: bool) -> _Scaling:
    name = args.settings_variable or _only_settings(variables, args)
    if name == "mu":
        mu, sigma = (
            as_numbers(str(args.settings), each, variable(variables, each, args.settings))
            for each in ("mu", "sigma")
        )
        if mu.size != sigma.size:
            raise ValueError(
                f"{args.settings} holds {mu.size} values in mu, but {sigma.size} in sigma. "
                "Save both from one call of zscore."
            )
        formula = apply_zscore if forward else reverse_zscore
        return _Scaling("zscore", lambda x: formula(x, mu, sigma), mu.size)
    ps = variable(variables, name, args.settings)
    function = _function_of(ps)
    if not function:
        raise ValueError(f"'{name}' in {args.settings} is not the settings of a function.")
    process = PROCESSES[function].from_settings(ps)
    return _Scaling(
        function,
        lambda x: transform(process, x.T, forward).T,
        process.xrows if forward else process.yrows,
        PROCESSES[function].is_rowwise or process.no_change,
        process.sources,
    )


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
