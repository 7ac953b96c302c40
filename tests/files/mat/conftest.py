import sys

import pytest

from matcompat import load, save


@pytest.fixture
def file(tmp_path):
    return tmp_path / "f.mat"


@pytest.fixture(params=["-v6", "-v7", "-v7.3"])
def version(request):
    return request.param


@pytest.fixture
def round_trip(file):
    def run(value, *options):
        save(file, *options, x=value)
        return load(file).x

    return run


@pytest.fixture
def hide_matio(monkeypatch):
    """A function after which mat-io seems not to be installed."""
    return lambda: monkeypatch.setitem(sys.modules, "matio", None)
