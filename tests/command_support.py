"""Ways to run the `plan` command, and tasks to run it on."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from click.testing import CliRunner

from goalward.cli.main import main

DOMAINS = Path(__file__).resolve().parents[1] / "domains"
ARM = DOMAINS / "blocks-arm" / "domain.pddl"
SUSSMAN = DOMAINS / "blocks-arm" / "sussman.pddl"

# Each press flips two of the lamps, so one lit lamp is never reached; but no search can tell soon.
LAMPS = """(define (domain lamps) (:predicates (lit ?x) (dark ?x) (apart ?x ?y))
  (:action press :parameters (?x ?y) :precondition (apart ?x ?y) :effect (and
    (when (lit ?x) (and (not (lit ?x)) (dark ?x))) (when (dark ?x) (and (not (dark ?x)) (lit ?x)))
    (when (lit ?y) (and (not (lit ?y)) (dark ?y))) (when (dark ?y) (and (not (dark ?y)) (lit ?y)))
  )))
"""


def lamps_problem(count=60):
    names = [f"l{n}" for n in range(count)]
    dark = [f"(dark {name})" for name in names]
    apart = [f"(apart {names[n - 1]} {names[n]})" for n in range(count)]
    return (
        f"(define (problem p) (:domain lamps) (:objects {' '.join(names)})"
        f"(:init {' '.join(dark + apart)}) (:goal (and (lit l0) {' '.join(dark[1:])})))"
    )


def write_task(folder, domain, problem):
    (folder / "domain.pddl").write_text(domain)
    (folder / "problem.pddl").write_text(problem)
    return folder / "domain.pddl", folder / "problem.pddl"


def plan(*args, **how):
    """In this process."""
    return CliRunner().invoke(
        main, [*map(str, args)], catch_exceptions=False, prog_name="plan", **how
    )


def plan_json(*args):
    ran = plan(*args, "--json")
    return ran.exit_code, json.loads(ran.stdout, parse_float=Fraction)


def start(*args, **how):
    """As a process of its own."""
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | how
    return subprocess.Popen([sys.executable, "-m", "goalward", *map(str, args)], **how)
