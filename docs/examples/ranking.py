"""Rank wines by one score: their principal components, weighted by the variance of each.

It needs pip install ".[excel,pandas]", and writes ranking.csv into the current folder.
"""

from pathlib import Path

import numpy as np

from matcompat import disp, num2str, pca, readtable, writetable, zscore

# T = readtable('wine.xlsx');
t = readtable(Path(__file__).resolve().parents[2] / "fixtures" / "wine.xlsx")
# Z = zscore(T{:, 3:end});
z = zscore(t.iloc[:, 2:].to_numpy())
# [coeff, score, ~, ~, explained] = pca(Z);
coeff, score, _, _, explained = pca(z, nargout=5)

# k = find(cumsum(explained) >= 85, 1);
k = np.flatnonzero(np.cumsum(explained) >= 85)[0] + 1
# disp([num2str(k) ' components explain ' num2str(sum(explained(1:k)), 3) '%']);
disp(num2str(k) + " components explain " + num2str(explained[:k].sum(), 3) + "%")
# T.Score = score(:, 1:k) * explained(1:k) / sum(explained(1:k));
t["Score"] = score[:, :k] @ explained[:k] / explained[:k].sum()

# R = sortrows(T(:, {'Sample', 'Class', 'Score'}), 'Score', 'descend');
r = t[["Sample", "Class", "Score"]].sort_values("Score", ascending=False, kind="stable")
# R.Rank = (1:height(R))';
r["Rank"] = np.arange(1, len(r) + 1)
# disp(R(1:5, :));
print(r[:5].to_string(index=False))
# writetable(R, 'ranking.csv');
writetable(r, "ranking.csv")
print("Wrote ranking.csv")
