"""The process functions, one to a file, beside the protocol that they share."""
