"""What the default does to its first plan: a moment's search for a cheaper one.

One narrow beam goes first. Then two methods get a slice of work each, and another whenever they
have gained. Gains also raise what they may spend together, so a poor plan gets more time.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from goalward.planners.portfolio import Setting
from goalward.plans.job import Job
from goalward.plans.shortening import Neighbourhood
from goalward.search.engine import Counts

# All were found by trial on competition tasks. A slice is about a millisecond in a small one.
LEAST_SLICE, SLICE_PER_MENTION, SLICE_PER_STEP = 500_000, 10, 1000
SLICE_SHARE = 70  # it also has one part in so many of the work that the plan took
SLICES = 6  # for the two methods together, and one more for each per cent that is gained
BEAM_SLICES, BEAM_WIDTH = 7, 16
# All together take no more than this, so that they stay a small part of a long run.
MOST_WORK, MOST_PER_MENTION, MOST_SHARE = 20_000_000, 20, 50
NUMERIC_NEARBY = 5_000_000
TINY, TINY_WORK = 500, 300_000  # a task with so few actions may have few enough states to try all


def polish(setting: Setting, work_so_far: int) -> None:
    """Improve `setting.best`. It hears only of the last plan, since each is validated."""
    assert setting.best
    transitions, best = setting.transitions, setting.best.copy()
    with suppress(MemoryError):
        best.offer(transitions, best.actions)
        job = Job(transitions, best, Counts(), setting.options.seed)
        if not _tries_all_states(job):
            _take_turns(job, work_so_far)
    setting.best.take(transitions, best.actions)


def _tries_all_states(job: Job) -> bool:
    if job.task.n_actions > TINY:
        return False
    graph = Neighbourhood(job.transitions, job.best.actions)
    graph.grow(TINY_WORK)
    job.best.offer(job.transitions, graph.cheapest_plan())
    return graph.is_complete


def _take_turns(job: Job, work_so_far: int) -> None:
    from goalward.plans.methods import look_nearby, reinsertion

    best, budget, size, first_cost = job.best, job.budget, job.task.size, job.best.cost
    work = LEAST_SLICE + SLICE_PER_MENTION * size + SLICE_PER_STEP * len(best.actions)
    work += work_so_far // SLICE_SHARE
    most = MOST_WORK + MOST_PER_MENTION * size + work_so_far // MOST_SHARE
    stop, reinserting = budget.work + most, reinsertion(job)
    turns: deque[Callable[[], bool]] = deque([lambda: job.run(reinserting, work)])
    if job.task.numbers is None:
        _send_beam(job, work, stop)
        turns.appendleft(lambda: job.run(look_nearby(job, work, is_narrow=True), most))
        started = budget.work
    else:  # a corridor leaves numbers free, and beams are slow to set up
        started = budget.work
        job.run(look_nearby(job, NUMERIC_NEARBY + work_so_far // MOST_SHARE, is_narrow=False), most)
    while turns:
        cost = best.cost
        per_cent = 100 * (1 - cost / first_cost) if first_cost > 0 else 0
        if budget.work >= min(started + work * (SLICES + per_cent), stop):
            return
        turn = turns.popleft()
        turn()
        if best.cost < cost:
            turns.append(turn)


def _send_beam(job: Job, work: int, stop: int) -> None:
    """In the whole task or else in the corridor, if it can end: a layer reads about all of one.

    A beam gains nothing before its end, so it may take longer while its forecast is good.
    """
    from goalward.plans.methods import Beam, beam_once
    from goalward.plans.subtasks import corridor

    largest, part = BEAM_SLICES * work // (len(job.best.actions) + 1), None
    if job.task.size > largest:
        part = corridor(job.transitions, [job.best.actions])
        if part.task.size > largest:
            return
    tries = beam_once(job, Beam(is_choosy=True, by_steps=True, doubt=1), BEAM_WIDTH, part)
    stop = min(job.budget.work + 3 * BEAM_SLICES * work // 2, stop)
    while job.run(tries, work // 2) and job.budget.work < stop:
        pass
