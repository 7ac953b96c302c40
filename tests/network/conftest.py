import pytest

from matcompat import rng


@pytest.fixture(autouse=True)
def fresh_stream():
    before = rng(0)
    yield
    rng(before)
