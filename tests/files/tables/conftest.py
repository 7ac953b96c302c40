import pytest


@pytest.fixture
def file_of(tmp_path):
    """A function that writes text or bytes to a file, with the line ends as given."""

    def write(content, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
