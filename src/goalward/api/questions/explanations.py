"""What a caller can ask to see besides the plan: a trace, a graph and towers."""

import math
from collections.abc import Iterable
from itertools import islice
from os import PathLike

from goalward.api.options import OptionError, heuristic_of
from goalward.api.questions.graph_file import graph_file
from goalward.api.states.spaces import space_of
from goalward.explain.trace.recorder import Recorder
from goalward.explain.trace.trace import Trace
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.frontend.printing import show_number
from goalward.frontend.syntax.document import counted, suggestion
from goalward.plans.plan import Plan
from goalward.report.diagrams.drawing import drawing_of
from goalward.report.diagrams.formats import FORMATS
from goalward.report.diagrams.towers import Towers
from goalward.report.result import Result
from goalward.search.options import TRACE_LIMIT, SearchOptions
from goalward.task.task import Task

MOST_ARCS = 400  # unless the limit is set. Mermaid refuses over 500, and layouts grow slow
MOST_PICTURES = 200


class Explanations:
    """`prepare` it before the search. Afterwards, `add_to` the result and `write_graph`."""

    def __init__(
        self,
        trace: bool,
        trace_limit: int | None,
        graph: str | PathLike[str] | None,
        towers: str | None,
        picks_engine: bool,
    ) -> None:
        if trace_limit is not None and not (trace or graph is not None):
            raise OptionError("the trace limit is for a trace or a graph: ask for one as well")
        if trace_limit is not None and not (isinstance(trace_limit, int) and trace_limit > 0):
            raise OptionError("the trace limit must be a whole number above 0")
        self._file = graph_file(graph)
        self.graph = self._file.path if self._file else None
        self._wants_trace, self._limit, self._picks_engine = trace, trace_limit, picks_engine
        self._predicates = [] if towers is None else towers.lower().replace(",", " ").split()
        if towers is not None and len(self._predicates) not in (1, 2):
            raise OptionError("towers takes one predicate or two, as in on,holding")
        self._notes: list[str] = []
        self._recorder: Recorder | None = None
        self._towers: Towers | None = None
        self._graph_text: str | None = None

    def prepare(self, problem: Problem, task: Task, options: SearchOptions) -> SearchOptions:
        if self._predicates:
            on, held = self._predicates[0], next(iter(self._predicates[1:]), None)
            _check_predicates(problem, on, held)
            self._space = space_of(problem, task)
            self._towers = Towers(on, held, self._space.atoms.values())
        if not (self._wants_trace or self.graph):
            return options
        weight = f" (weight {show_number(options.weight)})" if options.search == "wastar" else ""
        heuristic = heuristic_of(options)
        self._title = f"{options.search}{weight}{f' with {heuristic}' if heuristic else ''}"
        if self._picks_engine:
            self._notes.append(f"only a textbook engine can be followed, so this is {self._title}")
        self._recorder = Recorder(options, self._limit or TRACE_LIMIT)
        return options._replace(observer=self._recorder)

    def add_to(self, result: Result, plan: Plan | None) -> Result:
        notes = list(self._notes)
        if self._towers and plan:
            result = result._replace(towers=self._pictures(plan, notes))
        if self._recorder:
            trace = self._recorder.trace(self._title)
            if self._wants_trace:
                result = result._replace(trace=trace)
                if trace.is_cut:
                    notes.append(_cut("trace", len(trace.steps)))
            if self._file:
                self._draw(self._file.suffix, trace, plan, notes)
        added = [Diagnostic("note", note) for note in notes]
        return result._replace(diagnostics=added + result.diagnostics)

    def write_graph(self) -> None:
        """Raises OSError. Nothing is written if the run ended before its search."""
        if self._file and self._graph_text:
            self._file.write(self._graph_text)

    def _picture(self, facts: Iterable[str]) -> str:
        """Of a state with these facts, and those that never change."""
        assert self._towers
        space = self._space
        atoms = map(space.atoms.get, space.constant.union(facts))  # a value is no atom
        return self._towers.draw(filter(None, atoms))

    def _pictures(self, plan: Plan, notes: list[str]) -> list[str]:
        steps = islice(self._space.follow(plan), MOST_PICTURES)
        states = [self._space.initial(), *(step.state for step in steps)]
        if len(plan.steps) > MOST_PICTURES:
            notes.append(f"towers are drawn for the first {MOST_PICTURES} steps only")
        return [self._picture(state.facts) for state in states]

    def _draw(self, suffix: str, trace: Trace, plan: Plan | None, notes: list[str]) -> None:
        drawing = drawing_of(
            trace,
            None if plan is None else len(plan.steps),
            math.inf if self._limit else MOST_ARCS,
            self._picture if self._towers else None,
        )
        if drawing.is_cut:
            notes.append(_cut("graph", len(drawing.steps)))
        self._graph_text = FORMATS[suffix](drawing)


def _cut(what: str, n_steps: int) -> str:
    return f"the {what} stops after {counted(n_steps, 'step')}; raise the trace limit to see more"


def _check_predicates(problem: Problem, on: str, held: str | None) -> None:
    predicates = problem.domain.predicates
    for name in filter(None, (on, held)):
        if name not in predicates:
            raise OptionError(
                f"towers: there is no predicate '{name}'{suggestion(name, predicates)}"
            )
        if name in problem.domain.strata:
            raise OptionError(f"towers: '{name}' is derived; name a predicate that actions change")
    if len(predicates[on]) != 2:
        raise OptionError(f"towers: '{on}' must take two arguments, a block and what it is on")
    if held and not predicates[held]:
        raise OptionError(f"towers: '{held}' must take the block as its last argument")
