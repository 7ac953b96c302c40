"""Choose the columns to scale: those of numbers for a fit, and the fitted ones for settings."""

from argparse import Namespace
from collections import Counter, defaultdict

from matcompat._arrays import Array
from matcompat._calling.arguments import quoted
from matcompat._cli.samples import InputTable, Label, Notes, Samples, columns_text, label_of_texts


def samples_to_fit(table: InputTable, args: Namespace, notes: Notes) -> Samples:
    free = _free_columns(table, args, notes)
    scaled = [at for at in free if table.holds_numbers(at)]
    if not scaled:
        raise ValueError(f"{args.file} has only labels and text, which leaves nothing to scale.")
    labels = _labels_beside(table, free, scaled, notes)
    return Samples(table.columns(scaled), labels, table.names)


def columns_for_settings(
    table: InputTable, names: list[str] | None, count: int, args: Namespace, notes: Notes
) -> tuple[list[int], dict[int, Label]]:
    """Return the position in the file of each column that the settings take, and the labels."""
    free = _free_columns(table, args, notes)
    if names and table.names:
        positions = _by_name(table.names, free, names, args)
    else:
        positions = _by_position(table, free, count, args)
        if names and _are_numbers_in(names, table.matrix[:1, positions]):
            raise ValueError(
                f"The first row of {args.file} holds the names of the fitted columns, which look "
                "like data. Say how many lines are above the data, as in --read NumHeaderLines 1."
            )
        if names or table.names:
            lacking = args.file if names else args.settings
            notes.append(f"Matched the columns by position, because {lacking} has no names.")
    scaled = [at for at in positions if table.is_numeric[at] or at not in table.without_numbers]
    return positions, _labels_beside(table, free, scaled, notes)


def _free_columns(table: InputTable, args: Namespace, notes: Notes) -> list[int]:
    """Return the columns that neither --label-column nor the file marks as labels."""
    named = sorted({at for text in args.label_column for at in _columns_called(text, table, args)})
    if named:
        role = "labels" if len(named) > 1 else "the label"
        notes.append(f"Kept {columns_text(named, table.names)} unscaled, as {role}.")
    labels = {*named, *table.marked}
    return [at for at in range(table.matrix.shape[1]) if at not in labels]


def _columns_called(text: str, table: InputTable, args: Namespace) -> list[int]:
    width, names = table.matrix.shape[1], table.names or []
    if text.isdecimal() and 1 <= int(text) <= width:
        return [int(text) - 1]
    for spelling in (str, _loosely):
        if found := [at for at, name in enumerate(names) if spelling(name) == spelling(text)]:
            return found
    no_header = "and no header. If its first line is one, add --read NumHeaderLines 1"
    known = f"named {quoted(names)}" if names else no_header
    raise ValueError(
        f"--label-column takes a name, or a number that counts from 1. Got {text!r}, but "
        f"{args.file} has {width} columns, {known}."
    )


def _by_name(header: list[str], free: list[int], wanted: list[str], args: Namespace) -> list[int]:
    """A name that is repeated must be repeated as often, and its columns keep their order."""
    for spelling in (str, _loosely):
        found = defaultdict(list)
        for at in free:
            found[spelling(header[at])].append(at)
        counts = Counter(map(spelling, wanted))
        unmatched = [
            name for name in wanted if len(found[spelling(name)]) != counts[spelling(name)]
        ]
        if not unmatched:
            return [found[spelling(name)].pop(0) for name in wanted]
    raise ValueError(
        f"The settings in {args.settings} scale {quoted(unmatched)}, but the columns to scale in "
        f"{args.file} are {quoted(header[at] for at in free)}. Rename them to match."
    )


def _loosely(name: str) -> str:
    return " ".join(name.split()).casefold()


def _by_position(table: InputTable, free: list[int], count: int, args: Namespace) -> list[int]:
    """Settings may have a place for a column of text, which is then all NaN."""
    numeric = [at for at in free if table.is_numeric[at]]
    for positions in (numeric, free):
        if len(positions) == count:
            return positions
    fix = "Rows must be samples, and columns the variables that were fitted."
    if len(numeric) > count:
        fix = "If one is a label, name it with --label-column."
    elif args.label_column and sum(table.is_numeric) >= count:
        fix = "Name fewer columns with --label-column."
    raise ValueError(
        f"{args.file} has {len(numeric)} columns to scale, but the settings in {args.settings} "
        f"are for {count}. {fix}"
    )


def _are_numbers_in(names: list[str], row: Array) -> bool:
    numbers = label_of_texts(names).numbers
    return numbers is not None and sorted(numbers) == sorted(row.flat)


def _labels_beside(
    table: InputTable, free: list[int], scaled: list[int], notes: Notes
) -> dict[int, Label]:
    """Read every column that is not scaled."""
    unasked = sorted(set(free) - set(scaled))
    if texts := [at for at in unasked if not table.holds_numbers(at)]:
        notes.append(f"Kept {columns_text(texts, table.names)} unscaled, as text.")
    if others := [at for at in unasked if table.holds_numbers(at)]:
        notes.append(f"Kept {columns_text(others, table.names)} unscaled, for lack of settings.")
    notes += table.lost_text(scaled)
    kept = sorted(set(range(table.matrix.shape[1])) - set(scaled))
    return dict(zip(kept, table.labels(kept), strict=True))
