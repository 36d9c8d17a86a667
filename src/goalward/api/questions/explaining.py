"""`explain` and `why_not`: questions about a plan."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from goalward.api.inputs import Steps, plan_source
from goalward.api.options import OptionError
from goalward.api.questions.graph_file import GraphFile, graph_file
from goalward.api.runs.limits import run_within
from goalward.explain.plan.explanation import Explanation
from goalward.explain.plan.stale import stale_facts
from goalward.explain.plan.steps import explain_sequence
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.frontend.source import Source
from goalward.report.result import Result
from goalward.support.budget import TimeLimitError
from goalward.validation.validator import interpret
from goalward.validation.verdict import Poll, Verdict

if TYPE_CHECKING:
    from goalward.api.questions.why_not import WhyNot

WITH_A_PLAN = {"graph", "time_limit", "memory_limit"}  # the options that need no search
MOST_MERMAID_ARCS = 500  # that it draws by default


def explain_plan(problem: Problem, plan: Source, poll: Poll) -> Explanation:
    """Raises InputError if the text is no plan at all. A limit is told by the status."""
    try:
        return _explained(problem, plan, poll)
    except TimeLimitError:
        status, lack = "timeout", "time"
    except MemoryError:
        status, lack = "out_of_memory", "memory"
    return unexplained(status, [Diagnostic("error", f"out of {lack} while explaining the plan")])


def _explained(problem: Problem, plan: Source, poll: Poll) -> Explanation:
    found = interpret(problem, plan, poll)
    if not found.verdict.valid:
        return unexplained("invalid", filter(None, [found.verdict.diagnostic]), found.verdict)
    if problem.is_temporal:
        from goalward.explain.plan.temporal import explain_schedule

        explanation = explain_schedule(problem, found, poll)
    else:
        explanation = explain_sequence(problem, found, poll)
    return explanation._replace(diagnostics=list(stale_facts(problem, explanation, poll)))


def unexplained(
    status: str, diagnostics: Iterable[Diagnostic], verdict: Verdict | None = None
) -> Explanation:
    return Explanation(status, [], [], [], verdict, list(diagnostics))


def draw(graph: GraphFile, problem: Problem, explanation: Explanation) -> list[Diagnostic]:
    """Gives notes on the drawing. Raises OSError."""
    from goalward.report.diagrams.plan_graph import FORMATS

    graph.write(FORMATS[graph.suffix](problem, explanation))
    if graph.suffix != ".mmd" or len(explanation.order) <= MOST_MERMAID_ARCS:
        return []
    note = (
        f"the graph has {len(explanation.order):,} arcs, and Mermaid by default draws at most "
        f"{MOST_MERMAID_ARCS}; a .html page has no such limit"
    )
    return [Diagnostic("note", note)]


def explain(
    problem: Problem,
    warnings: Sequence[Diagnostic],
    solve: Callable[..., Result],
    plan: "Steps | None",
    options: Mapping[str, Any],
) -> Explanation:
    """For `Task.explain`. The limits hold for the search, and again for the explanation."""
    graph = graph_file(options.get("graph"))
    if plan is None:
        result = solve(**{name: value for name, value in options.items() if name != "graph"})
        if result.plan is None:
            return unexplained(result.status, result.diagnostics)
        plan, warnings = result.plan, result.diagnostics
    elif others := sorted(options.keys() - WITH_A_PLAN):
        raise OptionError(f"{others[0]} is for a search, and there is none when a plan is given")
    run = run_within(options.get("time_limit"), options.get("memory_limit"))
    found = explain_plan(problem, plan_source(plan), run.budget.poll)
    notes = draw(graph, problem, found) if graph and found.status == "ok" else []
    return found._replace(diagnostics=[*warnings, *found.diagnostics, *notes])


def why_not_within(
    problem: Problem, action: object, time_limit: float | None, memory_limit: float | None
) -> "WhyNot":
    """For `Task.why_not`."""
    from goalward.api.questions.why_not import WhyNot, why_not

    try:
        return why_not(problem, str(action), run_within(time_limit, memory_limit).budget)
    except TimeLimitError:
        return WhyNot(str(action), "unknown", reason="the search ran out of time")
    except MemoryError:
        return WhyNot(str(action), "unknown", reason="the search ran out of memory")
