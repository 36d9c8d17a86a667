"""A temporal plan as ROSPlan, PlanSys2 and the VS Code extension read it, by their own rules."""

import json
import os
import re
import subprocess
import sys
from itertools import dropwhile, takewhile
from pathlib import Path

import courier
import pytest
from laundry import DOMAIN, PROBLEM

import goalward

MANUAL = Path(__file__).parents[2] / "docs" / "integrations.md"
GOAL_LESS = "(define (problem void) (:domain plansys2))"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the set-ups are for a POSIX shell")


def after(marker, output):
    return list(dropwhile(lambda line: marker not in line, output.splitlines()))[1:]


def between(line, opening, closing):
    return line.partition(opening)[2].partition(closing)[0]


def as_rosplan(output):
    """It stops at an empty line, and skips any that lacks a part of a step."""
    if ";;;; Solution Found" not in output.partition("; Time")[0]:
        return None
    lines = takewhile(lambda line: len(line) > 1, after("; Time", output))
    return [
        (float(line.partition(":")[0]), between(line, "(", ")"), float(between(line, "[", "]")))
        for line in lines
        if set(line) >= set(":()[]")
    ]


def as_plansys2(output):
    """Every line but a comment is a step, and is cut at fixed distances from its punctuation."""
    if "Solution Found" not in output:
        return None
    steps = []
    for line in after("Solution Found", output):
        if line[0] != ";":
            start, _, rest = line.partition(":")
            call = rest[1 : rest.index(")") + 1]
            assert call[0] == "("
            steps.append((float(start), call[1:-1], float(rest[rest.index("[") + 1 : -1])))
    return steps


def as_vs_code(output):
    """Each unbroken run of steps is a plan. Its metric is the last one named before it."""
    step = re.compile(r"(\d+\.\d+): \((.*)\) \[(\d+\.\d+)\]")
    before = takewhile(lambda line: not step.fullmatch(line), output.splitlines())
    metrics = [m[1] for line in before if (m := re.search(r"(?:cost|metric)\W*? ([-\d.]+)$", line))]
    lines = dropwhile(lambda line: not step.fullmatch(line), output.splitlines())
    found = takewhile(bool, map(step.fullmatch, lines))
    return [(float(m[1]), m[2], float(m[3])) for m in found], float(metrics[-1])


@pytest.fixture
def popf(tmp_path):
    """Runs the launcher that the manual has the user make, with `plan` as this tree's."""
    recipe = "".join(re.findall(r"```sh\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL))
    command = tmp_path / "plan"
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m goalward "$@"\n', encoding="utf-8")
    command.chmod(0o755)
    variables = os.environ | {"HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", recipe], env=variables, check=True)

    def run(domain, problem, *options, name="problem.pddl"):
        files = {tmp_path / "domain.pddl": domain, tmp_path / name: problem}
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
        words = [tmp_path / "goalward_ros" / "lib" / "popf" / "popf", *options, *files]
        return subprocess.run(words, env=variables, capture_output=True, text=True).stdout

    return run


def test_all_three_read_the_schedule(popf):
    output = popf(DOMAIN, PROBLEM, "--seed", "1")
    report = json.loads(popf(DOMAIN, PROBLEM, "--seed", "1", "--json"))
    steps = [(s["start"], s["action"][1:-1], s["duration"] or 0) for s in report["schedule"]]
    assert {action.split()[0] for _, action, _ in steps} == {"carry", "wash", "spin"}
    assert as_rosplan(output) == as_plansys2(output) == steps
    assert as_vs_code(output) == (steps, report["metric"])


def test_an_empty_plan_is_told_from_none(popf):
    output = popf(DOMAIN, PROBLEM.replace("(dry towels) (at towels cellar)", "(free)"))
    assert as_rosplan(output) == as_plansys2(output) == []
    output = popf(DOMAIN, PROBLEM.replace("(path hall cellar)", ""))
    assert as_rosplan(output) is as_plansys2(output) is None


def test_the_launcher_gives_times_to_a_plan_without_any(popf):
    output = popf(courier.DOMAIN, courier.PROBLEM, "--optimal")
    steps = [(n / 1000, step[1:-1], 0) for n, step in enumerate(courier.PLAN.splitlines())]
    assert as_rosplan(output) == as_plansys2(output) == steps
    assert goalward.validate(courier.DOMAIN, courier.PROBLEM, output).valid


@pytest.mark.parametrize(("init", "steps"), [("(p)", []), ("", None)])
def test_without_time_too_an_empty_plan_is_told_from_none(popf, init, steps):
    problem = f"(define (problem p) (:domain d) (:init {init}) (:goal (p)))"
    output = popf("(define (domain d) (:predicates (p)))", problem)
    assert as_rosplan(output) == as_plansys2(output) == steps


def test_plansys2_can_test_a_domain(popf):
    assert as_plansys2(popf(DOMAIN, GOAL_LESS, name="check_problem.pddl")) == []
    faulty = DOMAIN.replace("(at start (free))", "(free)")
    assert as_plansys2(popf(faulty, GOAL_LESS, name="check_problem.pddl")) is None
