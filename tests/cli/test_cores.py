"""However a run with workers ends, it ends cleanly, keeps its plan and leaves no process."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from command_support import LAMPS, SUSSMAN, lamps_problem, plan, start, write_task
from platforms import linux_only, not_sanitized, posix_module

import goalward
from goalward.examples.blocks import BlocksTask

pytestmark = linux_only


@pytest.fixture
def improvable(tmp_path):
    """A plan is found at once, but never proved optimal."""
    files = write_task(tmp_path, *BlocksTask(60, "arm", "random", 1).files().values())
    return *files, tmp_path / "plan"


def family(process):
    """The live processes of its session."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, session, *_ = stat.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(session) == process.pid and state != "Z":
            found.append(int(stat.parent.name))
    return found


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


def on_two_cores(*args, prepare=lambda: None):
    def set_up():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        prepare()

    options = "--cores", 2, "--json", "--time-limit", 60
    return start(*options, *args, start_new_session=True, preexec_fn=set_up)


def improving(files):
    process = on_two_cores(*files, "--anytime")
    wait_until(lambda: files[2].exists() and len(family(process)) > 2)
    return process


def ending_of(process):
    stdout, stderr = process.communicate()
    assert (stderr, family(process)) == ("", [])
    report = json.loads(stdout)
    return process.returncode, report, [each["message"] for each in report["diagnostics"]]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_whole_group(improvable, number):
    process = improving(improvable)
    os.killpg(process.pid, number)
    code, report, messages = ending_of(process)
    assert (code, messages) == (0, ["interrupted; this is the best plan found"])
    assert goalward.validate(*improvable).cost == report["cost"]


def test_a_killed_worker(improvable):
    process = improving(improvable)
    os.kill(next(pid for pid in family(process) if pid != process.pid), signal.SIGKILL)
    code, report, messages = ending_of(process)
    assert (code, messages) == (0, ["a worker process was killed; this is the best plan found"])
    assert goalward.validate(*improvable).cost == report["cost"]


def test_a_killed_parent(improvable):
    process = improving(improvable)
    process.kill()
    assert process.communicate() == ("", "")
    wait_until(lambda: not family(process))
    assert goalward.validate(*improvable).valid


def proportional_mib(pid):
    try:
        maps = Path(f"/proc/{pid}/smaps_rollup").read_text()
        return int(maps.partition("Pss_Anon:")[2].split()[0]) / 1024
    except (OSError, IndexError):
        return 0


@not_sanitized
def test_the_memory_limit_is_for_all_processes_together(improvable):
    process, most, most_processes = (
        on_two_cores(*improvable, "--anytime", "--memory-limit", 120),
        0,
        0,
    )
    while process.poll() is None:
        pids = family(process)
        most, most_processes = (
            max(most, sum(map(proportional_mib, pids))),
            max(most_processes, len(pids)),
        )
        time.sleep(0.02)
    code, report, messages = ending_of(process)
    assert (code, messages) == (0, ["out of memory; this is the best plan found"])
    assert most_processes > 2
    assert most < 1.1 * 120
    assert 60 < report["peak_memory_mb"] < 1.1 * 120


def test_a_cpu_limit_from_outside_is_for_all_processes_together(tmp_path):
    resource = posix_module("resource")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    process = on_two_cores(
        *write_task(tmp_path, LAMPS, lamps_problem()),
        prepare=lambda: resource.setrlimit(resource.RLIMIT_CPU, (1, 1)),
    )
    code, report, _ = ending_of(process)
    assert (code, report["status"]) == (23, "timeout")
    assert report["expanded"] > 0
    assert sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before < 2


@pytest.mark.parametrize("cores", ["0", "-1", "many"])
def test_the_number_of_cores_is_checked(cores):
    ran = plan(SUSSMAN, "--cores", cores)
    assert ran.exit_code == 2
    assert "cores" in ran.stderr
