"""`plan explain`: what each step is for, what must stay in order, and why not another action."""

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from goalward.api.inputs import plan_source
from goalward.api.options import OptionError, search_options
from goalward.api.questions.explaining import draw, explain_plan, unexplained
from goalward.api.questions.graph_file import graph_file
from goalward.api.runs.routes import solve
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
    from goalward.api.questions.why_not import WhyNot

PIPE_WIDTH = 100  # of a chart
# A search that cannot prove a plan optimal suggests an option that this command does not take.
ANYTIME_ADVICE = re.compile(r"use --anytime.*")
OWN_ADVICE = "leave out --optimal, or find a plan with `plan --anytime` and give it with --plan"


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
@with_job("[DOMAIN] PROBLEM [PLAN]")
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
    if len(job.files) == 3:  # as `plan validate` takes them
        if plan_path is not None:
            raise click.UsageError("give the plan once: as the third file, or with --plan")
        plan_path = job.files[2]
    refuse_shared_stdin(*job.files[:2], plan_path)
    if optimal and plan_path is not None:
        raise click.UsageError("--optimal is for a search, and there is none with --plan")
    target = graph_file(graph)
    inquiry = _Inquiry(job, plan_path, optimal, action)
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

    def __init__(self, job: Job, plan_path: str | None, optimal: bool, action: str | None) -> None:
        self._run, self._as_json = job.run, job.as_json
        self._plan_path, self._optimal, self._action = plan_path, optimal, action
        self.explanation: Explanation | None = None
        self._why_not: WhyNot | None = None
        self._given_cost: Number | None = None  # of --plan, for --why-not to compare with

    def pursue(self, problem: Problem) -> None:
        run = self._run
        if self._plan_path is not None:
            self._explain(problem, read_source(self._plan_path, run.budget.poll))
        elif self._action is None:
            try:
                solve(run, problem, search_options(optimal=self._optimal))
            except OptionError as error:
                raise OptionError(ANYTIME_ADVICE.sub(OWN_ADVICE, str(error))) from None
            if (plan := run.result().plan) is not None:
                self._explain(problem, plan_source(plan))
        given = self.explanation
        if self._action is None or (given and given.status != "ok"):
            return
        from goalward.api.questions.why_not import why_not

        self._given_cost = given.cost if given else None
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
        status = explanation.status
        fields = _fields(explanation) if self._as_json else {}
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
    fields = {name: getattr(explanation, name) for name in ("plan", "cost", "metric")}
    for name in ("steps", "order", "minimal", "layers", "unneeded"):
        fields[name] = getattr(explanation, name) if explanation.status == "ok" else None
    if explanation.schedule is not None:
        fields["makespan"] = explanation.makespan
        fields["schedule"] = [t._replace(duration=t.duration or 0) for t in explanation.schedule]
        fields |= {"events": explanation.events, "critical_path": explanation.critical_path}
    return fields


def _why_not_fields(answer: "WhyNot", given_cost: Number | None) -> dict[str, object]:
    fields = answer._asdict() | {"given_cost": given_cost, "summary": answer.summary}
    del fields["steps"]
    return fields
