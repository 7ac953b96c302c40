"""zscore, normalize, rescale, mean and std."""
