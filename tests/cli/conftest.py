import shutil

import pytest

from matcompat._cli.main import main
from tests.support import WINE


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """A function that runs a command line beside wine.data, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(WINE, tmp_path)

    def run(line, status=0):
        code = main(line.split())
        printed = capsys.readouterr()
        assert code == status, printed.err
        return printed

    return run
