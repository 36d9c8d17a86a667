"""`plan check`: errors and warnings, without searching."""

import click

from goalward.api.runs.strictness import refuse_warnings
from goalward.cli.ending import Answer, answer_or_failure, conclude
from goalward.cli.options import FILE, json_option, refuse_shared_stdin, strict_option
from goalward.frontend.reader import read_domain, read_task
from goalward.frontend.source import read_source
from goalward.report.sizes import describe, domain_sizes, problem_sizes
from goalward.report.wrapping import echo


@click.command("check")
@click.argument("domain", type=FILE)
@click.argument("problem", type=FILE, required=False)
@strict_option
@json_option
def command(domain: str, problem: str | None, strict: bool, as_json: bool) -> None:
    """Look for mistakes in DOMAIN and PROBLEM, without searching.

    With a problem, it also warns of actions that can never apply and of predicates that are
    never true, and hints at a forgotten delete and at an object that starts in two places or in
    none. With --strict, these are errors too.

    Exits with 0 if there is no error, 31 for bad input and 34 for an unsupported feature.
    """
    refuse_shared_stdin(domain, problem)
    answer = answer_or_failure(
        lambda: _check(domain, problem, strict), {"domain": None, "problem": None}
    )
    conclude(answer, as_json)


def _check(domain: str, problem: str | None, strict: bool) -> Answer:
    if problem is None:
        model, warnings = read_domain(read_source(domain))
        sizes = {"domain": domain_sizes(model), "problem": None}
    else:
        from goalward.api.questions.checking import deeper_warnings

        sources = read_source(domain), read_source(problem)
        task, warnings = read_task(*sources)
        warnings = [*warnings, *deeper_warnings(task, sources[1])]
        sizes = {"domain": domain_sizes(task.domain), "problem": problem_sizes(task)}
    if strict:
        refuse_warnings(warnings)
    lines = [describe(kind, found) for kind, found in sizes.items() if found]
    return Answer("ok", warnings, sizes, lambda: echo(lines))
