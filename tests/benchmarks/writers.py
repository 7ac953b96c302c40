"""The writers beside NumPy and pandas, and the command beside a pandas script."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import matcompat
from matcompat import writematrix, writetable, xlswrite
from tests.benchmarks.timing import Case

SCRIPT = """
import sys, pandas as pd
table = pd.read_csv(sys.argv[1], dtype={"id": str})
numbers = table.select_dtypes("number")
table[numbers.columns] = (numbers - numbers.mean()) / numbers.std()
(table.to_excel if sys.argv[2].endswith("xlsx") else table.to_csv)(sys.argv[2], index=False)
"""


def cases(folder: Path):
    yield from _text_cases(folder / "ours.csv", folder / "theirs.csv")
    yield from _sheet_cases(folder / "ours.xlsx", folder / "theirs.xlsx")
    yield from _command_cases(folder)


def _numbers(rows):
    return np.random.default_rng(0).normal(50, 30, (rows, 12))


def _mixed(rows):
    table = pd.DataFrame(_numbers(rows)[:, :9]).add_prefix("x")
    table.insert(0, "id", [f"{row:07}" for row in range(rows)])
    table.insert(1, "time", pd.date_range("2021-01-01", periods=rows, freq="min"))
    table["kind"] = np.random.default_rng(1).choice(["red", "white", "rosé, dry"], rows)
    return table


def _same_table(ours, theirs):
    read = pd.read_csv if ours.suffix == ".csv" else partial(pd.read_excel, engine="calamine")
    return lambda *_: pd.testing.assert_frame_equal(read(ours), read(theirs), rtol=1e-10)


def _text_cases(ours, theirs):
    agree = _same_table(ours, theirs)
    for data, matrix in [
        ("20×12", _numbers(20)),
        ("178×12", _numbers(178)),
        ("50,000×12", _numbers(50_000)),
        ("50,000×12, whole numbers", _numbers(50_000).round()),
        ("50,000×12, with exponents", _numbers(50_000) * 1e-9),
    ]:
        peers = {"np.savetxt": partial(np.savetxt, theirs, matrix, fmt="%.15g", delimiter=",")}
        yield Case("writematrix, text", data, partial(writematrix, matrix, ours), peers, agree)
    for rows in (20, 50_000):
        numbers = pd.DataFrame(_numbers(rows)).add_prefix("x")
        for kind, table in [("numbers", numbers), ("with text and times", _mixed(rows))]:
            peers = {"to_csv": partial(table.to_csv, theirs, index=False)}
            write = partial(writetable, table, ours)
            yield Case("writetable, text", f"{rows:,}×12, {kind}", write, peers, agree)


def _sheet_cases(ours, theirs):
    agree = _same_table(ours, theirs)
    for rows in (20, 5_000):
        matrix, table = _numbers(rows), _mixed(rows)
        peers = {"to_excel": partial(pd.DataFrame(matrix).to_excel, theirs, index=False)}
        write = partial(writematrix, np.vstack([range(12), matrix]), ours, write_mode="replacefile")
        yield Case("writematrix, xlsx", f"{rows:,}×12", write, peers, agree)
        peers = {"to_excel": partial(table.to_excel, theirs, index=False)}
        write = partial(writetable, table, ours, write_mode="replacefile")
        yield Case("writetable, xlsx", f"{rows:,}×12, with text and times", write, peers, agree)

    def overlay():
        with pd.ExcelWriter(theirs, mode="a", if_sheet_exists="overlay") as book:
            pd.DataFrame(matrix[:20]).to_excel(
                book, startrow=1, startcol=2, header=False, index=False
            )

    pd.DataFrame(matrix).to_excel(theirs, index=False)
    shutil.copy(theirs, ours)
    write = partial(xlswrite, ours, matrix[:20], 1, "C2")
    yield Case("xlswrite", "20×12 into a sheet of 5,000×12", write, {"to_excel": overlay}, agree)


def _command_cases(folder):
    def python(*arguments):
        command = [sys.executable, *arguments]
        return partial(subprocess.run, command, check=True, capture_output=True)

    # An installed package has its bytecode compiled.
    python("-m", "compileall", "-q", *matcompat.__path__)()
    for rows, suffix in [(150, ".csv"), (100_000, ".csv"), (5_000, ".xlsx")]:
        source, ours, theirs = (folder / name for name in ("in.csv", f"a{suffix}", f"b{suffix}"))
        _mixed(rows).to_csv(source, index=False, float_format="%.6g")
        run = python("-m", "matcompat", "zscore", source, "--label-column=id", "-o", ours)
        peers = {"pandas script": python("-c", SCRIPT, source, theirs)}
        data = f"{rows:,}×12 with ids and times, to {suffix}"
        yield Case("matcompat zscore", data, run, peers, _same_table(ours, theirs), traced=False)
