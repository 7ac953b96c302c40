"""Training: one loop, what it minimises, and a file for each rule."""
