"""Scale the wine data with mapminmax and zscore, and save the results for MATLAB."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from matcompat import load, mapminmax, save, zscore

parser = argparse.ArgumentParser(description=__doc__)
default_file = Path(__file__).resolve().parent.parent.parent / "fixtures" / "wine.data"
parser.add_argument("file", nargs="?", type=Path, default=default_file, metavar="wine.data")
parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="the output folder")
parser.add_argument("--plot", action="store_true", help="also draw the data before and after")
args = parser.parse_args()
if args.plot and find_spec("matplotlib") is None:
    parser.error("--plot needs the 'plot' extra: pip install matplotlib")
args.out.mkdir(parents=True, exist_ok=True)

# wine_data = load('wine.data');
wine_data = load(args.file)
# data = wine_data(:,2:end);  label = wine_data(:,1);
data, label = wine_data[:, 1:], wine_data[:, :1]
# [y1, PS] = mapminmax(data', -1, 1);  mapminmax_data = y1';
y1, ps = mapminmax(data.T, -1, 1)
mapminmax_data = y1.T
# save('wine_mapminmax.mat', 'mapminmax_data', 'label');
save(args.out / "wine_mapminmax.mat", mapminmax_data=mapminmax_data, label=label)
# zscore_data = zscore(data);
zscore_data = zscore(data)
# save('wine_zscore.mat', 'zscore_data', 'label');
save(args.out / "wine_zscore.mat", zscore_data=zscore_data, label=label)

rows, columns = data.shape
for name in ("mapminmax", "zscore"):
    print(
        f"Wrote {args.out / f'wine_{name}.mat'}: {name}_data ({rows}x{columns}), label ({rows}x1)"
    )

if args.plot:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4), layout="constrained")
    panels = {"Before": data, "After mapminmax": mapminmax_data, "After zscore": zscore_data}
    for axes, (title, values) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        axes.boxplot(values, flierprops={"markersize": 3})
        axes.set(title=title, xlabel="Attribute", ylabel="Value")
    figure.savefig(args.out / "wine_scaling.png")
    print(f"Wrote {args.out / 'wine_scaling.png'}")
