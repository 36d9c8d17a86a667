"""The user's files as text, and finding the domain that goes with a problem."""

import sys
from os import PathLike, fspath
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from goalward.frontend.diagnostics import Diagnostic, InputError, UnsupportedError
from goalward.frontend.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from pathlib import Path

STDIN = "-"
CHUNK_BYTES = 2**20


class Source(NamedTuple):
    name: str
    text: str


def read_source(path: str | PathLike[str]) -> Source:
    """Read a UTF-8 file, or stdin for "-". Other bytes are harmless inside comments."""
    from_stdin = fspath(path) == STDIN
    name = "<stdin>" if from_stdin else fspath(path)
    try:
        if from_stdin:
            content = _read_to_limit(sys.stdin.buffer)
        else:
            with open(path, "rb") as file:
                content = _read_to_limit(file)
    except (OSError, ValueError) as error:
        reason = (getattr(error, "strerror", None) or str(error)).lower()
        raise InputError(Diagnostic("error", f"cannot read this file: {reason}", name)) from None
    if len(content) > MAX_FILE_BYTES:
        message = f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
        raise UnsupportedError(Diagnostic("error", message, name))
    return Source(name, content.decode("utf-8", errors="replace"))


def _read_to_limit(file: BinaryIO) -> bytearray:
    """In chunks: a single read would reserve the whole limit, which a memory cap may forbid."""
    content = bytearray()
    while len(content) <= MAX_FILE_BYTES:
        chunk = file.read(CHUNK_BYTES)
        content += chunk
        if len(chunk) < CHUNK_BYTES:  # asking again would wait for a second Ctrl-D
            break
    return content


def find_domain(problem_path: str | PathLike[str]) -> "Path":
    """The domain file beside a problem, under one of the names that competitions use."""
    from pathlib import Path  # slow to import, and most runs name both files

    problem = Path(problem_path)
    if fspath(problem_path) == STDIN:
        message = "a problem read from stdin needs its domain named first: plan DOMAIN -"
        raise InputError(Diagnostic("error", message))
    names = (
        "domain.pddl",
        f"{problem.stem}-domain.pddl",
        f"{problem.name[:3]}-domain.pddl",
        f"domain_{problem.name}",
        f"domain-{problem.name}",
    )
    for name in names:
        if (problem.parent / name).is_file():
            return problem.parent / name
    read_source(problem)  # a mistyped problem name is the likelier cause
    message = (
        f"found no domain beside this file (tried {', '.join(dict.fromkeys(names))}); "
        "name both files: plan DOMAIN PROBLEM"
    )
    raise InputError(Diagnostic("error", message, fspath(problem_path)))
