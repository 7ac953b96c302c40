"""Fit house prices by gradient descent, and show why the features are scaled first."""

import argparse
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from matcompat import normalize, readmatrix

ALPHA = 0.01
STEPS = 10_000


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def descend(x, y, alpha):
    """Run batch gradient descent from zero. Return theta, and the cost before each step."""
    theta, costs = np.zeros(x.shape[1]), np.empty(STEPS)
    for step in range(STEPS):
        error = x @ theta - y
        costs[step] = error @ error / (2 * len(y))
        theta -= alpha / len(y) * (x.T @ error)
    return theta, costs


def largest_stable_alpha(x):
    """Descent diverges once alpha times the cost's largest curvature passes 2."""
    curvature = np.linalg.eigvalsh(x.T @ x / len(x)).max()
    return 10.0 ** np.floor(np.log10(2 / curvature))


def plot_costs(features, scaled, price, file):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for name, values, alpha in [
        ("range-scaled", scaled, ALPHA),
        ("z-scored", normalize(features), ALPHA),
        ("unscaled", features, largest_stable_alpha(with_ones(features))),
    ]:
        costs = descend(with_ones(values), price, alpha)[1]
        axes.plot(costs, label=f"{name}, alpha = {alpha:g}: ends at {costs[-1]:.4g}")
    # The cost of the first steps would hide where each curve ends.
    ends = [line.get_ydata()[-1] for line in axes.lines]
    axes.set(ylim=(0.95 * min(ends), 1.4 * max(ends)), xlabel="Iteration", ylabel="Cost")
    axes.set_title("Without scaling, descent stalls above the minimum")
    axes.legend()
    figure.savefig(file)


def plot_fit(features, price, fitted, file):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 5.5))
    axes = figure.add_subplot(projection="3d")
    for house, actual, predicted in zip(features, price / 1000, fitted / 1000, strict=True):
        axes.plot(*np.transpose([house, house]), [actual, predicted], color="0.7", linewidth=0.8)
    axes.scatter(*features.T, price / 1000, label="data", depthshade=False)
    axes.scatter(*features.T, fitted / 1000, label="fitted", marker="^", depthshade=False)
    axes.set(xlabel="Size", ylabel="Bedrooms", zlabel="Price (thousands)")
    axes.locator_params(axis="x", nbins=4)
    axes.set_yticks(np.unique(features[:, 1].round()))
    axes.legend()
    figure.savefig(file)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="three columns: size, bedrooms and price")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="for the pictures")
    args = parser.parse_args()

    table = readmatrix(args.file)
    if table.shape[1] != 3 or not np.isfinite(table).all() or not np.ptp(table, axis=0).all():
        parser.error(f"{args.file} needs three full columns that vary: size, bedrooms and price")
    features, price = table[:, :2], table[:, 2]

    # X = normalize(X, 'center', 'mean', 'scale', max(X) - min(X));
    scaled = normalize(features, "center", "mean", "scale", np.ptp(features, axis=0))
    theta, _ = descend(with_ones(scaled), price, ALPHA)
    print("theta =", *(f"{value:.8f}" for value in theta))

    if find_spec("matplotlib") is None:
        print("For the pictures, install the 'plot' extra: pip install matplotlib")
        return
    args.out.mkdir(parents=True, exist_ok=True)
    cost_file, fit_file = args.out / "house_prices_cost.png", args.out / "house_prices_fit.png"
    plot_costs(features, scaled, price, cost_file)
    plot_fit(features, price, with_ones(scaled) @ theta, fit_file)
    print(f"Wrote {cost_file} and {fit_file}")


if __name__ == "__main__":
    main()
