"""Run the manual's examples, page by page, in an empty folder that holds wine.data.

A `python` block must run, and a `pycon` block must also print what it shows. Blocks on one page
share their variables. In a `console` block, each `$ matcompat` line must print what follows it.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from matcompat._process.definition import PROCESSES
from tests.support import ROOT, WINE

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ matcompat (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def run_python(code, variables):
    exec(code, variables)


def run_pycon(code, variables):
    # Blank lines in MATLAB's layout are output, not the end of an example.
    code = re.sub(r"\n(?=\n+(?!>>>|\n|$))", "\n<BLANKLINE>", code)
    test = doctest.DocTestParser().get_doctest(code, variables, "example", None, 0)
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False)
    assert outcome.attempted
    assert not outcome.failed
    variables.update(test.globs)


def run_console(code, variables):
    for arguments, expected in COMMAND.findall(code):
        printed = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "matcompat", *shlex.split(arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), printed


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(WINE, tmp_path)
    monkeypatch.chdir(tmp_path)
    variables = {"__name__": "example"}
    runners = {"python": run_python, "pycon": run_pycon, "console": run_console}
    with mock.patch.dict(PROCESSES):  # The architecture page adds a function.
        for language, code in blocks(page):
            runners[language](code, variables)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]
