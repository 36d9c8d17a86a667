"""What a loaded task holds and shows. planning.py adds what can be done with it."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from goalward.api.heuristics.own_heuristic import OwnHeuristic
from goalward.api.runs.run import Run
from goalward.api.states.atoms import read_call
from goalward.api.states.contents import goal_of, init_of, objects_of
from goalward.api.states.spaces import space_of
from goalward.api.states.state import Space, State
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.support.budget import Budget
from goalward.task.names import Call
from goalward.task.task import Task as GroundTask

if TYPE_CHECKING:  # solving needs neither
    from goalward.report.export.names import Numbering
    from goalward.report.ground_text import GroundAction


class TaskContents:
    """The number of a fact, variable or action is its place in a tuple that is sorted by name."""

    def __init__(self, problem: Problem, warnings: Sequence[Diagnostic]) -> None:
        self._problem = problem
        self.warnings = tuple(warnings)
        self._ground: GroundTask | None = None
        self._known_space: Space | None = None

    @classmethod
    def _around(cls, space: Space) -> Self:
        task = cls(space.problem, ())
        task._ground, task._known_space = space.task, space
        return task

    @property
    def objects(self) -> dict[str, str]:
        """The type of each, the domain's constants included. The dict is the caller's own."""
        return dict(self._objects)

    @cached_property
    def init(self) -> tuple[str, ...]:
        """The entries of its :init."""
        return init_of(self._problem)

    @cached_property
    def goal(self) -> tuple[str, ...]:
        """The conditions that must all hold in the end."""
        return goal_of(self._problem)

    @cached_property
    def facts(self) -> tuple[str, ...]:
        """The atoms that actions can change."""
        from goalward.report.export.names import numbered_atoms

        return numbered_atoms(self._grounded(), Budget()).names

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The numeric values that a search keeps in its states."""
        from goalward.report.export.names import numbered_variables

        return numbered_variables(self._grounded()).names

    @property
    def actions(self) -> tuple[str, ...]:
        """The ground actions. One whose precondition has a disjunction may be there repeatedly."""
        return self._numbered_actions.names

    def action(self, which: int | str | Call) -> "GroundAction":
        """The cost, precondition and effects of the action with this number or name."""
        from goalward.report.ground_text import ground_action

        names, originals = self._numbered_actions
        if isinstance(which, str | Call):
            name = str(read_call(str(which)))
            which = bisect_left(names, name)
            if names[which : which + 1] != (name,):
                raise ValueError(f"{name} is none of the task's ground actions")
        if not -len(names) <= which < len(names):
            raise IndexError(f"there is no action {which:,}: the task has {len(names):,}")
        return ground_action(self._grounded(), originals[which % len(names)])

    @property
    def initial_state(self) -> State:
        return self._space.initial()

    def __repr__(self) -> str:
        return f"<Task {self._problem.name} of domain {self._problem.domain.name}>"

    def __eq__(self, other: object) -> bool:
        """Tasks are equal if they were read from the same text, and changed in the same ways."""
        if not isinstance(other, TaskContents):
            return NotImplemented
        return self._problem is other._problem or self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __reduce__(self) -> tuple[Any, ...]:
        from goalward.api.states.pickling import reduced

        return reduced(self, self._pickled_parts)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @cached_property
    def _objects(self) -> dict[str, str]:
        return objects_of(self._problem)

    @cached_property
    def _pickled_parts(self) -> bytes:
        import pickle

        return pickle.dumps((self._problem, self.warnings))

    @cached_property
    def _digest(self) -> bytes:
        from goalward.api.states.pickling import digest_of

        return digest_of(self._problem)

    @cached_property
    def _numbered_actions(self) -> "Numbering":
        from goalward.report.export.names import numbered_actions

        return numbered_actions(self._grounded(), Budget())

    def _grounded(self, run: Run | None = None) -> GroundTask:
        # Two threads may both ground it. That gives equal tasks, and neither waits past its limit.
        if self._ground is None:
            self._ground = (run or Run()).ground(self._problem)
        return self._ground

    @property
    def _space(self) -> Space:
        if self._known_space is None:
            space: Any = space_of(self._problem, self._grounded())
            space.owner = self
            self._known_space = space
        assert self._known_space
        return self._known_space

    def _lend_space(self, heuristic: object) -> None:
        """A caller's function then gets states whose `task` is this one."""
        if isinstance(heuristic, OwnHeuristic):
            heuristic.space_of, heuristic.original = self._space_of, self._problem

    def _space_of(self, problem: Problem, ground: GroundTask) -> Space:
        assert problem is self._problem
        self._ground = self._ground or ground
        return self._space
