"""Takes the happenings of a temporal plan one by one, by the rules of PDDL 2.1.

All events of a happening read the state before it, and none may interfere with another. An
invariant must hold after its step's start, and after each happening before the step's end.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
    DURATION,
    Action,
    Arguments,
    Comparison,
    Effect,
    Number,
    Problem,
    exact,
)
from goalward.frontend.schedule import TimedStep
from goalward.frontend.walking import all_actions, function_terms, timed_effects
from goalward.validation.footprints import RIVALS, Clash, Fluents, Use, clashes
from goalward.validation.signatures import BadStep, Reading, Signatures
from goalward.validation.simulation import GroundAtom, Simulation
from goalward.validation.snaps import TRUE, Schema, SnapAction, When, durative_schema
from goalward.validation.timeline import SLACK, Event, Happening, happenings
from goalward.validation.updates import Conflict, NewValues, UndefinedEffect

Instance = tuple[SnapAction, Arguments]


class Outcome(NamedTuple):
    """What one event does."""

    event: Event
    instances: list[Instance]  # its own snap action, and at an end the spanning effects' too
    added: set[GroundAtom]
    deleted: set[GroundAtom]
    new: NewValues

    def writes(self) -> list[Use]:
        uses: list[Use] = [("adds", atom) for atom in self.added]
        uses += [("deletes", atom) for atom in self.deleted]
        for target, (_, update) in self.new.items():
            uses.append(("updates" if update.kind in ADDITIVE else "sets", target))
        return uses


class Unmet(NamedTuple):
    """The condition of this snap action, or of this invariant, is not true."""

    snap: SnapAction
    args: Arguments
    is_invariant: bool = False


class WrongDuration(NamedTuple):
    bound: Comparison
    binding: dict[str, str]


class Interference(NamedTuple):
    other: Event
    clash: Clash


Cause = BadStep | UndefinedEffect | Conflict | Unmet | WrongDuration | Interference


class Failure(Exception):
    """The execution stays in the state that shows the cause."""

    def __init__(self, event: Event, cause: Cause) -> None:
        super().__init__()
        self.event, self.cause = event, cause


class _Watch:
    """A condition that is to hold while a step runs: its invariant, or a spanning effect's."""

    def __init__(self, step: int, condition: Instance, reward: SnapAction | None) -> None:
        self.step, self.condition = step, condition
        self.reward = reward  # the spanning effect, which is lost if the condition ever fails
        self.is_active = True


class Execution:
    """Starts in the initial state. Call `take` with each of `happenings` in turn.

    Where several readings of a step can start, `picks` says which to take, and `forks` records
    how many there were.
    """

    def __init__(
        self, problem: Problem, steps: Sequence[TimedStep], picks: Sequence[int] = ()
    ) -> None:
        domain = problem.domain
        self.problem = problem
        self.simulation = Simulation(problem)
        effects = [effect for action in all_actions(domain) for effect in action.effects]
        effects += timed_effects(problem)
        self.fluents = Fluents(self.simulation.database, effects)
        self._slack = self.simulation.database.slack
        self._slack.functions, self._slack.amount = timed_functions(effects), SLACK
        lasting = {action.name for action in domain.durative_actions}
        # Planners print a duration after an instant action too.
        self.steps = [
            step if step.name in lasting else step._replace(duration=None) for step in steps
        ]
        self.happenings = happenings(self.steps, problem.timed)
        self.forks: list[int] = []
        self.readings: dict[int, Reading] = {}  # of the steps that have started
        self.history: list[tuple[Number, list[Outcome]]] = []  # of the happenings taken
        schemas = [Schema(action, SnapAction(self.fluents, action)) for action in domain.actions]
        schemas += [durative_schema(self.fluents, action) for action in domain.durative_actions]
        self._schemas = {id(schema.start.action): schema for schema in schemas}
        self._signatures = Signatures(
            self.simulation.database, [schema.start.action for schema in schemas]
        )
        self._picks = picks
        self._duration = self.simulation.database.tables[DURATION]
        self._running: dict[int, tuple[Instance, list[_Watch]]] = {}  # each step's end
        self._watchers: defaultdict[GroundAtom, list[_Watch]] = defaultdict(list)
        self._due: list[_Watch] = []  # to check after this happening

    def take(self, happening: Happening) -> list[Outcome]:
        """Raises Failure or TooLarge."""
        outcomes = [self._outcome(event) for event in happening.events]
        if len(outcomes) == 1:
            _, _, added, deleted, new = outcomes[0]
        else:
            self._check_interference(outcomes)
            added, deleted, new = self._together(outcomes)
        for event in happening.events:
            if event.kind == "end":
                for watch in self._running.pop(event.source)[1]:
                    watch.is_active = False
        flipped = self.simulation.flipped(added, deleted)
        self.simulation.apply(flipped, new)
        self.history.append((happening.time, outcomes))
        self._check_invariants([*flipped, *new])
        return outcomes

    def footprint(self, outcome: Outcome) -> list[Use]:
        """All that an event uses. Ask before its happening is applied."""
        self.bind_duration(outcome.event)
        uses = outcome.writes()
        for snap, args in outcome.instances:
            uses += snap.reads(self.simulation, args)
        return uses

    def preview(self, event: Event) -> Outcome | None:
        """What an event of the next happening would do, whatever its condition says."""
        with suppress(BadStep, UndefinedEffect, Conflict):
            if event.kind == "end" and event.source not in self._running:
                return None
            return self._fire(event, self._instances(event))
        return None

    def bind_duration(self, event: Event) -> None:
        """Gives ?duration the value that it has for the event's step."""
        if event.kind != "timed":
            self._duration[()] = self.steps[event.source].duration or 0

    def _outcome(self, event: Event) -> Outcome:
        try:
            instances = self._instances(event)
            if obstacle := self._obstacle(*instances[0]):
                raise Failure(event, obstacle)
            return self._fire(event, instances)
        except (BadStep, UndefinedEffect, Conflict) as fault:
            raise Failure(event, fault) from None

    def _instances(self, event: Event) -> list[Instance]:
        self.bind_duration(event)
        if event.kind == "timed":
            _, effect, position = self.problem.timed[event.source]
            return [(self._timed_snap(Action("", (), TRUE, (effect,), position)), ())]
        if event.kind == "end":
            end, watches = self._running[event.source]
            earned = [(w.reward, w.condition[1]) for w in watches if w.reward and w.is_active]
            return [end, *earned]
        schema, args = self._reading(self.steps[event.source])
        self.readings[event.source] = schema.action, args
        self._begin(event.source, schema, args)
        return [(schema.start, args)]

    def _timed_snap(self, action: Action) -> SnapAction:
        snap = SnapAction(self.fluents, action)
        self._schemas[id(action)] = Schema(
            action, snap
        )  # a simulation knows an action by its identity
        return snap

    def _reading(self, step: TimedStep) -> tuple[Schema, Arguments]:
        if step.start < 0 or (step.duration or 0) < 0:
            raise BadStep(f"its {'start' if step.start < 0 else 'duration'} is negative")
        schemas = [
            self._schemas[id(action)]
            for action in self._signatures.actions_for(step.name, step.arguments)
        ]
        fitting = [each for each in schemas if (each.end is None) == (step.duration is None)]
        if not fitting:
            if step.duration is None:
                raise BadStep(f"'{step.name}' is a durative action: give its duration, as in [1.5]")
            raise BadStep(f"with these arguments '{step.name}' is instant: give it no duration")
        if len(fitting) == 1 and not fitting[0].start.action.n_vars:
            return fitting[0], step.arguments
        readings = [
            (schema, args)
            for schema in fitting
            for args in self.simulation.completions(schema.start.action, step.arguments)
        ]
        if not readings:
            raise BadStep("no values of its :vars satisfy the precondition")
        able = [each for each in readings if not self._obstacle(each[0].start, each[1])]
        if len(able) < 2:
            return (able or readings)[0]
        self.forks.append(len(able))
        return able[self._picks[len(self.forks) - 1] if len(self.forks) <= len(self._picks) else 0]

    def _begin(self, step: int, schema: Schema, args: Arguments) -> None:
        if schema.end is None:
            return
        watches = [_Watch(step, (schema.invariant, args), None)] if schema.invariant else []
        for span in schema.spans:
            firings = sorted(span.at_start.firings(self.simulation, args))
            watches += [_Watch(step, (span.over_all, firing), span.end) for firing in firings]
        for watch in watches:
            snap, bound = watch.condition
            for _, subject in snap.reads(self.simulation, bound):
                self._watchers[subject].append(watch)
        self._due += watches
        self._running[step] = (schema.end, args), watches

    def _obstacle(self, snap: SnapAction, args: Arguments) -> Unmet | WrongDuration | None:
        if not self.simulation.applies(snap.action, args):
            return Unmet(snap, args)
        if bound := snap.broken_bound(args, self._duration.get((), 0)):
            return WrongDuration(bound, snap.binding(args))
        return None

    def _fire(self, event: Event, instances: list[Instance]) -> Outcome:
        new: NewValues = {}
        (snap, args), *others = instances
        added, deleted = self.simulation.fire(snap.action, args, new)
        for snap, args in others:
            more, fewer = self.simulation.fire(snap.action, args, new)
            added |= more
            deleted |= fewer
        return Outcome(event, instances, added, deleted, new)

    def _check_interference(self, outcomes: list[Outcome]) -> None:
        footprints = [self.footprint(outcome) for outcome in outcomes]
        if found := clashes(footprints) or list(self._triggers(outcomes)):
            clash = min(found)
            if outcomes[clash.one].event.kind == "timed":  # then it is the step that is at fault
                clash = clash.seen_by_other()
            raise Failure(
                outcomes[clash.one].event, Interference(outcomes[clash.other].event, clash)
            )

    def _triggers(self, outcomes: list[Outcome]) -> Iterator[Clash]:
        """Where one event would make an idle conditional effect of another fire."""
        whens = [
            (index, when, args)
            for index, outcome in enumerate(outcomes)
            for snap, args in outcome.instances
            for when in snap.whens
        ]
        writers = defaultdict(list)
        for index, outcome in enumerate(outcomes if whens else ()):
            for use in outcome.writes():
                writers[use].append(index)
        for index, when, args in whens:
            suspects = {
                other: Clash(index, other, subject, verb, rival)
                for verb, subject in when.might_read(args)
                for rival in RIVALS[verb]
                for other in writers.get((rival, subject), ())
                if other != index
            }
            self.bind_duration(outcomes[index].event)
            for other, clash in suspects.items():
                if self._is_swayed(when, args, outcomes[other]):
                    yield clash

    def _is_swayed(self, when: When, args: Arguments, other: Outcome) -> bool:
        simulation = self.simulation
        before = when.firings(simulation, args)
        change = simulation.difference(simulation.flipped(other.added, other.deleted), other.new)
        simulation.flip(change)
        try:
            return when.firings(simulation, args) != before
        except UndefinedEffect:
            return True
        finally:
            simulation.flip(change)

    def _together(
        self, outcomes: list[Outcome]
    ) -> tuple[set[GroundAtom], set[GroundAtom], NewValues]:
        tables = self.simulation.database.tables
        new: NewValues = {}
        for outcome in outcomes:
            for target, (value, update) in outcome.new.items():
                if target in new and update.kind in ADDITIVE:
                    name, row = target
                    value = exact(new[target][0] + value - tables[name][row])
                new[target] = value, update
        added = {atom for outcome in outcomes for atom in outcome.added}
        return added, {atom for outcome in outcomes for atom in outcome.deleted}, new

    def _check_invariants(self, changed: list[GroundAtom]) -> None:
        due, self._due = self._due, []
        for subject in changed:
            if watches := self._watchers.get(subject):
                watches[:] = [watch for watch in watches if watch.is_active]
                due += watches
        broken = []
        self._slack.amount = 0  # as in VAL, an invariant has none
        for watch in due:
            snap, args = watch.condition
            self._duration[()] = self.steps[watch.step].duration or 0
            if watch.is_active and not self.simulation.applies(snap.action, args):
                watch.is_active = False
                if watch.reward is None:
                    broken.append(watch)
        if broken:
            first = min(broken, key=lambda watch: watch.step)
            raise Failure(Event("start", first.step), Unmet(*first.condition, is_invariant=True))
        self._slack.amount = SLACK


def timed_functions(effects: list[Effect]) -> set[str]:
    """The functions whose values depend on ?duration, directly or not."""
    updates = [update for effect in effects for update in effect.updates]
    found = {DURATION}
    while (
        more := {
            update.target.name
            for update in updates
            if any(term.name in found for term in function_terms(update.amount))
        }
        - found
    ):
        found |= more
    return found - {DURATION}
