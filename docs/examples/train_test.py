"""Scale a training set, apply its settings to a test set, and reverse the predictions."""

from pathlib import Path

import numpy as np

from matcompat import display, load, mapminmax, mean

# wine = load('wine.data');
wine = load(Path(__file__).resolve().parents[2] / "fixtures" / "wine.data")
# test = mod(1:178, 4) == 0;
test = np.arange(1, 179) % 4 == 0
# x_train = wine(~test, 3:end)';  t_train = wine(~test, 2)';
x_train, t_train = wine[~test, 2:].T, wine[~test, 1]
# x_test = wine(test, 3:end)';  t_test = wine(test, 2)';
x_test, t_test = wine[test, 2:].T, wine[test, 1]

# [xn, inputps] = mapminmax(x_train);
xn, inputps = mapminmax(x_train)
# [tn, outputps] = mapminmax(t_train);
tn, outputps = mapminmax(t_train)
# w = [xn; ones(1, size(xn, 2))]' \ tn';
w = np.linalg.lstsq(np.vstack([xn, np.ones(xn.shape[1])]).T, tn)[0]

# xn_test = mapminmax('apply', x_test, inputps);
xn_test = mapminmax("apply", x_test, inputps)
# alcohol = mapminmax('reverse', w(1:end-1)' * xn_test + w(end), outputps);
alcohol = mapminmax("reverse", w[:-1] @ xn_test + w[-1], outputps)
# rmse = sqrt(mean((alcohol - t_test).^2))
display(np.sqrt(mean((alcohol - t_test) ** 2)), "rmse")
