"""Gathers what is known of a plan's events by the steps that they belong to."""

from collections.abc import Sequence

from goalward.explain.plan.course import Course, Event
from goalward.explain.plan.dependencies import Dependencies
from goalward.explain.plan.explanation import ExplainedStep, Explanation, Support
from goalward.explain.plan.history import START
from goalward.explain.plan.order import Precedences, depths
from goalward.explain.plan.trials import MOST_STEPS, loosened
from goalward.frontend.model import Action, Problem
from goalward.frontend.printing import show_call
from goalward.validation.verdict import Interpretation, Poll, Verdict

WORLD = -1  # owns the timed initial literals


def explain_sequence(problem: Problem, plan: Interpretation, poll: Poll) -> Explanation:
    """For a valid plan of a task without time."""
    events = [Event(action, args) for action, args in plan.readings if isinstance(action, Action)]
    course = Course(problem, events, poll)
    for event in events:
        course.take(event)
    course.finish(len(events))
    dependencies = Dependencies(course, poll)
    steps = explained_steps(plan, course, dependencies, range(len(events) + 1))
    direct, is_minimal = dependencies.order.reduced(len(events), poll), False
    if len(events) <= MOST_STEPS:
        before, is_minimal = loosened(problem, events, direct, plan.verdict.metric, poll)
        direct = _adopt(before, steps).reduced(len(events), poll)
    return explanation_of(steps, direct, plan.verdict)._replace(minimal=is_minimal)


def _adopt(before: list[list[int]], steps: list[ExplainedStep]) -> Precedences:
    """The order with these steps `before` each. A support that it does not keep only helps."""
    order = Precedences(len(steps))
    for index, step in enumerate(steps):
        order.require(before[index], [index])
        step.helps.extend(s for s in step.supports if s.step and index not in before[s.step - 1])
        step.supports[:] = [each for each in step.supports if each not in step.helps]
    return order


def explained_steps(
    plan: Interpretation, course: Course, dependencies: Dependencies, owners: Sequence[int]
) -> list[ExplainedStep]:
    """`owners` has each event's step, from 0, or WORLD. The goal comes after the last step."""
    needed, goal = dependencies.needed(owners), len(plan.readings)
    steps = [
        ExplainedStep(show_call(action.name, args), [], [], [], [], [], index in needed, [])
        for index, (action, args) in enumerate(plan.readings)
    ]
    for owner, record in zip(owners[:-1], course.records, strict=False):
        if owner != WORLD:
            step = steps[owner]
            step.adds.extend(record.adds)
            step.deletes.extend(record.deletes)
            step.values.extend(record.values)
    links = dependencies.links([owner in needed for owner in owners])
    for maker, fact, reader in dict.fromkeys(
        (WORLD if maker == START else owners[maker], fact, owners[reader])
        for maker, fact, reader in links
    ):
        if maker not in (WORLD, reader):
            steps[maker].supports.append(Support(fact, None if reader == goal else reader + 1))
        elif maker != reader != goal:
            steps[reader].given.append(fact)
    return steps


def explanation_of(
    steps: list[ExplainedStep], direct: list[list[int]], verdict: Verdict
) -> Explanation:
    """`direct` has, for each step from 0, those that directly precede it."""
    order = sorted([(i + 1, j) for j, before in enumerate(direct, start=1) for i in before])
    levels = depths(direct)
    layers: list[list[int]] = [[] for _ in range(max(levels, default=-1) + 1)]
    for number, level in enumerate(levels, start=1):
        layers[level].append(number)
    return Explanation("ok", steps, order, layers, verdict, [])
