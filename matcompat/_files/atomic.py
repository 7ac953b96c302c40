"""Replace a file in one step, so that a failed write leaves the old one whole."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_ANY_WRITE_PERMISSION = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty temporary file that becomes `path` if the block succeeds.

    A symbolic link is followed. The target keeps its permissions, and a read-only one is refused.
    """
    target = Path(os.path.realpath(path))
    old = _status_of_writable(path)
    # The name is cut so that it stays legal beside a target of the greatest legal length.
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        # What replaces a private file is private while it is written, too.
        temporary.touch(0o666 if old is None else 0o600, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        yield temporary
        if old is not None:
            _copy_access(old, temporary)
        os.replace(temporary, target)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise


def _status_of_writable(path: Path) -> os.stat_result | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(errno.EISDIR, "This is a folder. Name a file", str(path))
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "This is a device or a pipe. Name a file", str(path))
    # Renaming needs no permission on the target, and os.access lets the superuser do anything.
    if not status.st_mode & _ANY_WRITE_PERMISSION or not os.access(path, os.W_OK):
        raise PermissionError(
            errno.EACCES, "The file is read-only. Make it writable or use another name", str(path)
        )
    return status


def _copy_access(old: os.stat_result, temporary: Path) -> None:
    if hasattr(os, "chown"):
        # Only the superuser may give a file away, but a member of the group may keep the group.
        for owner in (old.st_uid, -1):
            try:
                os.chown(temporary, owner, old.st_gid)
            except OSError:
                continue
            break
    temporary.chmod(stat.S_IMODE(old.st_mode))
