import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from matcompat import zscore
from matcompat._engine.threads import map_on_threads
from tests.support import measurements

SETUP = """
import numpy as np
from matcompat import zscore
x = np.tile([[1.0], [2.0], [3.0]], (1, 500_000))
def report(_=None):
    print(zscore(x)[:, -1].tolist(), flush=True)
"""


def run(code):
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", SETUP + code],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.stderr == ""
    return done.stdout.splitlines()


def test_a_task_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        map_on_threads(lambda number: 1 / (number - 5), 10)


def test_calls_from_several_threads():
    arrays = [measurements((1_100, 1_100), seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for x, z in zip(arrays, pool.map(zscore, arrays), strict=True):
            assert abs(z - (x - x.mean(0)) / x.std(0, ddof=1)).max() < 1e-12


@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only on Linux")
def test_calls_from_forked_workers():
    code = """
import multiprocessing, warnings
warnings.filterwarnings("ignore", ".*fork")
report()
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.map(report, range(2))
"""
    assert run(code) == ["[-1.0, 0.0, 1.0]"] * 3


def test_calls_at_interpreter_exit():
    assert run("import atexit; atexit.register(report)") == ["[-1.0, 0.0, 1.0]"]


def test_numpy_state_is_neither_obeyed_nor_changed():
    x = np.full((1_100, 1_100), np.inf)
    with np.errstate(all="raise"):
        before = np.getbufsize()
        assert np.isnan(zscore(x)).all()
        assert (np.geterr()["invalid"], np.getbufsize()) == ("raise", before)
