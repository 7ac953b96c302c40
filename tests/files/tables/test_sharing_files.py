"""Writers that work on one file at once, or on a device."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from matcompat import writematrix, writetable, xlswrite

read_excel = partial(pd.read_excel, engine="openpyxl")
IMPORTS = "import sys, pandas as pd; from matcompat import writematrix, writetable, xlswrite\n"
needs_devices = pytest.mark.skipif(not Path("/dev/stdout").exists(), reason="no /dev/stdout")


@pytest.mark.parametrize(("name", "count", "rows"), [("log.csv", 100, 900), ("log.xlsx", 30, 2)])
def test_threads_that_append_lose_nothing(tmp_path, name, count, rows):
    def append(number):
        table = pd.DataFrame(np.full((rows, 12), number)).add_prefix("x")
        writetable(table, tmp_path / name, "WriteMode", "append")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, range(count)))
    table = (pd.read_csv if name == "log.csv" else read_excel)(tmp_path / name)
    blocks = table.to_numpy().reshape(count, -1)
    assert (blocks == blocks[:, :1]).all()
    assert sorted(blocks[:, 0]) == list(range(count))


def test_processes_that_share_files_lose_nothing(tmp_path):
    code = f"""{IMPORTS}
print(flush=True); input()
for row in range(1, 21):
    writematrix([[row] * 3000], "log.csv", "WriteMode", "append")
    xlswrite("book.xlsx", row, 1, f"{{sys.argv[1]}}{{row}}")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": tmp_path}
    processes = [subprocess.Popen([sys.executable, "-c", code, name], **pipes) for name in "AB"]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda process: process.communicate(b"\n"), processes))
    expected = [[row, row] for row in range(1, 21)]
    assert read_excel(tmp_path / "book.xlsx", header=None).to_numpy().tolist() == expected
    logged = np.loadtxt(tmp_path / "log.csv", delimiter=",")
    assert np.sort(logged.mean(axis=1)).reshape(-1, 2).tolist() == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book.xlsx", "log.csv"]


@needs_devices
def test_standard_output_is_written_to_and_not_replaced(tmp_path):
    code = f"""{IMPORTS}
print("printed")
writematrix([1, 2], "/dev/stdout")
writematrix([3, 4], "/dev/stdout", "WriteMode", "append")
writetable(pd.DataFrame({{"a": ["x"]}}), "/dev/stdout")
"""
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, check=True)
    assert log.read_text() == "old\nprinted\n1,2\n3,4\na\nx\n"


@needs_devices
def test_a_named_pipe_gets_text_or_a_workbook(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        content = pool.submit(pipe.read_bytes)
        writematrix(1, pipe)
        assert content.result() == b"1\n"
        content = pool.submit(pipe.read_bytes)
        xlswrite(pipe, [["a"], [1]])
        (tmp_path / "a.xlsx").write_bytes(content.result())
    assert read_excel(tmp_path / "a.xlsx").to_dict("list") == {"a": [1]}
    assert pipe.is_fifo()
