"""What disp and display print, as text."""

import contextlib
import io

from matcompat import disp, display


def _captured(function):
    def run(*arguments, **options):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            assert function(*arguments, **options) is None
        return output.getvalue()

    return run


disp_text = _captured(disp)
display_text = _captured(display)


def disp_lines(x, **options):
    return disp_text(x, **options).splitlines()


def display_lines(x, **options):
    """The lines of a compact display of `x`, named x."""
    return display_text(x, "x", compact=True, **options).splitlines()
