"""Runs the default or the optimal planner without some parts, to measure what they contribute.

    python benchmarks/without.py PART[,PART] DOMAIN PROBLEM PLANFILE [--optimal]

Give it to `plan bench` as a peer. A part is a member of the portfolio, or one of PARTS.
"""

import sys
from pathlib import Path

from goalward.frontend.reader import read_task
from goalward.frontend.source import read_source
from goalward.grounding.grounder import ground
from goalward.planners.numeric import NUMERIC
from goalward.planners.numeric_optimal import NUMERIC_OPTIMAL
from goalward.planners.optimal import OPTIMAL
from goalward.planners.satisficing import DEFAULT
from goalward.planners.solver import find_plan
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget

PARTS = "nothing lookahead landmarks novelty polish h2 dominance symmetries stubborn resources"
PARTS += " projections cartesian trades dives tunnels"


def main(parts: str, domain: str, problem: str, plan_file: str, *flags: str) -> None:
    without = frozenset(parts.split(","))
    members = DEFAULT.members + OPTIMAL.members + NUMERIC.members + NUMERIC_OPTIMAL.members
    known = {*PARTS.split(), *(member.name for member in members)}
    if not without <= known:
        sys.exit(f"the parts are: {', '.join(sorted(known))}")
    budget = Budget()
    task = ground(read_task(read_source(domain), read_source(problem))[0], budget)
    options = SearchOptions(optimal="--optimal" in flags, without=without)
    plan = find_plan(task, options, budget, Counts()).plan
    if plan is None:
        sys.exit("no plan")
    Path(plan_file).write_text("".join(f"{line}\n" for line in plan.lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
