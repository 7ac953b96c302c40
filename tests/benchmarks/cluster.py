"""Scale an array four times the memory of two worker processes, on loopback."""

import logging
import time

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

from matcompat import mapminmax, zscore
from tests.benchmarks.arrays import numpy_minmax, numpy_zscore

WORKERS = 2
WORKER_BYTES = 500_000_000
COLUMNS = 20


def peak_bytes(dask_worker):
    """Dask samples each worker's memory twice a second."""
    return max(dask_worker.monitor.quantities["memory"])


def run(folder):
    rows = 4 * WORKERS * WORKER_BYTES // (8 * COLUMNS)
    x = da.random.default_rng(0).random((rows, COLUMNS), chunks=(125_000, COLUMNS))
    print("\n## cluster\n")
    print(f"{x.nbytes / 1e9:.0f} GB on {WORKERS} workers of {WORKER_BYTES / 1e6:.0f} MB\n")
    print("| Work | Time | Peak of a worker |\n| --- | --- | --- |")
    # The greatest of so many uniform values is all but 1, so its scaled value is known.
    for name, scale, greatest in [
        ("zscore", zscore, np.sqrt(3)),
        ("zscore as a Dask one-liner", numpy_zscore, np.sqrt(3)),
        ("mapminmax", lambda x: mapminmax(x.T)[0].T, 1),
        ("mapminmax as a Dask one-liner", numpy_minmax, 1),
    ]:
        with _cluster(folder) as cluster, Client(cluster) as client:
            start = time.perf_counter()
            result = scale(x).max().compute()
            seconds = time.perf_counter() - start
            assert abs(result - greatest) < 1e-2
            peak = max(client.run(peak_bytes).values())
        print(f"| {name} | {seconds:.1f} s | {peak / 1e6:.0f} MB |", flush=True)


def _cluster(folder):
    return LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        memory_limit=WORKER_BYTES,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=folder,
        silence_logs=logging.ERROR,
    )
