"""MATLAB's classdef objects: how a file stores them, and the Python values that they become."""
