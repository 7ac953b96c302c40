"""Draw the speed-ups of the large fits."""

from matplotlib.figure import Figure


def draw(results, file):
    labels = list(dict.fromkeys(result.data for result in results))
    figure = Figure(figsize=(8, 0.24 * len(labels) + 1.2), layout="constrained")
    axes = figure.subplots()
    for work, marker in [("mapminmax", "o"), ("zscore", "s")]:
        rows = [result for result in results if result.work == work]
        places = [labels.index(result.data) for result in rows]
        axes.plot([result.speed_up for result in rows], places, marker, label=work)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(yticks=range(len(labels)), yticklabels=labels, xlim=(0, None), ylim=(len(labels), -1))
    axes.set_xlabel("Times as fast as the best of SciPy, scikit-learn and NumPy")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(file, dpi=100)
