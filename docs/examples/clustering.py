"""Take z-scores before k-means, so that no attribute outweighs the others."""

from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from matcompat import display, load, zscore

# wine = load('wine.data');  X = wine(:, 2:end);
wine = load(Path(__file__).resolve().parents[2] / "fixtures" / "wine.data")
x = wine[:, 1:]
# [Z, mu, sigma] = zscore(X);
z, mu, sigma = zscore(x, nargout=3)
# [idx, C] = kmeans(Z, 3, 'Start', Z([1 70 140], :));
c, idx = kmeans2(z, z[[0, 69, 139]], iter=100, minit="matrix")
# agreeing = sum(idx == wine(:, 1))
display(int(np.sum(idx + 1 == wine[:, 0])), "agreeing")
# centres = C .* sigma + mu;  centres(:, 1:4)
centres = c * sigma + mu
display(centres[:, :4])
