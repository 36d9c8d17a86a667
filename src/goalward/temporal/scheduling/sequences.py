"""Whole sequences: on a timeline, and in another simplification of their task."""

from typing import NamedTuple

from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool
from cython.cimports.goalward.support.native import copy_words
from cython.cimports.goalward.task.task import Task
from cython.cimports.goalward.temporal.scheduling.timeline import Timeline

from goalward.temporal.scheduling.parting import part_events


class Sequence(NamedTuple):
    """Actions that apply in turn, with the earliest times for them, in ticks."""

    actions: list[int]
    starts: list[int]
    ends: list[int]
    makespan: int
    tardiness: int  # 0, unless the timeline was lenient


def scheduled(timeline: Timeline, actions: list[int]) -> Sequence | None:
    """None if the steps are no plan, or cannot be given times."""
    transitions: Transitions = timeline.events.transitions
    pool: Pool = Pool()
    words = transitions.layout.words
    state, successor = pool.words(words), pool.words(words)
    copy_words(state, transitions.initial, words)
    timeline.clear()
    for action in actions:
        if not (transitions.allows(state, action) and timeline.push(action, state)):
            return None
        transitions.apply(state, action, successor)
        state, successor = successor, state
    if not (transitions.is_goal(state) and part_events(timeline)):
        return None
    starts = [timeline.start(index) for index in range(timeline.size())]
    ends = [timeline.end(index) for index in range(timeline.size())]
    return Sequence(actions, starts, ends, timeline.makespan(), timeline.tardiness())


def by_labels(transitions: Transitions, labels: list[int]) -> list[int]:
    """The plan with these labels, which is one of a simplification of the task."""
    pool: Pool = Pool()
    words = transitions.layout.words
    state, successor = pool.words(words), pool.words(words)
    copy_words(state, transitions.initial, words)
    applicable: Ints = Ints()
    actions = []
    for label in labels:
        transitions.applicable(state, applicable)
        for action in applicable.data[: applicable.size]:
            if transitions.task.action_label.data[action] == label:
                actions.append(action)
                transitions.apply(state, action, successor)
                state, successor = successor, state
                break
    return actions


def with_goals(task: Task, facts: list[int]) -> Task:
    other: Task = task.copy()
    other.goal = Ints(sorted(set(facts)))
    return other
