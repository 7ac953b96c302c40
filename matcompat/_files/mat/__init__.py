"""MAT-files.

`load_variables` has a reader in `formats` turn bytes into `values`. `save_variables` has `prepare`
check Python values and turn them into `nodes`, for a writer in `formats`. Both leave classdef
objects to `objects`. h5py and mat-io are imported only for a file that needs them.
"""
