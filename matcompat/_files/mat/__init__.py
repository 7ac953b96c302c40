"""MAT-files.

Loading: `reading` picks the version's module (`v4`, `v5`, `v73`), which yields `values`.
Saving: `prepare` checks Python values and turns them into `nodes`, which `writing` hands to the
version's module. SciPy and mat-io parse and serialise, and only `scipy_internals` and
`matio_internals` touch names that they do not export. `load` and `save` import
`reading` and `writing` on first use, and those import the two libraries on first use.
"""
