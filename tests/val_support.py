"""VAL, the competitions' validator, as a peer."""

import os
import re
import shutil
import subprocess
from typing import NamedTuple

import pytest


class ValVerdict(NamedTuple):
    valid: bool
    value: float | None


def val_program():
    """Skips the test if there is none."""
    program = os.environ.get("VAL") or shutil.which("Validate")
    return program or pytest.skip("VAL's Validate is neither on PATH nor in $VAL")


def for_val(text):
    """VAL's tolerance makes (< 2 2) true, and it skips a metric that has a (- x)."""
    text = text.replace("(- (total-cost))", "(- 0 (total-cost))")
    opposites, closers, pieces = {"(< ": "(not (>= ", "(> ": "(not (<= "}, [], []
    for piece in re.split(r"(\([<>] |[()])", text):
        if piece.startswith("("):
            closers.append("))" if piece in opposites else ")")
        pieces.append(closers.pop() if piece == ")" else opposites.get(piece, piece))
    return "".join(pieces)


def ask_val(folder, domain, problem, steps):
    """None if it cannot read the files, or has met an undefined value."""
    for name, text in zip("dps", [domain, problem, "\n".join(map(str, steps))], strict=True):
        (folder / name).write_text(f"{for_val(text)}\n", encoding="utf-8")
    command = [val_program(), "-t", "0.001", *"dps"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if not re.search("Plan valid|Goal not satisfied|Plan failed", run.stdout):
        return None
    value = re.search(r"Final value: (\S+)", run.stdout)
    return ValVerdict("Plan valid" in run.stdout, value and float(value[1]))
