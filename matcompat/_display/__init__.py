"""MATLAB's command-window layout, for arrays and any mapping."""
