"""Predict with a network that MATLAB trained and saved beside its mapminmax settings."""

import argparse

from matcompat import load, mapminmax, readmatrix, save, sim

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="a .mat file with net, inputps and outputps")
parser.add_argument("samples", help="a spreadsheet or text file with a sample in each row")
parser.add_argument("output", help="the .mat file to write")
args = parser.parse_args()

# s = load('model.mat');
s = load(args.model, "net", "inputps", "outputps")
# x = readmatrix('samples.xlsx')';
x = readmatrix(args.samples).T
# xn = mapminmax('apply', x, s.inputps);
xn = mapminmax("apply", x, s.inputps)
# y = mapminmax('reverse', sim(s.net, xn), s.outputps)';
y = mapminmax("reverse", sim(s.net, xn), s.outputps).T
# save('predictions.mat', 'y');
save(args.output, y=y)
print(f"Wrote {args.output}: y ({y.shape[0]}x{y.shape[1]})")
