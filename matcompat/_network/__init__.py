"""sim: reading a saved network, its functions, and the forward pass."""
