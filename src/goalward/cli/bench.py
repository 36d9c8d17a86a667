"""`plan bench`: run planners over suites, and compare them."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from goalward.bench.comparison import MEASURES, Comparison, by_label
from goalward.bench.configuration import Configuration
from goalward.bench.progress import progress_bar
from goalward.bench.results import Result, read_results
from goalward.bench.run import Run
from goalward.bench.runner import Benchmark, run_here
from goalward.bench.suite import Filter, load_suites
from goalward.bench.tables import plain_console, print_summary
from goalward.frontend.diagnostics import InputError

EXISTING = click.Path(exists=True, path_type=Path)
Decorator = Callable[[Any], Any]


class BenchGroup(click.Group):
    """A group whose first argument, unless it names a subcommand, belongs to `run`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "--help", "-h"):
            args = ["run", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(31)
        except KeyboardInterrupt:
            click.echo("Interrupted. The same command resumes from here.", err=True)
            ctx.exit(130)


def options(*decorators: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def parse_filters(ctx: click.Context, _: click.Parameter, texts: Sequence[str]) -> list[Filter]:
    if not all("=" in text for text in texts):
        raise click.BadParameter("write it as COLUMN=VALUE")
    pairs = (text.split("=", 1) for text in texts)
    return [(column.strip().lower(), value.strip()) for column, value in pairs]


planner_options = options(
    click.option(
        "--config",
        "configs",
        multiple=True,
        metavar="NAME=OPTIONS",
        help="Options of plan, such as 'lmcut=--search astar --heuristic lmcut'. Repeatable.",
    ),
    click.option(
        "--peer",
        "peers",
        multiple=True,
        metavar="NAME=COMMAND",
        help="Another planner's command, with {domain} {problem} {plan}. Repeatable.",
    ),
    click.option(
        "--time-limit",
        type=click.FloatRange(0, 1e7, min_open=True),
        default=10.0,
        show_default=True,
        metavar="SECONDS",
        help="Wall time for each run.",
    ),
    click.option(
        "--memory-limit",
        type=click.IntRange(1, 1 << 40),
        default=4096,
        show_default=True,
        metavar="MiB",
        help="Address space for each process of a run.",
    ),
    click.option(
        "--jobs", "-j", type=click.IntRange(1), default=1, show_default=True, help="Runs at a time."
    ),
    click.option(
        "--results",
        type=click.Path(dir_okay=False, path_type=Path),
        default="results.jsonl",
        show_default=True,
        help="The file to resume from and append to.",
    ),
    click.option("--again", is_flag=True, help="Repeat the runs that are already in the file."),
)
suite_options = options(
    click.option(
        "--root",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="The folder that a table's paths start from.",
    ),
    click.option(
        "--where",
        multiple=True,
        metavar="COLUMN=VALUE",
        callback=parse_filters,
        help="Keep only these rows of a table. Repeatable.",
    ),
)
view_options = options(
    click.option(
        "--baseline",
        "baselines",
        multiple=True,
        metavar="NAME",
        help="Take ratios against this; if repeated, against the best of them on each task. "
        " [default: the first peer]",
    ),
    click.option(
        "--min-seconds",
        type=click.FloatRange(0),
        default=0.0,
        metavar="SECONDS",
        help="Take ratios only where the baseline needs this much wall time.",
    ),
    click.option("--by", type=click.Choice(["domain", "task"]), help="Add a row for each."),
    click.option(
        "--measure",
        type=click.Choice(list(MEASURES)),
        default="wall",
        show_default=True,
        help="What --by shows.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object."),
)


def parse_configurations(
    configs: Sequence[str], peers: Sequence[str], time_limit: float, memory_limit: int
) -> list[Configuration]:
    try:
        configurations = [
            Configuration.parse(text, is_peer, time_limit, memory_limit)
            for texts, is_peer in ((configs, False), (peers, True))
            for text in texts
        ]
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    names = [configuration.name for configuration in configurations]
    for name in names:
        if names.count(name) > 1:
            raise click.UsageError(f"two configurations are named {name}")
    return configurations


def check_names(names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise click.UsageError(
                f"no configuration is named {name}; there are {', '.join(known)}"
            )


def show(
    results: Iterable[Result],
    baselines: Sequence[str],
    min_seconds: float,
    by: str | None,
    measure: str,
    as_json: bool,
    only: Sequence[str] = (),
) -> None:
    groups = by_label(results)
    if not groups:
        raise click.ClickException("there are no results to report")
    check_names([*baselines, *only], groups)
    if only:
        groups = {label: groups[label] for label in (*only, *baselines)}
    peers = [
        label for label, runs in groups.items() if next(iter(runs.values())).configuration.peer
    ]
    summary = Comparison(groups, baselines or (peers or list(groups))[:1], min_seconds).summary()
    if as_json:
        click.echo(json.dumps(summary))
    else:
        print_summary(plain_console(), summary, by, measure)
    if summary["faults"]:
        click.get_current_context().exit(1)


@click.group("bench", cls=BenchGroup)
def command() -> None:
    """Run planners over suites and compare them: plan bench SUITE..."""


@command.command()
@click.argument("suites", nargs=-1, required=True, type=EXISTING, metavar="SUITE...")
@planner_options
@suite_options
@view_options
def run(
    suites: Sequence[Path],
    configs: Sequence[str],
    peers: Sequence[str],
    time_limit: float,
    memory_limit: int,
    jobs: int,
    results: Path,
    again: bool,
    root: Path | None,
    where: Sequence[Filter],
    **view: Any,
) -> None:
    """Run each configuration on each task (the default command).

    A SUITE is a table with the columns domain and problem, a folder of tasks, or a problem file.
    """
    configs = configs if configs or peers else ["default="]
    configurations = parse_configurations(configs, peers, time_limit, memory_limit)
    check_names(view["baselines"], [configuration.name for configuration in configurations])
    tasks = load_suites(suites, root, where)
    runs = [Run(configuration, task) for task in tasks for configuration in configurations]
    benchmark = Benchmark(results, partial(run_here, jobs=jobs), again)
    with progress_bar(len(runs), len(runs) - len(benchmark.missing(runs))) as advance:
        completed = benchmark.complete(runs, advance)
    show(completed, **view)


@command.command()
@click.argument("files", nargs=-1, required=True, type=EXISTING, metavar="FILE...")
@click.option("--only", multiple=True, metavar="NAME", help="Show just this one. Repeatable.")
@click.option("--suite", "suites", multiple=True, type=EXISTING, help="Count just its tasks.")
@suite_options
@view_options
def report(
    files: Sequence[Path],
    suites: Sequence[Path],
    root: Path | None,
    where: Sequence[Filter],
    **view: Any,
) -> None:
    """Print the tables from stored results."""
    if not suites and (root or where):
        raise click.UsageError("--root and --where need --suite")
    wanted = {task.key for task in load_suites(suites, root, where)}
    results = read_results(files).values()
    show((result for result in results if not suites or result.task_key in wanted), **view)
