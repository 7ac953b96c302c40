"""The bytes of each version of the MAT-file. Readers give values, and writers take nodes."""
