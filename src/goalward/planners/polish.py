"""What the default does to its first plan: a moment's search for a cheaper one.

Three methods get a slice of work each, and another whenever they have gained. Gains also raise
what all may spend together, so a poor plan gets more time than a good one.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

from goalward.planners.portfolio import Setting
from goalward.plans.job import Job
from goalward.plans.shortening import Neighbourhood
from goalward.search.engine import Counts

# All were found by trial on competition tasks.
LEAST_SLICE = 650_000
SLICE_PER_MENTION, SLICE_PER_STEP = 10, 2000
SLICE_SHARE = 150  # a slice also has one part in so many of the work that the plan took
SLICES = 6  # for all together, and one more for each per cent that is gained
BEAM_SLICES, BEAM_WIDTH = 4, 32  # a beam gains nothing until it ends, so it gets several at once
# So that a long run's polish stays a small part of it.
MOST_WORK, MOST_PER_MENTION, MOST_SHARE = 40_000_000, 60, 20
TINY, TINY_WORK = 500, 300_000  # a task with so few actions may have few enough states to try all


def polish(setting: Setting, work_so_far: int) -> None:
    """Improve `setting.best`. It hears only of the last plan, since each is validated."""
    assert setting.best
    transitions, best = setting.transitions, setting.best.copy()
    with suppress(MemoryError):
        best.offer(transitions, best.actions)
        job = Job(transitions, best, Counts(), setting.options.seed)
        if not _tries_all_states(job):
            _take_turns(job, work_so_far, setting.options.without)
    setting.best.take(transitions, best.actions)


def _tries_all_states(job: Job) -> bool:
    if job.task.n_actions > TINY:
        return False
    graph = Neighbourhood(job.transitions, job.best.actions)
    graph.grow(TINY_WORK)
    job.best.offer(job.transitions, graph.cheapest_plan())
    return graph.is_complete


def _take_turns(job: Job, work_so_far: int, without: frozenset[str]) -> None:
    from goalward.plans.methods import look_nearby, reinsertion

    best, budget, size = job.best, job.budget, job.task.size
    work = LEAST_SLICE + SLICE_PER_MENTION * size + SLICE_PER_STEP * len(best.actions)
    work += work_so_far // SLICE_SHARE
    most = MOST_WORK + MOST_PER_MENTION * size + work_so_far // MOST_SHARE
    reinserting = reinsertion(job)
    turns: dict[str, Callable[[], object]] = {
        "beams": lambda: job.run(_beam(job, BEAM_SLICES * work), BEAM_SLICES * work),
        "nearby": lambda: job.run(look_nearby(job, work, is_narrow=True), most),
        "reinsertion": lambda: job.run(reinserting, work),
    }
    if job.task.numbers is not None:  # a corridor leaves numbers free, and so is hardly narrower
        turns["nearby"] = lambda: job.run(look_nearby(job, (SLICES - 1) * work, False), most)
        turns = dict(reversed(turns.items()))
    queue = deque(name for name in turns if name not in without)
    started, first_cost, gained = budget.work, best.cost, 0.0
    while queue and budget.work - started < min(work * (SLICES + 100 * gained), most):
        name, cost = queue.popleft(), best.cost
        turns[name]()
        if best.cost < cost:
            gained = float(1 - best.cost / first_cost) if first_cost > 0 else 0
            if name != "beams":  # it would find much the same again
                queue.append(name)


def _beam(job: Job, work: int) -> Iterator[None]:
    """In the whole task or else in the corridor, if it can end: a layer reads about all of one."""
    from goalward.plans.methods import Beam, beam_once
    from goalward.plans.subtasks import corridor

    length, part = len(job.best.actions), None
    if job.task.size * length > work:
        part = corridor(job.transitions, [job.best.actions])
        if part.task.size * length > work:
            return
    yield from beam_once(job, Beam(True, by_steps=job.task.has_equal_costs), BEAM_WIDTH, part)
