"""Does the whole command's cost grow with the task? Prints CPU time and memory at N and 10 N.

python benchmarks/proportion.py [SHAPE...]
"""

import os
import subprocess
import sys
from collections.abc import Callable
from multiprocessing import Process
from pathlib import Path
from tempfile import TemporaryDirectory

DOMAIN = """(define (domain errands)
  (:predicates (at ?x) (road ?x ?y) (near ?x ?y) (open ?x) (done ?x))
  (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
    :effect (and (not (at ?x)) (at ?y)))
  (:action finish :parameters (?x) :precondition (open ?x) :effect (and (not (open ?x)) (done ?x))))
"""


def each(template: str, count: int) -> str:
    return " ".join(template.format(n=n, next=n + 1) for n in range(count))


def problem(objects: int, init: str, goal: str) -> str:
    return (
        f"(define (problem p) (:domain errands) (:objects {each('o{n}', objects + 1)})\n"
        f"(:init (at o0) {init})\n(:goal (and {goal})))"
    )


def init_facts(size: int) -> str:
    facts = " ".join(f"(near o{n % 1000} o{n // 1000})" for n in range(size))
    return problem(1000, f"(road o0 o1) {facts}", "(at o1)")


def objects(size: int) -> str:
    return problem(size, each("(open o{n})", size), "(done o1)")


def goal_size(size: int) -> str:
    return problem(size, each("(open o{n})", size), each("(done o{n})", size))


def plan_length(size: int) -> str:
    return problem(size, each("(road o{n} o{next}) (road o{next} o{n})", size), f"(at o{size})")


SIZES = {init_facts: 100_000, objects: 10_000, goal_size: 3000, plan_length: 3000}


def write(path: Path, shape: Callable[[int], str], size: int) -> None:
    path.write_text(shape(size))


def measure(*args: object) -> str:
    command = [sys.executable, "-m", "goalward", *map(str, args)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        return f"exit {os.waitstatus_to_exitcode(status)}"
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss >> 10} MiB"


def main() -> None:
    with TemporaryDirectory() as folder:
        domain, task, plan = (Path(folder, name) for name in ("domain", "problem", "plan"))
        domain.write_text(DOMAIN)
        for shape, usual in SIZES.items():
            if sys.argv[1:] and shape.__name__ not in sys.argv:
                continue
            for size in (usual, 10 * usual):
                # Elsewhere, because a child's peak memory starts at this process's.
                writer = Process(target=write, args=(task, shape, size))
                writer.start()
                writer.join()
                solving = measure(domain, task, plan, "--time-limit", 20)
                validating = measure("validate", domain, task, plan)
                print(f"| {shape.__name__} | {size:,} | {solving} | {validating} |", flush=True)


if __name__ == "__main__":
    main()
