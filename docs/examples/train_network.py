"""Predict a wine's flavanoids from its other attributes, with a network that is trained here.

It needs pip install ".[excel,plot]", and writes its four files into the current folder.
"""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from matcompat import (
    disp,
    mapminmax,
    mean,
    newff,
    num2str,
    randperm,
    rng,
    save,
    sim,
    train,
    xlsread,
    xlswrite,
)

if find_spec("matplotlib") is None:
    raise SystemExit("The plots need matcompat's 'plot' extra: pip install \".[excel,plot]\"")
import matplotlib.pyplot as plt

# data = xlsread('wine.xlsx');
data = xlsread(Path(__file__).resolve().parents[2] / "fixtures" / "wine.xlsx")
# inputs = data(:, [2:7, 9:14]);  target = data(:, 8);
inputs, target = data[:, np.r_[1:7, 8:14]], data[:, [7]]

# rng(0);  order = randperm(size(data, 1));
rng(0)
order = randperm(data.shape[0])
# p_train = inputs(order(1:140), :)';  t_train = target(order(1:140))';
p_train, t_train = inputs[order[:140] - 1].T, target[order[:140] - 1].T
# p_test = inputs(order(141:end), :)';  t_test = target(order(141:end))';
p_test, t_test = inputs[order[140:] - 1].T, target[order[140:] - 1].T

# [pn_train, inputps] = mapminmax(p_train, 0, 1);
pn_train, inputps = mapminmax(p_train, 0, 1)
# pn_test = mapminmax('apply', p_test, inputps);
pn_test = mapminmax("apply", p_test, inputps)
# [tn_train, outputps] = mapminmax(t_train, 0, 1);
tn_train, outputps = mapminmax(t_train, 0, 1)

# net = newff(pn_train, tn_train, 3);
net = newff(pn_train, tn_train, 3)
# net.trainParam.epochs = 1000;  net.trainParam.goal = 1e-6;
net.trainParam.epochs = 1000
net.trainParam.goal = 1e-6
# [net, tr] = train(net, pn_train, tn_train);
net, tr = train(net, pn_train, tn_train, nargout=2)

# predicted = mapminmax('reverse', sim(net, pn_test), outputps);
predicted = mapminmax("reverse", sim(net, pn_test), outputps)
# rmse = sqrt(mean((predicted - t_test).^2));
rmse = np.sqrt(mean((predicted - t_test) ** 2))
# disp(['RMSE = ' num2str(rmse)]);
disp("RMSE = " + num2str(rmse))

# xlswrite('predictions.xlsx', {'True', 'Predicted'}, 1, 'A1');
xlswrite("predictions.xlsx", [["True", "Predicted"]], 1, "A1")
# xlswrite('predictions.xlsx', [t_test; predicted]', 1, 'A2');
xlswrite("predictions.xlsx", np.vstack([t_test, predicted]).T, 1, "A2")
# save('model.mat', 'net', 'inputps', 'outputps');
save("model.mat", net=net, inputps=inputps, outputps=outputps)

# figure;  semilogy(tr.epoch, tr.perf, tr.epoch, tr.vperf, tr.epoch, tr.tperf);
plt.figure()
plt.semilogy(tr.epoch, tr.perf, tr.epoch, tr.vperf, tr.epoch, tr.tperf)
# xline(tr.best_epoch, ':');  legend('Training', 'Validation', 'Test', 'Best epoch');
plt.axvline(tr.best_epoch, color="gray", linestyle=":")
plt.legend(["Training", "Validation", "Test", "Best epoch"])
# xlabel('Epoch');  ylabel('Mean squared error, scaled');  saveas(gcf, 'errors.png');
plt.gca().set(xlabel="Epoch", ylabel="Mean squared error, scaled")
plt.savefig("errors.png")

# figure;  plot(t_test, predicted, 'o', [0 5], [0 5], 'k--');
plt.figure()
plt.plot(t_test.ravel(), predicted.ravel(), "o", [0, 5], [0, 5], "k--")
# xlabel('True flavanoids');  ylabel('Predicted flavanoids');  saveas(gcf, 'predicted.png');
plt.gca().set(xlabel="True flavanoids", ylabel="Predicted flavanoids")
plt.savefig("predicted.png")
print("Wrote predictions.xlsx, model.mat, errors.png and predicted.png")
