"""What does a ground action take at the peak of the whole process? Prints a table.

python benchmarks/footprint.py DOMAIN PROBLEM [DOMAIN PROBLEM]...

A search is stopped once it has begun, so that the figure is of its tables and not of its states.
"""

import subprocess
import sys

MEASURE = """
import sys
from pathlib import Path
from goalward.api.runs.ground_search import search
from goalward.api.runs.run import Run
from goalward.frontend.source import read_source
from goalward.search.options import SearchOptions
from goalward.support.system.memory import peak_bytes

run = Run()
problem = run.read(*(read_source(Path(name)) for name in sys.argv[1:3]))
task = run.ground(problem)


def stop_once_begun():
    if run.counts.total().expanded:
        raise KeyboardInterrupt


run.listeners.append(stop_once_begun)
try:
    if sys.argv[3:]:
        search(run, problem, task, SearchOptions(*sys.argv[3:]))
except KeyboardInterrupt:
    pass
print(task.n_actions, peak_bytes())
"""
MODES = ([], ["bfs"], ["greedy", "hff"], ["lazy", "hadd"])


def main() -> None:
    print("| task | actions | ground |", *(f"{' '.join(mode)} |" for mode in MODES[1:]))
    for domain, problem in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        cells = []
        for mode in MODES:
            command = [sys.executable, "-c", MEASURE, domain, problem, *mode]
            actions, peak = map(int, subprocess.check_output(command).split())
            cells.append(f"{peak / actions:.0f} |")
        print(f"| {problem} | {actions:,} |", *cells, flush=True)


if __name__ == "__main__":
    main()
