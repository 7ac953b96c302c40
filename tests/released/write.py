"""Write the files that a release must leave readable, into the current folder.

Run it in an empty folder, with the release's `matcompat` and this `tests` on the path.
"""

import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd

import matcompat
from matcompat import estimators, load, save
from matcompat._files.mat.values import Undecoded
from tests.released.samples import FITS, OBJECTS, PLAIN, V4, X, pandas_values, scaled_network

COMMANDS = [
    *(
        f"mapminmax in.csv --label-column 2 --version {v} -o mapminmax_v{v}.mat"
        for v in (6, 7, 7.3)
    ),
    "mapminmax in.csv --label-column 2 -o mapminmax.csv",
    "zscore in.csv --label-column 2 -o zscore_v7.mat",
    "zscore in.csv --label-column 2 --version 4 -o zscore_v4.mat",
    "zscore in.csv --label-column 2 -o zscore.tsv",
    "apply in.csv --label-column 2 --settings zscore_v7.mat -o applied.mat",
    "reverse mapminmax_v7.mat --settings mapminmax_v7.mat -o reversed.mat",
]


def write_pickle(name, value):
    Path(f"{name}.pickle").write_bytes(pickle.dumps(value, protocol=4))


def main():
    settings = {name: getattr(matcompat, name)(*fit)[1] for name, fit in FITS.items()}
    everything = {**PLAIN, **OBJECTS, **pandas_values()}
    save("v4.mat", "-v4", V4)
    for version in ("v6", "v7", "v7.3"):
        save(f"{version}.mat", f"-{version}", everything)
    for version in ("v7", "v7.3"):
        name = f"{version}_appended.mat"
        save(name, f"-{version}", "-nocompression", x=1, point=OBJECTS.point, replaced="old")
        save(name, "-append", replaced="new", strings=OBJECTS.strings)
    save("model.mat", settings, net=scaled_network())
    tokyo = pd.Timestamp("2020-01-02T09:00", tz="Asia/Tokyo")
    save("zoned.mat", moment=tokyo, table=pd.DataFrame({"t": [tokyo]}))
    save("ascii.txt", "-ascii", x=V4.matrix)
    save("ascii_double.txt", "-ascii", "-double", "-tabs", x=V4.matrix)

    Path("in.csv").write_text("1,7,10,5\n2,8,30,5\n3,9,50,5\n")
    for command in COMMANDS:
        subprocess.run([sys.executable, "-m", "matcompat", *command.split()], check=True)
    Path("in.csv").unlink()

    write_pickle("settings", settings)
    write_pickle("loaded", load("v7.mat", *PLAIN, *OBJECTS))
    write_pickle("loaded_pandas", load("v7.mat", *pandas_values()))
    write_pickle("placeholder", Undecoded("java.io.File", (1, 1), "only MATLAB can read it"))
    net = load("model.mat").net
    matcompat.sim(net, 1)
    write_pickle("network", net)
    transformers = {
        "MapMinMax": estimators.MapMinMax(0, 1).fit(X.T),
        "MapStd": estimators.MapStd(1, 2).fit(X.T),
        "ZScore": estimators.ZScore().fit(pd.DataFrame(X.T, columns=["a", "b", "c"])),
        "unfitted": estimators.ZScore(flag=1),
    }
    write_pickle("transformers", transformers)


if __name__ == "__main__":
    main()
