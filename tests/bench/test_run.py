"""One run, with shell scripts as the planners."""

import os
import resource
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from bench_support import (
    BEST_PLAN,
    LONGER_PLAN,
    SUSSMAN,
    ends_as_downward,
    fast_downward,
    shell_peer,
    writes,
)

from goalward.bench import supervisor
from goalward.bench.configuration import Configuration
from goalward.bench.executor import run_here
from goalward.bench.one_run import Trial
from goalward.bench.suite import load_suites
from goalward.examples.blocks import BlocksTask
from goalward.examples.domains import DOMAINS, write_files

CLOSING = "; cost = 2 (unit cost)\n"
HALF_A_PLAN = "(move-to-table c a)\n(move-from-table b c)\n"


def carry_out(text, seconds=20.0, memory=4096, problem=SUSSMAN, peer=True):
    (task,) = load_suites([problem])
    (result,) = run_here([Trial(Configuration.parse(text, peer, seconds, memory), task)], jobs=1)
    return result


def python_command(code):
    return shlex.join([sys.executable, "-S", "-c", code])


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_cost_and_length_come_from_validation():
    result = carry_out(shell_peer(writes(LONGER_PLAN + CLOSING)))
    assert (result.status, result.cost, result.length) == ("solved", 4, 4)
    assert not result.faults and not result.plans and not result.timed_out


@pytest.mark.parametrize(("start", "status", "cost"), [(4, "solved", 14), (8, "invalid", None)])
def test_a_temporal_plan_is_judged_by_its_times(start, status, cost):
    text = (
        "0: (wind-clockwork) [3]\n4: (shine) [10]\n"
        f"{start}: (sail ferry reef sea buoy) [4]\n"
        f"{start + 5}: (sail ferry narrows buoy harbour) [3]\n"
    )
    result = carry_out(shell_peer(writes(text)), problem=DOMAINS / "lighthouse" / "last-ferry.pddl")
    assert (result.status, result.cost) == (status, cost)


@pytest.mark.parametrize("text", [HALF_A_PLAN, "", "(fly a)\n", "((("])
def test_a_wrong_plan_is_flagged_and_kept(text):
    result = carry_out(shell_peer(writes(text)))
    assert (result.status, result.cost, result.plans) == ("invalid", None, [text])
    assert result.faults[0].startswith("invalid plan")


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("exit 0", "incomplete"),
        ("exit 11", "error"),  # only Fast Downward's codes mean what Fast Downward's do
        ("exit 23", "error"),
        (ends_as_downward(11), "unsolvable"),
        (ends_as_downward(12), "incomplete"),
        (ends_as_downward(22), "out_of_memory"),
        (ends_as_downward(23), "timeout"),
        (ends_as_downward(34), "unsupported"),
        ("exit 1", "error"),
        ("kill -SEGV $$", "error"),  # signal 11 is not exit code 11
    ],
)
def test_status_without_a_plan(script, status):
    assert carry_out(shell_peer(script)).status == status


def test_a_command_without_a_plan_only_has_to_finish():
    assert carry_out("look=cat {problem}").status == "finished"


def test_an_error_keeps_the_last_words():
    assert carry_out(shell_peer("echo one >&2; echo two >&2; exit 1")).message == "two"
    assert carry_out(shell_peer("exit 7")).message == "exit code 7"
    assert "Segmentation" in carry_out(shell_peer("kill -SEGV $$")).message


def test_anytime_series_gives_its_best_complete_plan():
    series = [LONGER_PLAN] * 8 + [BEST_PLAN, "(move-to-table c a)\n(move-fr"]
    script = "".join(writes(text, f"$2.{n}") for n, text in enumerate(series, 1))
    result = carry_out(shell_peer(script + "sleep 60"), seconds=1)
    assert (result.status, result.cost, result.faults) == ("solved", 3, [])
    assert result.timed_out and result.wall_seconds == 1


@pytest.mark.parametrize(("ending", "status"), [("", "timeout"), (CLOSING, "invalid")])
def test_being_killed_excuses_only_an_unfinished_plan(ending, status):
    script = writes(HALF_A_PLAN + ending) + "sleep 60"
    assert carry_out(shell_peer(script), seconds=1).status == status


def test_a_wrong_plan_in_a_series_is_flagged_beside_the_good_one():
    result = carry_out(shell_peer(writes(HALF_A_PLAN, "$2.1") + writes(BEST_PLAN, "$2.2")))
    assert (result.status, len(result.faults)) == ("solved", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_the_limit_kills_every_descendant_and_counts_its_memory(tmp_path):
    pids = tmp_path / "pids"
    child = python_command(
        "import os, time; os.setsid(); held = b'x' * (80 << 20);"
        f"print(os.getpid(), file=open({str(pids)!r}, 'a'), flush=True); time.sleep(60)"
    )
    result = carry_out(shell_peer(f"sleep 60 & echo $! >> {pids}; {child} & wait"), seconds=2.5)
    assert result.status == "timeout"
    assert 80 < result.peak_memory_mb < 120
    assert [is_running(int(pid)) for pid in pids.read_text().split()] == [False, False]


def test_peak_memory_is_not_the_benchmarks_own():
    ballast = b"x" * (100 << 20)
    assert carry_out("idle=true {problem}").peak_memory_mb < 50 < len(ballast) >> 20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces an address-space limit")
def test_memory_limit():
    command = python_command("bytearray(300 << 20)")
    assert carry_out(f"big={command} {{problem}}", memory=200).status == "out_of_memory"
    assert carry_out(f"big={command} {{problem}}", memory=600).status == "finished"


@pytest.mark.parametrize("macos", [False, True])
def test_address_space_is_limited_except_on_macos(monkeypatch, macos):
    limits = {}
    monkeypatch.setattr(supervisor, "MACOS", macos)
    monkeypatch.setattr(resource, "setrlimit", limits.__setitem__)
    supervisor.set_limits(100)
    assert limits.get(resource.RLIMIT_AS) == (None if macos else (100 << 20, 100 << 20))


def test_relative_programs_and_awkward_names_work_and_nothing_is_left(tmp_path, monkeypatch):
    folder = tmp_path / "my $(tasks); {plan}"
    shutil.copytree(SUSSMAN.parent, folder)
    monkeypatch.chdir(tmp_path)
    Path("planner.sh").write_text("#!/bin/sh\ntouch output.sas\n" + writes(BEST_PLAN, "$1.soln"))
    Path("planner.sh").chmod(0o755)
    before = sorted(tmp_path.rglob("*"))
    for command in ("./planner.sh", "sh planner.sh"):
        assert carry_out(f"p={command} {{problem}}", problem=folder / SUSSMAN.name).cost == 3
    assert sorted(tmp_path.rglob("*")) == before


def test_a_plan_for_a_task_that_we_cannot_read_is_unchecked(tmp_path):
    (tmp_path / "domain.pddl").write_text("(define (domain")
    problem = Path(shutil.copy(SUSSMAN, tmp_path))
    result = carry_out(shell_peer(writes(BEST_PLAN)), problem=problem)
    assert (result.status, result.decided, result.plans) == ("unchecked", False, [BEST_PLAN])


def test_our_planner_reports_its_counts_and_its_claim():
    result = carry_out("ours=--search astar --heuristic hmax", peer=False)
    assert (result.status, result.cost, result.optimal) == ("solved", 3, True)
    assert result.statistics["initial_h"] == 2
    assert result.seconds.keys() >= {"parse", "ground", "translate", "search"}


def test_our_planner_still_reports_its_counts_at_the_limit(tmp_path):
    write_files(tmp_path, BlocksTask(14).files())
    result = carry_out("ours=--search bfs", seconds=2, problem=tmp_path, peer=False)
    assert result.status == "timeout" and result.statistics["expanded"] > 0


def test_a_subcommand_of_ours():
    result = carry_out("ours=ground", peer=False)
    assert (result.status, result.statistics["actions"]) == ("finished", 18)


def test_fast_downward():
    command = f"fd={fast_downward()} --plan-file {{plan}} {{domain}} {{problem}}"
    result = carry_out(command + " --search 'astar(blind())'")
    assert (result.status, result.cost) == ("solved", 3)
    assert 3 < result.statistics["expanded"] <= result.statistics["evaluated"] <= 13
    assert result.seconds.keys() == {"translate", "search"}


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("{domain} {problem} --search 'astar(blind())'", "unsolvable"),
        ("--alias lama-first {domain} {problem}", "unsolvable"),
        ("--alias lama {domain} {problem}", "unsolvable"),
        ("{domain} {problem} --search 'astar(blind(), bound=2)'", "incomplete"),
        ("{domain} {problem} --search 'eager_greedy([cg()])'", "incomplete"),
        ("{domain} {problem} --search 'ehc(ff())'", "incomplete"),
    ],
)
def test_fast_downward_on_a_tower_that_stands_on_itself(tmp_path, options, status):
    shutil.copy(SUSSMAN.with_name("domain.pddl"), tmp_path)
    start, _, _ = SUSSMAN.read_text().partition("(:goal")
    (tmp_path / "cycle.pddl").write_text(start + "(:goal (and (on a b) (on b c) (on c a))))")
    result = carry_out(f"fd={fast_downward()} --plan-file {{plan}} {options}", problem=tmp_path)
    assert (result.status, result.exit_code) == (status, 12)


def test_pyperplan():
    pytest.importorskip("pyperplan")
    command = f"pp={shlex.quote(sys.executable)} -m pyperplan {{domain}} {{problem}}"
    result = carry_out(command, problem=SUSSMAN.parent.with_name("blocks-arm") / SUSSMAN.name)
    assert (result.status, result.cost) == ("solved", 6)
    assert 6 < result.statistics["expanded"] <= 22
    assert "search" in result.seconds
