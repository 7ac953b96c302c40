"""The scripts in docs/examples, run as a user runs them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io

from matcompat import display, mapminmax
from tests.support import ROOT, WINE, assert_same, saved


@pytest.fixture
def example(tmp_path):
    def run(name, *arguments):
        script = ROOT / "docs" / "examples" / name
        command = [sys.executable, script, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "MatcompatWarning" not in done.stderr
        assert "RuntimeWarning" not in done.stderr
        return done.stdout

    return run


def is_png(path):
    return path.read_bytes().startswith(b"\x89PNG")


def test_wine_says_what_it_wrote(example, tmp_path):
    printed = example("wine.py", WINE, "--out", "new/folder", "--plot")
    for name in ("mapminmax", "zscore"):
        assert f"wine_{name}.mat" in printed
        assert scipy.io.whosmat(tmp_path / "new" / "folder" / f"wine_{name}.mat") == [
            (f"{name}_data", (178, 13), "double"),
            ("label", (178, 1), "double"),
        ]
    assert is_png(tmp_path / "new" / "folder" / "wine_scaling.png")


def test_octave_finds_its_own_values_in_the_wine_files(example, octave):
    example("wine.py")
    printed = octave(f"""
        wine = load('{WINE}'); x = wine(:, 2:end);
        m = load('wine_mapminmax.mat'); z = load('wine_zscore.mat');
        printf('%s ', class(m.mapminmax_data), class(z.zscore_data), class(z.label));
        printf('%d ', isequal(m.mapminmax_data, (x - min(x)) .* (2 ./ (max(x) - min(x))) - 1));
        printf('%d ', norm(z.zscore_data - zscore(x)) < 1e-12);
        printf('%d ', isequal(m.label, z.label, wine(:, 1)));
    """)
    assert printed.split() == ["double"] * 3 + ["1"] * 3


def test_the_wine_fixture_holds_the_published_values(corpus):
    published = np.loadtxt(corpus / "text" / "wine.data", delimiter=",")
    assert_same(np.loadtxt(WINE, delimiter=","), published)


def test_the_wine_sheet_holds_the_same_values():
    sheet = pd.read_excel(WINE.with_suffix(".xlsx"), index_col="Sample", engine="openpyxl")
    assert_same(sheet.to_numpy(float), np.loadtxt(WINE, delimiter=","))


def test_the_four_row_example_prints_as_in_matlab(capsys):
    x = np.array([[1, 2, 4], [1, 1, 1], [3, 2, 2], [0, 0, 0]])
    display(mapminmax(x.T)[0].T)
    assert capsys.readouterr().out.strip("\n").splitlines() == [
        "ans =",
        "",
        "   -0.3333    1.0000    1.0000",
        "   -0.3333         0   -0.5000",
        "    1.0000    1.0000         0",
        "   -1.0000   -1.0000   -1.0000",
    ]


def test_house_prices_gives_the_textbooks_theta(example, corpus):
    printed = example("house_prices.py", corpus / "text" / "ex1data2.txt")
    assert "theta = 340412.65957447 468817.94834267 10324.47619100\n" in printed


def test_house_prices_finds_a_known_plane(example, tmp_path):
    size, rooms = np.meshgrid([1000, 3000], [1, 5])
    table = np.column_stack([size.ravel(), rooms.ravel(), (100 * size + 500 * rooms).ravel()])
    np.savetxt(tmp_path / "houses.csv", table, delimiter=",")
    theta = example("house_prices.py", "houses.csv").split()[2:5]
    np.testing.assert_allclose(np.float64(theta), [201_500, 100 * 2000, 500 * 4], rtol=1e-9)
    assert is_png(tmp_path / "house_prices_cost.png")
    assert is_png(tmp_path / "house_prices_fit.png")


def test_compare_scalings(example, tmp_path):
    example("compare_scalings.py")
    assert is_png(tmp_path / "scalings.png")


def test_train_network_predicts_the_rows_that_it_held_out(example, tmp_path):
    printed = example("train_network.py")
    order = np.random.RandomState(5489).random_sample(178).argsort()
    train, test = np.split(np.loadtxt(WINE, delimiter=",")[order], [140])
    sheet = pd.read_excel(tmp_path / "predictions.xlsx", engine="openpyxl")
    assert_same(sheet["True"], test[:, 7])
    rmse = np.sqrt(np.mean((sheet["True"] - sheet["Predicted"]) ** 2))
    assert f"RMSE = {rmse:.5g}\n" in printed
    assert rmse < 0.6 * test[:, 7].std()

    # The saved weights, run by hand, give the same predictions.
    net = scipy.io.loadmat(tmp_path / "model.mat", simplify_cells=True)["net"]
    low, width = train.min(0), np.ptp(train, axis=0)
    x = np.delete(2 * (test - low) / width - 1, [0, 7], axis=1)
    y = np.tanh(x @ net["IW"][0].T + net["b"][0]) @ net["LW"][1, 0]
    y += net["b"][1]
    np.testing.assert_allclose(sheet["Predicted"], (y + 1) / 2 * width[7] + low[7], rtol=1e-10)
    assert is_png(tmp_path / "errors.png")
    assert is_png(tmp_path / "predicted.png")


def test_ranking_agrees_with_the_eigenvectors_of_the_correlations(example, tmp_path):
    assert "6 components explain 85.1%\n" in example("ranking.py")
    x = np.loadtxt(WINE, delimiter=",")[:, 1:]
    variances, axes = (each[..., :-7:-1] for each in np.linalg.eigh(np.corrcoef(x.T)))
    axes *= np.sign(axes[abs(axes).argmax(0), range(6)])
    scores = (x - x.mean(0)) / x.std(0, ddof=1) @ axes @ variances / variances.sum()
    ranking = pd.read_csv(tmp_path / "ranking.csv")
    assert list(ranking["Sample"]) == [f"W{row + 1:03}" for row in np.argsort(-scores)]
    np.testing.assert_allclose(ranking["Score"], np.sort(scores)[::-1], atol=1e-12)


def test_clustering_finds_the_cultivars(example):
    assert int(example("clustering.py").split()[2]) > 160


def test_predict_gives_what_matlab_predicted(example, corpus, tmp_path):
    file = "2022_feedforwardnet_mapminmax_sim.mat"
    pd.DataFrame(saved(file, "input_test'")).add_prefix("x").to_excel(
        tmp_path / "x.xlsx", index=False
    )
    example("predict.py", corpus / "workspaces" / file, "x.xlsx", "y.mat")
    y = scipy.io.loadmat(tmp_path / "y.mat")["y"]
    np.testing.assert_allclose(y, saved(file, "test_simu'"), rtol=1e-11, strict=True)
