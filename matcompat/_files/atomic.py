"""Replace a file or add to it, so that a failed write leaves the old one whole."""

import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_ANY_WRITE_PERMISSION = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_MOST_LINKS = 40


@contextmanager
def overwriting(path: Path) -> Iterator[BinaryIO]:
    """Yield an empty temporary file that becomes `path` if the block succeeds.

    A symbolic link is followed. The target keeps its permissions, and a read-only one is refused.
    A device or pipe is sent the content instead.
    """
    if is_stream(path):
        with _errors_naming(path), tempfile.TemporaryFile() as content:
            yield content
            content.seek(0)
            with _open_stream(path) as stream:
                shutil.copyfileobj(content, stream)
        return
    target = Path(os.path.realpath(path))
    old = _status_of_writable(path)
    temporary = _beside(target, f"{os.urandom(6).hex()}.tmp")
    with _errors_naming(path, temporary):
        try:
            # What replaces a private file is private while it is written, too.
            temporary.touch(0o666 if old is None else 0o600, exist_ok=False)
            with temporary.open("r+b") as file:
                yield file
            if old is not None:
                _copy_access(old, temporary)
            _rename(temporary, target)
        except BaseException:
            with suppress(OSError):
                temporary.unlink()
            raise


@contextmanager
def appending(path: Path) -> Iterator[BinaryIO]:
    """Yield a locked text file at the start of a new last line. A failure takes back the writes.

    The lines are added in place: copying the file for each row would make a logging loop quadratic.
    """
    with locked(path):
        if is_stream(path) or _status_of_writable(path) is None:
            with overwriting(path) as new:
                yield new
            return
        size = path.stat().st_size
        file = path.open("r+b")
        try:
            with _errors_naming(path), file:
                file.seek(max(size - 1, 0))
                if file.read() not in b"\r\n":
                    file.write(b"\n")
                yield file
        except BaseException:
            os.truncate(path, size)
            raise


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other thread or process is in a `locked` block for `path`. Do not nest it.

    The lock is on a file beside the target, because `overwriting` makes the target another file.
    """
    if is_stream(path):
        yield
        return
    target = Path(os.path.realpath(path))
    lock_path = _beside(target, "lock")
    if not os.access(target.parent, os.W_OK) and target.is_file():
        lock_path = target  # In such a folder, nobody can replace it.
    with _errors_naming(path, lock_path):
        descriptor = _acquire(lock_path)
    try:
        if lock_path != target and os.fstat(descriptor).st_nlink == 1:
            with suppress(OSError):  # Other users of the folder must be able to wait for it.
                os.chmod(descriptor if os.chmod in os.supports_fd else lock_path, 0o666)
        yield
    finally:
        _release(descriptor, None if lock_path == target else lock_path)


def is_stream(path: Path) -> bool:
    """Tell whether `path` is a device, a pipe or a name such as /dev/stdout, and not a file."""
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    return not stat.S_ISDIR(mode) and (not stat.S_ISREG(mode) or _descriptor(path) is not None)


def _descriptor(path: Path) -> int | None:
    """The number of the open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _open_stream(path: Path) -> BinaryIO:
    descriptor = _descriptor(path)
    if descriptor is None:
        return path.open("wb")
    for printed in (sys.stdout, sys.stderr):
        if printed is not None:
            printed.flush()
    # Opening the name again would lose the position that the shell's > or >> has reached.
    return open(descriptor, "wb", closefd=False)


if sys.platform == "win32":
    import msvcrt
    import time

    def _acquire(lock_path: Path) -> int:
        descriptor = os.open(lock_path, os.O_RDWR | os.O_CREAT)
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            except PermissionError:
                time.sleep(0.01)
            else:
                return descriptor

    def _release(descriptor: int, lock_path: Path | None) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
        os.close(descriptor)
        if lock_path is not None:
            with suppress(OSError):  # Windows refuses while another writer waits for it.
                lock_path.unlink()

    def refuse_if_locked(file: BinaryIO) -> None:
        """Windows itself refuses to read a locked file."""

else:
    import fcntl

    def _acquire(lock_path: Path) -> int:
        while True:
            descriptor = os.open(lock_path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
            with suppress(OSError):  # Some network file systems have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            with suppress(FileNotFoundError):  # The holder before us may have removed the file.
                if os.path.samestat(os.fstat(descriptor), lock_path.stat()):
                    return descriptor
            os.close(descriptor)

    def _release(descriptor: int, lock_path: Path | None) -> None:
        if lock_path is not None:
            with suppress(OSError):
                lock_path.unlink()
        with suppress(OSError):  # Closing alone would not unlock it after a fork.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)

    def refuse_if_locked(file: BinaryIO) -> None:
        """Heed the lock that HDF5 holds on a file while a program writes to it."""
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError as error:
            problem = "The file is locked by a program that writes to it. Close it there"
            raise BlockingIOError(error.errno, problem, file.name) from None
        except OSError:  # Some network file systems have no locks.
            pass


def _beside(target: Path, ending: str) -> Path:
    # The name is cut so that it stays legal beside a target of the greatest legal length.
    return target.with_name(f".{target.name[:40]}.{ending}")


@contextmanager
def _errors_naming(path: Path, helper: Path | None = None) -> Iterator[None]:
    """Put `path` in an error of the system that names no file, or only our `helper` file."""
    try:
        yield
    except OSError as error:
        if error.errno is None or str(error.filename) not in ("None", str(helper)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


def _rename(temporary: Path, target: Path) -> None:
    try:
        os.replace(temporary, target)
    except PermissionError as error:
        raise PermissionError(
            error.errno, "The file is locked. Close it in other programs, or use another name"
        ) from None


def _status_of_writable(path: Path) -> os.stat_result | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(errno.EISDIR, "This is a folder. Name a file", str(path))
    # Renaming needs no permission on the target, and os.access lets the superuser do anything.
    if not status.st_mode & _ANY_WRITE_PERMISSION or not os.access(path, os.W_OK):
        raise PermissionError(
            errno.EACCES, "The file is read-only. Make it writable or use another name", str(path)
        )
    return status


def _copy_access(old: os.stat_result, temporary: Path) -> None:
    if hasattr(os, "chown"):
        # Only the superuser may give a file away, but a member of the group may keep the group.
        for owner in (-1, old.st_uid):
            with suppress(OSError):
                os.chown(temporary, owner, old.st_gid)
    temporary.chmod(stat.S_IMODE(old.st_mode))
