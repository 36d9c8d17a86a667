"""The results file: JSON Lines, one self-contained run a line, only ever appended to."""

import json
import os
import platform
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from goalward import __version__
from goalward.bench.configuration import Configuration
from goalward.frontend.diagnostics import Diagnostic, InputError

FORMAT = 1
LINE_START = '{"format":'
DECIDED = ("solved", "unsolvable", "finished")
EXPLAINED = ("error", "unsupported")  # the statuses that keep a planner's last words

TaskKey = tuple[str, str]
RunKey = tuple[Configuration, TaskKey]


@dataclass
class Measurement:
    """One run of one configuration on one task. docs/bench.md describes each field."""

    configuration: Configuration
    task: str
    domain: str
    digest: str
    status: str
    exit_code: int
    timed_out: bool
    wall_seconds: float
    cpu_seconds: float
    peak_memory_mb: float
    cost: float | None = None
    metric: float | None = None
    makespan: float | None = None
    length: int | None = None
    optimal: bool = False
    known_cost: float | None = None
    statistics: dict[str, Any] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    message: str = ""
    faults: list[str] = field(default_factory=list)
    plans: list[str] = field(default_factory=list)
    started: str = ""
    machine: dict[str, Any] = field(default_factory=dict)

    @property
    def task_key(self) -> TaskKey:
        return self.task, self.digest

    @property
    def key(self) -> RunKey:
        return self.configuration, self.task_key

    @property
    def decided(self) -> bool:
        return self.status in DECIDED


@cache
def describe_machine() -> dict[str, Any]:
    """The versions and the hardware."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    cpu = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    # Arm processors give numbers for their maker and design, and no name.
    numbers = ", ".join(
        f"{key} {cpu[key]}" for key in ("CPU implementer", "CPU part") if key in cpu
    )
    return {
        "goalward": __version__,
        "python": platform.python_version(),
        "system": platform.platform(),
        "processor": cpu.get("model name") or numbers or platform.processor(),
        "cores": os.cpu_count(),
        "memory_mb": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20,
    }


def read_results(paths: Iterable[Path]) -> dict[RunKey, Measurement]:
    """The latest result of each run. A line cut short by a crash is skipped."""
    results = {}
    for path in paths:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    result = _parse(line.strip().strip("\0"))
                except ValueError as error:
                    raise InputError(Diagnostic("error", str(error), str(path), number)) from None
                if result:
                    results[result.key] = result
    return results


def _parse(line: str) -> Measurement | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        if line.startswith(LINE_START) or LINE_START.startswith(line):
            return None
        fields = None
    if not isinstance(fields, dict) or "format" not in fields:
        raise ValueError("this is not a results file of `plan bench`")
    if (version := fields.pop("format")) != FORMAT:
        raise ValueError(f"this result has format {version}, and only format {FORMAT} can be read")
    try:
        return Measurement(Configuration(**fields.pop("configuration")), **fields)
    except (KeyError, TypeError):
        raise ValueError("this result lacks a field, or has an unknown one") from None


def append_result(path: Path, result: Measurement) -> None:
    line = json.dumps({"format": FORMAT, **asdict(result)}).encode() + b"\n"
    with path.open("a+b", buffering=0) as file:
        size = file.tell()
        if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
            line = b"\n" + line  # leave a torn line behind
        while line:  # one write, unless the disk fills, so that two benchmarks can share a file
            line = line[file.write(line) :]
        os.fsync(file.fileno())
