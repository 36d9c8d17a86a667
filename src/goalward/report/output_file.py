"""Files that appear whole or not at all, and that replace only an earlier one of their kind."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from goalward.frontend.diagnostics import Diagnostic
from goalward.support.system.streams import is_stream


def check_output(path: str, may_replace: Callable[[str], bool], otherwise: str) -> None:
    """Raises OSError, with a `strerror` fit to show. `otherwise` is that for a file in the way."""
    is_file = not is_stream(path)
    target = os.path.realpath(path) if is_file else path
    if os.path.isdir(target) or not os.path.basename(path):
        raise OSError(errno.EISDIR, "it is a folder")
    exists, folder = os.path.lexists(target), os.path.dirname(target)
    if is_file:
        if exists and not may_replace(target):
            raise OSError(errno.EEXIST, otherwise)
        if not os.path.isdir(folder):
            raise OSError(errno.ENOENT, "its folder does not exist")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise OSError(errno.EACCES, "its folder is not writable")
    if (exists or not is_file) and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is not writable")


@contextmanager
def whole_file(path: str) -> Iterator[BinaryIO]:
    """A draft that takes the path's place if the block ends well. A stream is written directly."""
    if is_stream(path):
        with open(path, "ab") as stream:
            yield stream
        return
    target = os.path.realpath(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".plan-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield file
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def unwritable(path: str | None, error: OSError) -> Diagnostic:
    reason = (error.strerror or str(error)).lower()
    return Diagnostic("error", f"cannot write this file: {reason}", path)
