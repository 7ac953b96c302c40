"""load, save, readmatrix and writematrix, and the file formats under them."""
