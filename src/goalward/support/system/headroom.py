"""How much memory this process can take before the system kills or throttles it."""

import math
import sys
from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from goalward.support.system.memory import resident_bytes, used_bytes

# Memory is looked at only now and then, and the report needs a little too.
SHARE = 0.9
RESERVE = 8 << 20
SECONDS_BETWEEN_LOOKS = 0.1
NO_LIMIT = 1 << 62  # version 1 writes a number above this, and version 2 "max"


class CgroupFiles(NamedTuple):
    mount: str
    limits: tuple[str, ...]
    usage: str
    reclaimable: tuple[str, ...]  # the figures in memory.stat for caches that the kernel can drop


# By a cgroup's controller, of which version 2 names none.
CGROUP_FILES = {
    "": CgroupFiles(
        mount="",
        limits=("memory.max", "memory.high"),  # past the second, a process is slowed to a crawl
        usage="memory.current",
        reclaimable=("active_file", "inactive_file", "slab_reclaimable"),
    ),
    "memory": CgroupFiles(
        mount="memory",
        limits=("memory.limit_in_bytes",),
        usage="memory.usage_in_bytes",
        reclaimable=("total_active_file", "total_inactive_file"),
    ),
}


class MemoryWatch:
    """`ceiling` is the resident size to stop at, in bytes: infinite if the system does not say."""

    def __init__(self, root: str = "/") -> None:
        self._root = root
        self._at_start = resident_bytes()
        self._next_look = monotonic() + SECONDS_BETWEEN_LOOKS
        self.ceiling = self._at_start + max(SHARE * self._room() - RESERVE, RESERVE)

    def check(self) -> None:
        """Raise MemoryError if, since the start, other processes have taken what was free."""
        if monotonic() >= self._next_look:
            self._next_look = monotonic() + SECONDS_BETWEEN_LOOKS
            if self._room() < (used_bytes() - self._at_start) * (1 - SHARE):
                raise MemoryError

    def _room(self) -> float:
        if sys.platform != "linux":
            import psutil

            return psutil.virtual_memory().available
        return min((*_machine_room(self._root), *_cgroup_rooms(self._root)), default=math.inf)


def _machine_room(root: str) -> Iterator[int]:
    if kilobytes := _figures(f"{root}/proc/meminfo").get("MemAvailable:"):
        yield kilobytes << 10


def _cgroup_rooms(root: str) -> Iterator[int]:
    """The limit of any group above ours binds us too."""
    for line in _text(f"{root}/proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        for controller in CGROUP_FILES.keys() & controllers.split(","):
            files = CGROUP_FILES[controller]
            parts = name.rstrip("/").split("/")
            for depth in range(len(parts)):
                folder = "/".join([f"{root}/sys/fs/cgroup", files.mount, *parts[: depth + 1]])
                limit = min(_number(f"{folder}/{file}", NO_LIMIT) for file in files.limits)
                if limit < NO_LIMIT:
                    stat = _figures(f"{folder}/memory.stat")
                    cached = sum(stat.get(figure, 0) for figure in files.reclaimable)
                    yield limit - _number(f"{folder}/{files.usage}", 0) + cached


def _number(path: str, default: int) -> int:
    text = _text(path).strip()
    return int(text) if text.isdigit() else default


def _figures(path: str) -> dict[str, int]:
    return {name: int(value) for name, value, *_ in map(str.split, _text(path).splitlines())}


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""
