"""Shallow networks: their layout, constructors, forward pass and training."""
