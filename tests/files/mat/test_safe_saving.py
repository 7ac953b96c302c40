"""Whatever stops a save, the old file stays whole."""

import os
import stat
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse

from matcompat import load, save
from matcompat._files.mat.formats import compression

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


@pytest.fixture
def old_file(file):
    """A file that the test must leave as it is, with nothing beside it."""
    save(file, old=1)
    before = file.read_bytes()
    yield file
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


def nested(depth, wrap):
    value = "leaf"
    for _ in range(depth):
        value = wrap(value)
    return value


def holding_itself(container, key):
    container[key] = container
    return container


def wide_cycle():
    items = []
    items += [[items] * 50] * 50
    return items


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        (object(), TypeError, "cannot save 'x'. MATLAB has no class for type object"),
        ({"a": [1, {"b": {2}}]}, TypeError, r"'x\.a\[0, 1\]\.b'.*type set"),
        (len, TypeError, "no class for type builtin"),
        (b"text", TypeError, r"\.decode\(\)"),
        (np.zeros(2, "V4"), TypeError, "no class for dtype"),
        (2**53 + 1, ValueError, "Pass np.int64"),
        ([0.5, 2**53 + 1], ValueError, "Pass np.int64"),
        (2**64 - 1, ValueError, "Pass np.uint64"),
        (10**400, ValueError, "beyond the range"),
        ([0.5, np.int64(2**53 + 1)], ValueError, "cannot hold its int64"),
        (scipy.sparse.csr_array([[2**53 + 1]]), ValueError, "cannot hold its int64"),
        (np.ma.array(["a"], mask=[1]), ValueError, "masked"),
        ({"_a": 1}, ValueError, "'_a' cannot name a field"),
        ({1: 1}, TypeError, "1 cannot name a field"),
        (holding_itself({}, "me"), ValueError, "holds itself"),
        (holding_itself([0], 0), ValueError, "holds itself"),
        (wide_cycle(), ValueError, "holds itself"),
        (nested(201, lambda inner: {"a": inner}), ValueError, "stops at 200"),
        (nested(5000, lambda inner: [inner, 1]), ValueError, "stops at 200"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_values(old_file, value, error, message):
    with pytest.raises(error, match=message):
        save(old_file, first=1, x=value)


@pytest.mark.parametrize("name", ["_a", "1a", "a b", "a-b", "é", "for", "", "a\n", "n" * 2049])
def test_bad_names(old_file, name):
    with pytest.raises(ValueError, match=f"save: '{name[:20]}"):
        save(old_file, {"b": 1.0, name: 1.0})


@pytest.mark.parametrize(
    "variables",
    [
        {"x": {}},
        {"x": np.int8(1)},
        {"x": True},
        {"x": np.ones((2, 2, 2))},
        {"x": "温"},
        {"x": np.broadcast_to(0.0, (10**4, 10**4 + 1))},
        {"n" * 20: 1},
    ],
)
def test_what_v4_cannot_hold(old_file, variables):
    with pytest.raises(ValueError, match="Leave out '-v4'"):
        save(old_file, "-v4", variables)


@pytest.mark.parametrize("option", ["-v6", "-v7"])
@pytest.mark.parametrize(
    "value",
    [
        np.broadcast_to(np.uint8(0), 2**32 + 1024),
        np.broadcast_to(np.uint8(0), 2**31 + 1024),
        np.broadcast_to(0.0, (2**14, 2**14)),
        dict.fromkeys("ab", np.broadcast_to(0.0, (2**14, 2**13))),
        [np.broadcast_to(0.0, (2**14, 2**13)), "text"] * 2,
    ],
    ids=["4 GiB", "over 2 GiB", "2 GiB", "in fields", "in cells"],
)
def test_two_gibibytes_need_v73(old_file, option, value):
    with pytest.raises(ValueError, match=r"'x' takes 2 GiB or more.*Add '-v7\.3'"):
        save(old_file, option, x=value)


@pytest.mark.parametrize("wrap", [lambda inner: {"a": inner}, lambda inner: [inner, 1]])
def test_the_deepest_nesting_allowed(round_trip, version, wrap):
    value = round_trip(nested(200, wrap), version)
    for _ in range(200):
        value = value[0, 0] if isinstance(value, np.ndarray) else value.a
    assert value == "leaf"


def test_an_interrupt_part_way(old_file, monkeypatch):
    def interrupted(pieces):
        yield b"start"
        raise KeyboardInterrupt

    monkeypatch.setattr(compression, "deflated", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save(old_file, x=1)


INTERRUPTED_SAVES = """
import signal, sys, time, numpy as np
from matcompat import load, save

file, version = sys.argv[1:]
new = np.random.default_rng(0).random((1000, 1000))
for _ in range(2):
    start = time.perf_counter()
    save(file, version, x=new)
duration = time.perf_counter() - start
signal.signal(signal.SIGALRM, signal.default_int_handler)
for part in np.linspace(0.05, 0.95, 12):
    save(file, x=1)
    try:
        signal.setitimer(signal.ITIMER_REAL, part * duration)
        save(file, version, x=new)
        time.sleep(duration + 1)
    except KeyboardInterrupt:
        print("interrupted")
    found = load(file).x
    assert np.array_equal(found, new if found.ndim else 1)
"""


@posix_only
def test_a_signal_at_any_moment_leaves_the_old_file_or_the_new(file, version):
    command = [sys.executable, "-c", INTERRUPTED_SAVES, file, version]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    # Python itself drops a signal that arrives while it finalises an object.
    assert done.stdout.count("interrupted") >= 10


def save_with_a_size_limit(file, options, action):
    """Save in a process that the system stops once a file reaches 100 kB."""
    code = f"""
import resource, signal, sys, numpy, matcompat
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.{action})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
matcompat.save({str(file)!r}, *{options!r}, x=numpy.random.default_rng(0).random(100_000))
"""
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@posix_only
@pytest.mark.parametrize("option", ["-v7", "-v7.3", "-append", "-ascii"])
def test_a_write_error_part_way(old_file, option):
    done = save_with_a_size_limit(old_file, [option], "SIG_IGN")
    assert done.returncode == 1
    assert done.stderr.endswith(f"File too large: {str(old_file)!r}\n")


@posix_only
def test_a_killed_process(file):
    save(file, old=1)
    assert save_with_a_size_limit(file, [], "SIG_DFL").returncode < 0
    assert list(load(file)) == ["old"]


@posix_only
def test_permissions_and_links_are_kept(file, tmp_path):
    save(file, x=1)
    (tmp_path / "plain").touch()
    assert file.stat().st_mode == (tmp_path / "plain").stat().st_mode
    file.chmod(0o640)
    link = tmp_path / "link.mat"
    link.symlink_to(file.name)
    save(link, x=2)
    assert link.is_symlink()
    assert load(file).x == 2
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


def test_a_read_only_file_is_refused(old_file):
    old_file.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        save(old_file, x=1)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(IsADirectoryError, match="folder"):
        save(tmp_path, x=1)
