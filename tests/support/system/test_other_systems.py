"""The commands, with what Windows or macOS lacks taken away."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from command_support import ARM, LAMPS, SUSSMAN, lamps_problem, write_task
from platforms import linux_only

from goalward.support.system import streams

pytest.importorskip("psutil")
pytestmark = linux_only  # elsewhere, all the other tests show this
on_both = pytest.mark.parametrize("platform", ["win32", "darwin"])


def plan_on(platform, *args, **env):
    command = [sys.executable, Path(__file__).with_name("pretend.py"), platform, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | env)


@on_both
def test_a_task_is_checked_solved_and_validated(platform, tmp_path):
    out = tmp_path / "out"
    for args in (
        ["check", ARM, SUSSMAN],
        [ARM, SUSSMAN, out, "--optimal", "--time-limit", 60],
        ["validate", ARM, SUSSMAN, out],
    ):
        ran = plan_on(platform, *args)
        assert ran.returncode == 0, ran.stderr
    assert out.read_text().endswith("; cost = 6 (unit cost)\n")


@on_both
@pytest.mark.parametrize(("limit", "code"), [("--time-limit=0.3", 23), ("--memory-limit=1", 22)])
def test_limits_end_a_run(platform, limit, code, tmp_path):
    task = write_task(tmp_path, LAMPS, lamps_problem())
    ran = plan_on(platform, *task, "--search", "bfs", "--json", limit)
    assert (ran.returncode, ran.stderr) == (code, "")
    assert json.loads(ran.stdout)["status"] == {22: "out_of_memory", 23: "timeout"}[code]


def test_on_windows_help_works_and_bench_says_what_it_needs():
    assert "not on Windows" in plan_on("win32", "--help").stdout
    for args in ([], ["--help"], [SUSSMAN, "--jobs", 2]):
        ran = plan_on("win32", "bench", *args)
        assert ran.returncode == 2
        assert "plan bench needs Linux or macOS" in ran.stderr


@on_both
def test_piped_output_is_utf8(platform, tmp_path):
    missing = tmp_path / "задача.pddl"
    ran = plan_on(platform, "check", missing, PYTHONIOENCODING="cp1252")
    assert "задача" in ran.stdout + ran.stderr


@pytest.mark.parametrize("is_posix", [True, False])
def test_only_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, is_posix):
    monkeypatch.setattr(streams, "IS_POSIX", is_posix)
    assert streams.is_closed_pipe(OSError(errno.EINVAL, "")) == (not is_posix)
    assert not streams.is_closed_pipe(OSError(errno.EINVAL, "", "bad?name"))
