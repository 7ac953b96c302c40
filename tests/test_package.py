"""What a user with only NumPy and SciPy gets."""

import inspect
import subprocess
import sys

import pytest

import matcompat
from tests.support import ROOT

OPTIONAL = [
    "pandas",
    "sklearn",
    "dask",
    "matio",
    "h5py",
    "python_calamine",
    "openpyxl",
    "matplotlib",
]


def run(code, folder):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_loads_neither_scipy_nor_an_optional_package(tmp_path):
    loaded = run("from matcompat import *; import sys; print(*sys.modules)", tmp_path).split()
    assert "numpy" in loaded
    assert {"scipy", *OPTIONAL}.isdisjoint(loaded)


def test_the_core_works_without_the_optional_packages(tmp_path):
    code = f"""
import runpy, sys
sys.modules.update(dict.fromkeys({OPTIONAL}))
runpy.run_path({str(ROOT / "docs" / "examples" / "wine.py")!r})
import matcompat
print(matcompat.normalize(matcompat.load("wine_zscore").zscore_data).shape)
try:
    import matcompat.estimators
except ImportError as error:
    print(error)
"""
    printed = run(code, tmp_path)
    assert "(178, 13)" in printed
    assert "pip install scikit-learn" in printed


def test_the_reference_names_every_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [name for name in [*matcompat.__all__, "round"] if f"`{name}`" not in reference] == []
    assert set(matcompat.__all__) <= set(dir(matcompat))


def test_a_star_import_leaves_pythons_round_alone(tmp_path):
    assert run("from matcompat import *; print(round(2.5))", tmp_path) == "2\n"


@pytest.mark.parametrize("name", [name for name in matcompat.__all__ if name.islower()] + ["round"])
def test_help_is_readable(name):
    function = getattr(matcompat, name)
    assert inspect.isfunction(function)
    assert len(str(inspect.signature(function))) < 260
    for section in ("MATLAB: ", "Returns\n-------", "See Also\n--------"):
        assert section in inspect.getdoc(function)
