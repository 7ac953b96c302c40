"""Recognise files that people get in place of the data that they wanted."""

import re

_HTML_OPENINGS = (b"<!doctype html", b"<html", b"<head", b"<body", b"<table", b"<meta")


def foreign_format(head: bytes) -> str | None:
    """From a file's first 1024 bytes, say what it is instead of data and how to get the data.

    >>> foreign_format(b"<!DOCTYPE html>")[:19]
    'It is an HTML page,'
    >>> foreign_format(b"1,2,3") is None
    True
    """
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith(b"version https://git-lfs."):
        return "It is a Git LFS pointer, not the data. Fetch the real file with 'git lfs pull'."
    if start.startswith(b"<") and any(opening in start for opening in _HTML_OPENINGS):
        return "It is an HTML page, not the data. Download the raw file, not the page about it."
    if start.startswith(b"#") and re.search(rb"(?m)^# name: .*\n# type: ", start):
        return "It is in Octave's text format. In Octave, load it and save it with 'save -v7'."
    return None
