"""Numbers in text files and spreadsheets."""
