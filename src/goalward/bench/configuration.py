"""A named way to run a planner, ours or a peer, and the arguments that it becomes."""

import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from goalward.api.heuristics.imported import split_reference

PLACEHOLDER = re.compile(r"\{(\w+)\}")
PLACEHOLDERS = ("domain", "problem", "plan", "time_limit", "memory_limit")


@dataclass(frozen=True)
class Configuration:
    """All the fields together identify it in a results file."""

    name: str
    command: str  # as typed: options of `plan`, or a peer's whole command template
    peer: bool
    time_limit: float  # seconds of wall time
    memory_limit: int  # MiB of address space

    @classmethod
    def parse(cls, text: str, peer: bool, time_limit: float, memory_limit: int) -> "Configuration":
        """Read NAME=COMMAND. Raises ValueError if it could not possibly run."""
        name, equals, command = (part.strip() for part in text.partition("="))
        if not equals or not re.fullmatch(r"[^\s-]\S*", name):
            raise ValueError(f"{text!r} must start with a one-word name and '='")
        configuration = cls(name, command, peer, time_limit, memory_limit)
        words = configuration.words()
        if peer:
            used = PLACEHOLDER.findall(command)
            for unknown in sorted(set(used) - set(PLACEHOLDERS)):
                known = ", ".join(f"{{{each}}}" for each in PLACEHOLDERS)
                raise ValueError(f"{name}: {{{unknown}}} is not one of {known}")
            if "problem" not in used:
                raise ValueError(f"{name}: the command needs {{problem}}")
            if not shutil.which(words[0]):
                raise ValueError(f"{name}: {words[0]!r} is not a program that can be run")
        return configuration

    def words(self) -> list[str]:
        """The command's words, with paths made absolute, since it runs in another directory."""
        words = shlex.split(self.command)
        words = [_anchored(word, is_program=index == 0) for index, word in enumerate(words)]
        return words if self.peer else list(map(_anchored_function, ["", *words], words))

    @property
    def subcommand(self) -> str | None:
        """Such as `ground`, if this is one of our commands that does not search."""
        first = "" if self.peer else "".join(shlex.split(self.command)[:1])
        return first if first.isalpha() and first != "solve" else None

    @property
    def expects_plan(self) -> bool:
        return "{plan}" in self.command if self.peer else self.subcommand is None

    def arguments(self, domain: Path, problem: Path, plan: Path) -> list[str]:
        words = self.words()
        seconds = f"{self.time_limit:.15g}"
        if self.peer:
            values = (domain, problem, plan, seconds, self.memory_limit)
            filled = dict(zip(PLACEHOLDERS, map(str, values), strict=True))
            return [PLACEHOLDER.sub(lambda found: filled[found[1]], word) for word in words]
        ours = [sys.executable, "-m", "goalward"]
        task = [str(domain), str(problem)]
        if self.subcommand:
            return [*ours, self.subcommand, *task, "--json", *words[1:]]
        options = words[1:] if words[:1] == ["solve"] else words
        defaults = ["--json", "--time-limit", seconds, "--cores", "1"]  # a later option wins
        return [*ours, *task, str(plan), *defaults, *options]


def _anchored(word: str, is_program: bool) -> str:
    path = os.path.expanduser(word)
    # A bare word such as `lama` is a value, even if some file here has that name.
    looks_like_path = os.sep in path or (not is_program and "." in path)
    return os.path.abspath(path) if looks_like_path and os.path.exists(path) else word


def _anchored_function(before: str, word: str) -> str:
    """The module of --heuristic MODULE:FUNCTION is looked for in the folder that we are in now."""
    option, equals, value = word.partition("=")
    if option == "--heuristic" and equals:
        return f"{option}={_anchored_function(option, value)}"
    if before != "--heuristic" or ":" not in word:
        return word
    folder, module, function = split_reference(word)
    return f"{os.path.join(folder, module)}:{function}"
