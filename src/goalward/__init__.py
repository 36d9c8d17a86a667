"""goalward: a classical, numeric and temporal planner.

>>> import goalward
>>> result = goalward.solve("domain.pddl", "problem.pddl", optimal=True)
>>> result.plan, result.cost

`load` reads a task once, to search it many times or step through it. `validate` checks a plan.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from goalward.api.heuristics.batches import batched as batched
    from goalward.api.options import OptionError as OptionError
    from goalward.api.planning import Task as Task
    from goalward.api.planning import load as load
    from goalward.api.planning import solve as solve
    from goalward.api.planning import validate as validate
    from goalward.api.questions.estimator import Heuristic as Heuristic
    from goalward.api.questions.exporting import Exported as Exported
    from goalward.api.questions.inspection import StateSpace as StateSpace
    from goalward.api.questions.inspection import TooManyStatesError as TooManyStatesError
    from goalward.api.questions.why_not import WhyNot as WhyNot
    from goalward.api.solving import Options as Options
    from goalward.api.states.arrays import States as States
    from goalward.api.states.state import State as State
    from goalward.api.states.state import Step as Step
    from goalward.api.states.state import StepError as StepError
    from goalward.explain.audit.audit import Audit as Audit
    from goalward.explain.audit.relaxed import Relaxed as Relaxed
    from goalward.explain.plan.explanation import Explanation as Explanation
    from goalward.explain.trace.trace import Trace as Trace
    from goalward.frontend.diagnostics import Diagnostic as Diagnostic
    from goalward.frontend.diagnostics import InputError as InputError
    from goalward.frontend.diagnostics import UnsupportedError as UnsupportedError
    from goalward.frontend.schedule import TimedStep as TimedStep
    from goalward.report.ground_text import GroundAction as GroundAction
    from goalward.report.result import Alternative as Alternative
    from goalward.report.result import Result as Result
    from goalward.report.result import Seconds as Seconds
    from goalward.task.names import Call as Call
    from goalward.validation.validator import Verdict as Verdict

__version__ = "0.1.0"

# A module is imported when one of its names is first used, so that the command starts quickly.
_NAMES = {
    "api.states.arrays": ("States",),
    "api.heuristics.batches": ("batched",),
    "api.questions.estimator": ("Heuristic",),
    "api.questions.exporting": ("Exported",),
    "api.questions.inspection": ("StateSpace", "TooManyStatesError"),
    "report.ground_text": ("GroundAction",),
    "api.options": ("OptionError",),
    "api.planning": ("Task", "load", "solve", "validate"),
    "api.solving": ("Options",),
    "report.result": ("Alternative", "Result", "Seconds"),
    "frontend.schedule": ("TimedStep",),
    "api.states.state": ("State", "Step", "StepError"),
    "explain.audit.audit": ("Audit",),
    "explain.audit.relaxed": ("Relaxed",),
    "api.questions.why_not": ("WhyNot",),
    "explain.plan.explanation": ("Explanation",),
    "explain.trace.trace": ("Trace",),
    "task.names": ("Call",),
    "validation.validator": ("Verdict",),
    "frontend.diagnostics": ("Diagnostic", "InputError", "UnsupportedError"),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

if not TYPE_CHECKING:  # or a type checker would accept any name
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'goalward' has no attribute {name!r}")
        return getattr(import_module(f"goalward.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
