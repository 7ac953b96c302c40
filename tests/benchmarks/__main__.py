"""Time matcompat beside its peers: python -m tests.benchmarks [GROUP ...] [--chart FILE]"""

import argparse
import platform
import statistics
import tempfile
import warnings
from importlib.metadata import version
from pathlib import Path

from matcompat._engine.threads import thread_count
from tests.benchmarks import (
    arrays,
    chart,
    cluster,
    display,
    growth,
    interfaces,
    mat_files,
    networks,
    numbers,
    text_files,
    training,
    writers,
)
from tests.benchmarks.timing import measure

GROUPS = {
    "fit": lambda folder: arrays.large_fits(),
    "huge": lambda folder: arrays.huge_fits(),
    "other": lambda folder: arrays.other_functions(),
    "rows": lambda folder: arrays.row_functions(),
    "small": lambda folder: arrays.small(),
    "medium": lambda folder: arrays.medium(),
    "lists": lambda folder: interfaces.lists(),
    "pandas": lambda folder: interfaces.frames(),
    "estimators": lambda folder: interfaces.estimators(),
    "dask": lambda folder: interfaces.lazy_arrays(),
    "command": interfaces.processes,
    "sim": lambda folder: networks.cases(),
    "mat": mat_files.cases,
    "text": text_files.cases,
    "growth": growth.cases,
    "display": lambda folder: display.cases(),
    "writers": writers.cases,
    "numbers": numbers.cases,
    "training": training.cases,
}
HEADER = ["Work", "Data", "Time", "Fastest peer", "Speed-up", "Of floor", "MB beyond result"]


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def print_row(cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def run_group(name, folder, only):
    print(f"\n## {name}\n")
    print_row(HEADER)
    print_row(["---"] * len(HEADER))
    results = []
    for case in GROUPS[name](folder):
        if only not in f"{case.work} {case.data}":
            continue
        result = measure(case)
        results.append(result)
        print_row(
            [
                case.work,
                case.data,
                duration(result.seconds),
                result.peer,
                f"{result.speed_up:.2f}x",
                f"{result.of_floor:.2f}x" if result.of_floor else "",
                "" if result.extra_bytes is None else f"{result.extra_bytes / 1e6:.1f}",
            ]
        )
    print()
    for work in dict.fromkeys(result.work for result in results):
        ratios = [result.speed_up for result in results if result.work == work]
        if len(ratios) > 1:
            print(
                f"- {work}: geometric mean {statistics.geometric_mean(ratios):.2f}x, "
                f"from {min(ratios):.2f}x to {max(ratios):.2f}x"
            )
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*GROUPS, "cluster"]
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of: {', '.join(names)}")
    parser.add_argument("--only", default="", help="keep the cases whose name holds this text")
    parser.add_argument("--chart", type=Path, help="draw the group 'fit' into this PNG file")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(names):
        parser.error(f"unknown group: {', '.join(unknown)}")

    packages = ("numpy", "scipy", "scikit-learn", "pandas", "dask")
    print(f"Python {platform.python_version()}, {platform.machine()}, {thread_count()} threads")
    print(", ".join(f"{package} {version(package)}" for package in packages))
    warnings.simplefilter("ignore")  # The peers warn about constant and missing data.
    for name in args.groups or names:
        with tempfile.TemporaryDirectory() as folder:
            if name == "cluster":
                cluster.run(folder)
                continue
            results = run_group(name, Path(folder), args.only)
        if name == "fit" and args.chart:
            chart.draw(results, args.chart)


if __name__ == "__main__":
    main()
