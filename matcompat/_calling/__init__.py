"""MATLAB's conventions: arguments, dimensions, classes, and containers in and out."""
