"""Import the packages of the 'mat' extra, or say how to get them."""

import sys
import warnings

from matcompat._errors import require

MISSING = "it needs matcompat's 'mat' extra. Run 'pip install mat-io', then load the file again"


def require_h5py(purpose: str) -> None:
    require("h5py", package="h5py", extra="mat", purpose=purpose)


def require_matio(purpose: str) -> None:
    """Import mat-io, which on import sets a pandas option that pandas then warns about."""
    if sys.modules.get("matio"):
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*future.infer_string")
        pandas = require("pandas", package="mat-io", extra="mat", purpose=purpose)
        with pandas.option_context("future.infer_string", True):
            require("matio", package="mat-io", extra="mat", purpose=purpose)
