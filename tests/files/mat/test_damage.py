"""Files that are not what they should be."""

import struct
import zlib

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from matcompat import FileFormatError, MatcompatWarning, load, save
from tests.files.mat.compare import assert_equal

HEADER_SIZE = 128


def variables():
    random = np.random.default_rng(0)
    return {
        "noise": random.random((30, 20)),
        "rounded": random.integers(0, 9, (40, 40)) / 4,
        "waves": random.integers(0, 9, (20, 20)) * 1j,
        "s": {"text": "température", "c": [1, "a", np.arange(400)]},
        "sparse": scipy.sparse.eye_array(5),
        "n": 3,
        "when": np.arange(400).astype("M8[s]"),
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "It is empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"),
        (b"<!DOCTYPE html>\n<html>" + b" " * 200, "HTML page"),
        (b"# Created by Octave\n# name: x\n# type: scalar\n1\n", "Octave's text format"),
        (b"Octave-1-L\0", "Octave's own format"),
        (b"MATLAB 5.0 MAT-file", "truncated"),
        (b"MATLAB 5.0 MAT-file".ljust(200), "damaged"),
        (b"1 2 3\n", "not a MAT-file.*'-ascii'"),
        (bytes(500), "not a MAT-file"),
    ],
)
def test_other_files_are_named_for_what_they_are(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(FileFormatError, match=rf"load: cannot read '.*f\.mat'.*{cause}"):
        load(file)


@pytest.mark.parametrize("version", ["-v4", "-v6", "-v7", "-v7.3"])
@pytest.mark.parametrize("part", [0.2, 0.5, 0.99])
def test_truncation(file, version, part):
    save(file, version, x=variables()["noise"])
    file.write_bytes(file.read_bytes()[: int(part * file.stat().st_size)])
    with pytest.raises(FileFormatError, match="It is truncated"):
        load(file)


def test_every_cut_is_noticed(file):
    save(file, a=1, b="text", when=np.datetime64("2020"))
    whole = file.read_bytes()
    for size in range(1, len(whole)):
        file.write_bytes(whole[:size])
        with pytest.raises(FileFormatError, match="It is truncated"):
            load(file)


def test_a_flipped_byte_gives_right_data_or_one_error(file):
    save(file, variables())
    whole, expected = file.read_bytes(), load(file)
    random = np.random.default_rng(1)
    start = HEADER_SIZE
    positions = random.integers(start, len(whole), 500).tolist()
    while start < len(whole):  # Both ends of each variable matter most.
        end = start + 8 + struct.unpack_from("=I", whole, start + 4)[0]
        positions += [*range(start, start + 40), *range(end - 16, end)] * 2
        start = end
    errors = 0
    for position in positions:
        damaged = bytearray(whole)
        damaged[position] ^= random.choice([1, 255, 1 << random.integers(8)])
        file.write_bytes(damaged)
        try:
            assert_equal(load(file), expected)
        except FileFormatError:
            errors += 1
    assert errors > 0.9 * len(positions)


@pytest.mark.parametrize("size", [1, 1000])
def test_sound_variables_of_a_damaged_file_load_by_name(file, size):
    save(file, a=1, b=np.random.default_rng(0).random(size), c=3)
    damaged = bytearray(file.read_bytes())
    second = HEADER_SIZE + 8 + struct.unpack_from("=I", damaged, HEADER_SIZE + 4)[0]
    damaged[second + 7 + struct.unpack_from("=I", damaged, second + 4)[0]] ^= 1
    file.write_bytes(damaged)
    with pytest.raises(FileFormatError, match=r"It is damaged.*by name"):
        load(file)
    assert dict(load(file, "a", "c")) == {"a": 1, "c": 3}


def test_a_truncated_file_is_not_appended_to(file):
    save(file, a=1, b=2)
    file.write_bytes(file.read_bytes()[:-3])
    with pytest.raises(FileFormatError, match=r"save: cannot append.*truncated"):
        save(file, "-append", c=3)


def test_a_stream_that_was_flushed_but_not_finished(file):
    save(file, "-v6", x=2)
    plain = file.read_bytes()
    compressor = zlib.compressobj()
    stream = compressor.compress(plain[HEADER_SIZE:]) + compressor.flush(zlib.Z_SYNC_FLUSH)
    file.write_bytes(plain[:HEADER_SIZE] + struct.pack("=II", 15, len(stream)) + stream)
    assert load(file).x == 2


@pytest.mark.parametrize("version", ["-v6", "-v7.3"])
def test_damage_to_the_tables_of_objects_is_called_damage(file, version):
    save(file, version, t=pd.DataFrame({"a": [1.0]}), n=1)
    content = bytearray(file.read_bytes())
    names = content.index(b"data\0ndims\0")
    content[names - 40 : names] = bytes(40)
    file.write_bytes(content)
    with pytest.raises(FileFormatError, match=r"It is damaged.*'t'"):
        load(file)
    assert load(file, "n").n == 1


def test_objects_of_a_later_release_block_nothing(file):
    save(file, "-v6", t=pd.DataFrame({"a": [1.0]}), n=1)
    content = bytearray(file.read_bytes())
    struct.pack_into("=I", content, content.index(b"data\0ndims\0") - 40, 5)
    file.write_bytes(content)
    with pytest.warns(MatcompatWarning, match="in 't'.*unknown way, version 5"):
        assert load(file).n == 1
