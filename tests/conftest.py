import os
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from tests.support import CORPUS

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of files that MATLAB wrote."""
    if CORPUS is None:
        pytest.skip("MATCOMPAT_CORPUS names no folder")
    return CORPUS


@pytest.fixture
def octave(tmp_path):
    """A function that runs Octave code in tmp_path and returns what it printed."""
    program = shutil.which("octave-cli")
    if program is None:
        pytest.skip("Octave is not installed")

    def run(code):
        (tmp_path / "octave_check.m").write_text(f"1;\n{code}\n", encoding="utf-8")
        done = subprocess.run(
            [program, "--norc", "--no-history", "--quiet", "octave_check.m"],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("MATCOMPAT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"MATCOMPAT_NO_SKIPS is set, but this test skipped: {report.longrepr}"
    return report
