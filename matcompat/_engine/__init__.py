"""Extrema, ordered sums and elementwise maps: at once, in blocks on threads, or on Dask."""
