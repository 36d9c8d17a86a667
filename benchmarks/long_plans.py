"""CPU seconds of `plan explain` on long plans of several shapes: python long_plans.py [STEPS]."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from time import process_time

import goalward

Case = tuple[str, str, list[str]]  # the body of a domain and of a problem, and a plan

FERRY = """(:predicates (at ?r) (in ?b ?r) (carry ?b))
  (:action move :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b) {}))
  (:action pick :parameters (?x ?r) :precondition (and (at ?r) (in ?x ?r))
    :effect (and (carry ?x) {}))
  (:action drop :parameters (?x ?r) :precondition (and (at ?r) (carry ?x))
    :effect (and (not (carry ?x)) {}))"""


def each(form: str, names: Iterable[str]) -> str:
    return " ".join(map(form.format, names))


def objects(count: int) -> list[str]:
    return [f"o{n}" for n in range(count)]


def task(names: list[str], init: str, goal: str) -> str:
    return f"(:objects {' '.join(names)}) (:init {init}) (:goal (and {goal}))"


def one_layer(steps: int) -> Case:
    names = objects(steps)
    domain = """(:predicates (raw ?x) (done ?x))
      (:action do :parameters (?x) :precondition (raw ?x) :effect (and (not (raw ?x)) (done ?x)))"""
    problem = task(names, each("(raw {})", names), each("(done {})", names))
    return domain, problem, [f"(do {name})" for name in names]


def one_chain(steps: int) -> Case:
    names = objects(steps // 4)
    trip = ["(pick {} a)", "(move a b)", "(drop {} b)", "(move b a)"]
    problem = task(
        ["a", "b", *names], "(at a) " + each("(in {} a)", names), each("(in {} b)", names)
    )
    domain = FERRY.format("", "(not (in ?x ?r))", "(in ?x ?r)")
    return domain, problem, [step.format(name) for name in names for step in trip]


def shared_number(steps: int) -> Case:
    domain = """(:functions (stock) (sold)) (:action fill :effect (increase (stock) 1))
      (:action sell :precondition (>= (stock) 1)
        :effect (and (decrease (stock) 1) (increase (sold) 1)))"""
    problem = task([], "(= (stock) 0) (= (sold) 0)", f"(>= (sold) {steps // 2})")
    return domain, problem, ["(fill)"] * (steps // 2) + ["(sell)"] * (steps // 2)


def conditional_effects(steps: int) -> Case:
    names = objects(20)
    carried = "(forall (?x) (when (carry ?x) (and (not (in ?x ?a)) (in ?x ?b))))"
    trip = "(pick {0} a),(move a b),(drop {0} b),(pick {0} b),(move b a),(drop {0} a)"
    plan = [step for name in names for step in trip.format(name).split(",")]
    problem = task(["a", "b", *names], "(at a) " + each("(in {} a)", names), "")
    return FERRY.format(carried, "", ""), problem, (plan * steps)[:steps]


def recursive_axioms(steps: int) -> Case:
    names = objects(10)
    domain = """(:predicates (on ?a ?b) (above ?a ?b) (clear ?a))
      (:derived (above ?a ?b) (or (on ?a ?b) (exists (?c) (and (on ?a ?c) (above ?c ?b)))))
      (:derived (clear ?a) (not (exists (?b) (on ?b ?a))))
      (:action put :parameters (?a ?b)
        :precondition (and (clear ?a) (clear ?b) (not (above ?b ?a))) :effect (on ?a ?b))
      (:action lift :parameters (?a ?b)
        :precondition (and (clear ?a) (on ?a ?b)) :effect (not (on ?a ?b)))"""
    pairs = [f"o{n + 1} o{n}" for n in range(9)]
    plan = [f"(put {pair})" for pair in pairs] + [f"(lift {pair})" for pair in pairs[::-1]]
    return domain, task(names, "", ""), (plan * steps)[:steps]


def durative_actions(steps: int) -> Case:
    names, robots = objects(steps), ["r0", "r1", "r2", "r3"]
    domain = """(:predicates (free ?r) (raw ?x) (done ?x))
      (:durative-action do :parameters (?r ?x) :duration (= ?duration 2.5)
        :condition (and (at start (free ?r)) (over all (raw ?x)))
        :effect (and (at start (not (free ?r))) (at end (free ?r))
          (at end (not (raw ?x))) (at end (done ?x))))"""
    init = f"{each('(free {})', robots)} {each('(raw {})', names)}"
    plan = [f"{n // 4 * 2.501:.3f}: (do r{n % 4} o{n}) [2.5]" for n in range(steps)]
    return domain, task(robots + names, init, each("(done {})", names)), plan


def cpu_seconds(*words: object) -> float:
    command = [sys.executable, "-m", "goalward", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime


def main(steps: int, folder: Path) -> None:
    files = domain, problem, plan = [folder / name for name in ("d.pddl", "p.pddl", "plan")]
    print("| plan | `validate` | `explain` | `--json` | `--graph x.html` | `task.explain` |")
    print("|---|---|---|---|---|---|")
    for shape in (
        one_layer,
        one_chain,
        shared_number,
        conditional_effects,
        recursive_axioms,
        durative_actions,
    ):
        actions, contents, lines = shape(steps)
        domain.write_text(f"(define (domain d) {actions})")
        problem.write_text(f"(define (problem p) (:domain d) {contents})")
        plan.write_text("\n".join(lines))
        times = [cpu_seconds("validate", *files)]
        for more in ([], ["--json"], ["--graph", folder / "x.html"]):
            times.append(cpu_seconds("explain", domain, problem, "--plan", plan, *more))
        loaded, started = goalward.load(domain, problem), process_time()
        assert loaded.explain(plan).status == "ok"
        times.append(process_time() - started)
        print(f"| {shape.__name__.replace('_', ' ')} |", *(f"{time:.2f} |" for time in times))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000, Path(temporary))
