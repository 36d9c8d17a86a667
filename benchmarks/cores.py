"""What more cores would give, by counted work, on a machine that does not have them.

    python benchmarks/cores.py DOMAIN PROBLEM [--optimal]

It solves the task on one core and notes each turn's work. Then it deals those turns to 2, 4 and 8
cores, each as soon as it could start. All other work, from grounding to the polish, stays serial.
Reading, validation and the building of shared tables are not counted work, and are left out.
"""

import sys
from collections import defaultdict
from heapq import heappop, heappush
from typing import NamedTuple

from goalward.frontend.reader import read_task
from goalward.frontend.source import read_source
from goalward.grounding.grounder import ground
from goalward.planners import parallel_race
from goalward.planners.portfolio import Member
from goalward.planners.race import Race, Report, Turn
from goalward.planners.solver import find_plan
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget


class Job(NamedTuple):
    member: Member
    round: int
    work: int


JOBS: defaultdict[Race, list[Job]] = defaultdict(list)


class NotingRace(Race):
    def _play(self, turn: Turn) -> Report | None:
        before = self._budget.work
        report = super()._play(turn)
        JOBS[self].append(Job(turn.member, turn.round, self._budget.work - before))
        return report


def waits_for(job: Job, other: Job) -> bool:
    rounds_ahead = job.round - other.round
    is_needed = other.member.name in (job.member.name, *job.member.reads)
    return rounds_ahead > (0 if is_needed else parallel_race.FURTHEST_AHEAD)


def makespan(jobs: list[Job], cores: int) -> int:
    waiting = sorted(jobs, key=lambda job: (job.round, -job.work))
    running: list[tuple[int, int, Job]] = []
    now = 0
    while waiting or running:
        unfinished = [job for *_, job in running] + waiting
        ready = (job for job in waiting if not any(waits_for(job, each) for each in unfinished))
        if len(running) < cores and (job := next(ready, None)):
            waiting.remove(job)
            heappush(running, (now + job.work, len(waiting), job))
        else:
            now = heappop(running)[0]
    return now


def main(domain: str, problem: str, *flags: str) -> None:
    parallel_race.Race = NotingRace  # type: ignore[misc]
    budget = Budget()
    task = ground(read_task(read_source(domain), read_source(problem))[0], budget)
    find_plan(task, SearchOptions(optimal="--optimal" in flags), budget, Counts())
    serial = budget.work - sum(job.work for jobs in JOBS.values() for job in jobs)
    for cores in (2, 4, 8):
        work = serial + sum(makespan(jobs, cores) for jobs in JOBS.values())
        print(f"{cores} cores: {budget.work / work:.2f} times as fast")


if __name__ == "__main__":
    main(*sys.argv[1:])
