"""Several writers of one file, and targets that are not files."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from matcompat import load, save

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX devices")
LINE = "   1.0000000e+00   2.0000000e+00\n"


def python(code, **options):
    return subprocess.Popen(
        [sys.executable, "-c", f"from matcompat import save\n{code}"], **options
    )


def test_appends_from_threads_all_survive(file, version):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: save(file, "-append", version, {f"v{n}": n}), range(24)))
    assert dict(load(file)) == {f"v{n}": n for n in range(24)}
    assert list(file.parent.iterdir()) == [file]


def test_appends_from_processes_all_survive(file, tmp_path):
    text = tmp_path / "rows.txt"
    code = f"""
for n in range(START, START + 50):
    save({str(file)!r}, "-append", {{f"v{{n}}": n}})
    save({str(text)!r}, "-append", "-ascii", row=[n] * 1000)
"""
    writers = [python(code.replace("START", start)) for start in ("0", "50")]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert dict(load(file)) == {f"v{n}": n for n in range(100)}
    assert sorted(load(text).tolist()) == [[n] * 1000 for n in range(100)]


@posix_only
@pytest.mark.parametrize(("mode", "kept"), [("ab", "old\n"), ("wb", "")])
def test_redirected_standard_output_is_written_to(tmp_path, mode, kept):
    log = tmp_path / "log"
    log.write_text("old\n")
    code = "print('before'); save('/dev/stdout', '-ascii', x=[1, 2]); print('after')"
    with log.open(mode) as output:
        assert python(code, stdout=output).wait() == 0
    assert log.read_text() == f"{kept}before\n{LINE}after\n"


@posix_only
def test_a_mat_file_goes_down_a_pipe(file, version):
    code = f"save('/dev/stdout', {version!r}, x=7)"
    file.write_bytes(python(code, stdout=subprocess.PIPE).communicate()[0])
    assert load(file).x == 7


def test_an_error_names_the_target(file, monkeypatch):
    def refuse(source, target):
        raise PermissionError(13, "Access is denied", str(source), None, str(target))

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(PermissionError, match=r"is locked.*f\.mat'$") as raised:
        save(file, x=1)
    assert ".tmp" not in str(raised.value)
    assert list(file.parent.iterdir()) == []
