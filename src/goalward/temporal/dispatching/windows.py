"""When the literals that only timed effects make true can hold."""

from collections import defaultdict
from collections.abc import Iterator

from goalward.frontend.model import Effect, Problem
from goalward.task.names import Call, GroundLiteral
from goalward.temporal.compiling.symbols import end_effects
from goalward.temporal.scheduling.ticks import in_ticks

Window = tuple[int, int | None]  # in ticks; None if it never closes


def time_windows(problem: Problem) -> dict[GroundLiteral, list[Window]]:
    domain = problem.domain
    effects = [effect for action in domain.actions for effect in action.effects]
    for action in domain.durative_actions:
        effects += (*action.start.effects, *end_effects(action))
    achievable = {(each.atom.name, each.positive) for e in effects for each in _made_true(e)}
    windows: defaultdict[GroundLiteral, list[Window]] = defaultdict(list)
    init = {(name, args) for name, rows in problem.init.items() for args in rows}
    for time, effect, position in problem.timed:
        for literal in _made_true(effect):
            if literal not in windows:
                windows[literal._replace(positive=literal.atom in init)].append((0, None))
            opened, closed = (
                windows[literal],
                windows[literal._replace(positive=not literal.positive)],
            )
            if not opened or opened[-1][1] is not None:
                opened.append((in_ticks(time, position), None))
            if closed and closed[-1][1] is None:
                closed[-1] = closed[-1][0], in_ticks(time, position)
    return {k: v for k, v in windows.items() if (k.atom.name, k.positive) not in achievable}


def _made_true(effect: Effect) -> Iterator[GroundLiteral]:
    for is_add, atoms in ((True, effect.adds), (False, effect.deletes)):
        yield from (GroundLiteral(Call(atom.predicate, atom.args), is_add) for atom in atoms)
