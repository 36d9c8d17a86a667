"""A task is pickled as its problem, and comes back as the very task where that is still alive.

So states that travel one by one share their task, and each process grounds it once.
"""

import pickle
from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2b
from typing import Any
from weakref import WeakValueDictionary

from goalward.frontend.model import Problem

_ALIVE: WeakValueDictionary[bytes, Any] = WeakValueDictionary()  # by their pickled parts


def digest_of(value: Problem | tuple[object, ...]) -> bytes:
    """Of its text, since equal values need not have equal pickles."""
    return blake2b(repr(value).encode(errors="backslashreplace"), digest_size=16).digest()


def reduced(task: Any, pickled_parts: bytes) -> tuple[Any, ...]:
    _ALIVE.setdefault(pickled_parts, task)
    return _revived, (type(task), pickled_parts)


def _revived(make: Callable[..., Any], pickled_parts: bytes) -> Any:
    return _ALIVE.get(pickled_parts) or _rebuilt(make, pickled_parts)


@lru_cache(maxsize=1)  # a worker holds nothing between jobs, and would ground the task for each
def _rebuilt(make: Callable[..., Any], pickled_parts: bytes) -> Any:
    task = _ALIVE[pickled_parts] = make(*pickle.loads(pickled_parts))
    task._pickled_parts = pickled_parts
    return task
