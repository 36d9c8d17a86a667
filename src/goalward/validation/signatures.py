"""Which actions a step may stand for, going by its name and its arguments."""

from collections.abc import Iterable

from goalward.frontend.checking.hierarchy import show_types
from goalward.frontend.model import Action, Arguments, DurativeAction
from goalward.frontend.printing import show_call
from goalward.frontend.syntax.document import counted, suggestion
from goalward.validation.queries import Database
from goalward.validation.reasons import MAX_PARTS_NAMED

Reading = tuple[Action | DurativeAction, Arguments]  # what a step stands for, with all arguments


class BadStep(Exception):
    def __init__(self, reason: str, unsatisfied: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.unsatisfied = unsatisfied


class Signatures:
    def __init__(self, database: Database, actions: Iterable[Action]) -> None:
        self.database = database
        self.actions: dict[str, list[Action]] = {}
        for action in actions:
            self.actions.setdefault(action.name, []).append(action)

    def actions_for(self, name: str, args: Arguments) -> list[Action]:
        """Those of the step's name that take its arguments."""
        named = self.actions.get(name)
        if named is None:
            hint = suggestion(name, self.actions)
            raise BadStep(f"there is no action '{name}'{hint}")
        fitting = [action for action in named if self.misfit(action, args) is None]
        if not fitting:
            raise joined([(each, BadStep(str(self.misfit(each, args)))) for each in named])
        return fitting

    def misfit(self, action: Action, args: Arguments) -> str | None:
        size = len(action.parameters)
        if len(args) not in (size, size - action.n_vars):
            form = show_call(action.name, (name for name, _ in action.parameters))
            wanted = f"{size - action.n_vars} or " * bool(action.n_vars) + counted(size, "argument")
            return f"'{action.name}' takes {wanted}, not {len(args)}: {form}"
        objects, members = self.database.problem.objects, self.database.members
        for (variable, types), value in zip(action.parameters, args, strict=False):
            if value not in members(types):
                if value not in objects:
                    return f"there is no object '{value}'{suggestion(value, objects)}"
                return (
                    f"'{value}' is of type {show_types(objects[value])}, "
                    f"but {variable} must be of type {show_types(types)}"
                )
        return None


def joined(failures: list[tuple[Action, BadStep]]) -> BadStep:
    """Why each action of one name fails."""
    if len({str(bad) for _, bad in failures}) == 1:
        return failures[0][1]
    reasons = [f"as the action of line {action.position.line}, {bad}" for action, bad in failures]
    unsatisfied = dict.fromkeys(part for _, bad in failures for part in bad.unsatisfied)
    return BadStep("; ".join(reasons[:MAX_PARTS_NAMED]), tuple(unsatisfied))
