"""`plan explain`: what each step is for, what must stay in order, and why not another action."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from goalward.api.explaining import draw, explain_plan, unexplained
from goalward.api.graph_file import graph_file
from goalward.api.inputs import plan_source
from goalward.api.options import search_options
from goalward.api.run import Run
from goalward.cli import exit_codes
from goalward.cli.ending import Answer
from goalward.cli.options import FILE, refuse_shared_stdin
from goalward.cli.running import Job, with_job
from goalward.cli.validate import answer_of
from goalward.explain.plan.explanation import Explanation
from goalward.frontend.model import Number, Problem
from goalward.frontend.printing import printable, show_number
from goalward.frontend.source import Source, read_source
from goalward.report.output_file import unwritable
from goalward.report.result import Result
from goalward.report.wrapping import echo, terminal_width

if TYPE_CHECKING:
    from goalward.api.why_not import WhyNot

PIPE_WIDTH = 100  # of a chart


@click.command("explain", short_help="Show what each step of a plan is for, and their order.")
@click.option(
    "--plan", "plan_path", type=FILE, metavar="FILE", help="Explain this plan; - is stdin."
)
@click.option("--optimal", is_flag=True, help="Find a cheapest plan to explain.")
@click.option(
    "--why-not",
    "action",
    metavar="ACTION",
    help="Explain the best plan that has a step like '(move r1 * dock)', or why there is none.",
)
@click.option("--graph", type=FILE, metavar="FILE", help="Draw the plan: .html, .dot or .mmd.")
@with_job()
def command(
    job: Job, plan_path: str | None, optimal: bool, action: str | None, graph: str | None
) -> None:
    """Explain a plan: what each step changes, which later step or goal needs that, which steps
    must stay in order, and which may run together. With time, also the critical path.

    \b
      plan explain p.pddl                        a plan that it finds
      plan explain p.pddl --plan my.plan         anyone's plan
      plan explain p.pddl --graph plan.html      a page to step through
      plan explain p.pddl --why-not '(fly * b)'  what that would cost

    Exits with 1 if the plan is invalid, and otherwise as the search does.
    """
    refuse_shared_stdin(*job.files, plan_path)
    if optimal and plan_path is not None:
        raise click.UsageError("--optimal is for a search, and there is none with --plan")
    target = graph_file(graph)
    inquiry = _Inquiry(job.run, plan_path, optimal, action)
    with job.finished(inquiry.pursue) as result:
        answer, explanation = inquiry.answer(result), inquiry.explanation
        if target and job.run.problem and explanation and explanation.status == "ok":
            try:
                notes = draw(target, job.run.problem, explanation)
            except OSError as error:
                notes = [unwritable(target.path, error)]
                answer = answer._replace(exit_code=exit_codes.CANNOT_WRITE)
            answer = answer._replace(diagnostics=[*answer.diagnostics, *notes])
        job.conclude(answer)


class _Inquiry:
    """What has been found out so far."""

    def __init__(self, run: Run, plan_path: str | None, optimal: bool, action: str | None) -> None:
        self._run, self._plan_path, self._optimal, self._action = run, plan_path, optimal, action
        self.explanation: Explanation | None = None
        self._why_not: WhyNot | None = None
        self._given_cost: Number | None = None  # of --plan, for --why-not to compare with

    def pursue(self, problem: Problem) -> None:
        run = self._run
        if self._plan_path is not None:
            self._explain(problem, read_source(self._plan_path, run.budget.poll))
        elif self._action is None:
            run.solve(problem, search_options(optimal=self._optimal))
            if (plan := run.result().plan) is not None:
                self._explain(problem, plan_source(plan))
        given = self.explanation
        if self._action is None or (given and given.status != "ok"):
            return
        from goalward.api.why_not import why_not

        self._given_cost = given.verdict.cost if given and given.verdict else None
        self.explanation = None
        run.enter("search")
        self._why_not = why_not(problem, self._action, run.budget)
        if self._why_not.plan is not None:
            self._explain(problem, plan_source(self._why_not.plan))

    def answer(self, result: Result) -> Answer:
        explanation = self.explanation or unexplained(
            "incomplete" if result.solved else result.status, []
        )
        diagnostics = [*result.diagnostics, *explanation.diagnostics]
        if explanation.verdict and not explanation.verdict.valid:
            return answer_of(explanation.verdict, result.diagnostics)
        status, fields = explanation.status, _fields(explanation)
        if self._why_not and not self.explanation:
            status = "ok" if self._why_not.status == "impossible" else "incomplete"
        if self._action is not None:
            fields["why_not"] = self._why_not and _why_not_fields(self._why_not, self._given_cost)
        fields["seconds"] = result.seconds
        return Answer(status, diagnostics, fields, lambda: echo(self._lines()))

    def _explain(self, problem: Problem, plan: Source) -> None:
        self.explanation = explain_plan(problem, plan, self._run.budget.poll)

    def _lines(self) -> Iterator[str]:
        from goalward.report.plan_explanation import explanation_lines

        why_not, width = self._why_not, terminal_width(sys.stdout) or PIPE_WIDTH
        if self.explanation and self.explanation.status == "ok":
            uses = why_not.uses if why_not else None
            yield from explanation_lines(self.explanation, width, uses or ())
            yield from [""] * bool(why_not)
        if why_not:
            yield click.style(printable(why_not.summary), bold=True)
            if self._given_cost is not None and why_not.cost is not None:
                yield f"The plan that was given costs {show_number(self._given_cost)}."


def _fields(explanation: Explanation) -> dict[str, object]:
    verdict, is_explained = explanation.verdict, explanation.status == "ok"
    plan = [step.action for step in explanation.steps]
    if explanation.schedule:
        plan = [str(timing.step) for timing in explanation.schedule]
    fields: dict[str, object] = {
        "plan": plan if is_explained else None,
        "cost": verdict and verdict.cost,
        "metric": verdict and verdict.metric,
    }
    for name in ("steps", "order", "layers", "unneeded"):
        fields[name] = getattr(explanation, name) if is_explained else None
    if verdict and explanation.schedule is not None:
        fields["makespan"] = verdict.makespan
        fields["schedule"] = [t._replace(duration=t.duration or 0) for t in explanation.schedule]
        fields |= {"events": explanation.events, "critical_path": explanation.critical_path}
    return fields


def _why_not_fields(answer: "WhyNot", given_cost: Number | None) -> dict[str, object]:
    fields = answer._asdict() | {"given_cost": given_cost, "summary": answer.summary}
    del fields["steps"]
    return fields
