"""Draw the wine data under four scalings: the figure of docs/choosing-a-scaling.md."""

import argparse
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from matcompat import load, normalize

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="the output folder")
args = parser.parse_args()
if find_spec("matplotlib") is None:
    parser.error("the figure needs the 'plot' extra: pip install matplotlib")
from matplotlib.figure import Figure  # noqa: E402

x = load(Path(__file__).resolve().parents[2] / "fixtures" / "wine.data")[:, 1:]
panels = {
    "Min-max": normalize(x, "range"),
    "Z-score": normalize(x),
    "Mean normalisation": normalize(x, "center", "mean", "scale", np.ptp(x, axis=0)),
    "Unit vector (each column)": normalize(x, "norm"),
}

figure = Figure(figsize=(9, 7.5), layout="constrained")
places = figure.subplot_mosaic([["Unscaled"] * 2, [*panels][:2], [*panels][2:]])
for title, values in {"Unscaled": x, **panels}.items():
    places[title].boxplot(values, flierprops={"markersize": 3})
    places[title].set_title(title)
figure.supxlabel("Attribute")
args.out.mkdir(parents=True, exist_ok=True)
figure.savefig(args.out / "scalings.png", dpi=90)
print(f"Wrote {args.out / 'scalings.png'}")
