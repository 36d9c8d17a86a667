"""How much memory this process can take before the system kills it."""

import math
from collections.abc import Iterator
from pathlib import Path

from goalward.core.machine import resident_bytes

# Memory is looked at only now and then, and the report needs a little too.
SHARE = 0.9
RESERVE = 8 << 20
# By a cgroup's controller (none in version 2): folder, limit, usage, prefix in memory.stat.
CGROUP_FILES = {
    "": ("", "memory.max", "memory.current", ""),
    "memory": ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}
NO_LIMIT = 1 << 62  # version 1 writes a number above this, and version 2 "max"


def memory_ceiling(root: Path = Path("/")) -> float:
    """The resident size to stop at, in bytes; infinite where the system does not say."""
    free = min((*_machine_room(root), *_cgroup_rooms(root)), default=math.inf)
    return resident_bytes() + max(SHARE * free - RESERVE, RESERVE)


def _machine_room(root: Path) -> Iterator[int]:
    if kilobytes := _figures(root / "proc/meminfo").get("MemAvailable:"):
        yield kilobytes << 10


def _cgroup_rooms(root: Path) -> Iterator[int]:
    """The limit of any group above ours binds us too. The kernel can drop cached files."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        for controller in CGROUP_FILES.keys() & controllers.split(","):
            mount, limit_file, usage_file, prefix = CGROUP_FILES[controller]
            group = Path(name.lstrip("/"))
            for folder in (group, *group.parents):
                folder = root / "sys/fs/cgroup" / mount / folder
                limit = _text(folder / limit_file).strip()
                if limit.isdigit() and int(limit) < NO_LIMIT:
                    stat = _figures(folder / "memory.stat")
                    cached = sum(stat.get(f"{prefix}{k}active_file", 0) for k in ("", "in"))
                    yield int(limit) - int(_text(folder / usage_file) or 0) + cached


def _figures(path: Path) -> dict[str, int]:
    return {name: int(value) for name, value, *_ in map(str.split, _text(path).splitlines())}


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", "surrogateescape")
    except OSError:
        return ""
