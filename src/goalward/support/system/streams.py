"""How systems differ in their pipes and devices."""

import errno
import os
import sys
from io import TextIOWrapper

from goalward.support.system import IS_POSIX

# Paths that start so name a device, or a file that is already open, whatever it is.
DEVICE_PATHS = ("/dev/std", "/dev/fd/", "/proc/") if IS_POSIX else ("\\\\.\\",)


def is_stream(path: str) -> bool:
    """Whether this can only be written to, and never replaced as a file can."""
    return os.path.abspath(path).startswith(DEVICE_PATHS) or (
        os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    )


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (
        not IS_POSIX and error.errno == errno.EINVAL and error.filename is None
    )


def write_utf8() -> None:
    """A Latin-1 locale, or a pipe on Windows, lacks many names' letters and a chart's bars."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
