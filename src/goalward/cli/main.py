"""The `plan` command: solves by default, and loads a subcommand only when it is named."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from io import StringIO
from typing import TYPE_CHECKING, Any

import click

from goalward import __version__
from goalward.cli import exit_codes
from goalward.cli.help_text import WholeWordsContext, with_whole_words
from goalward.report.wrapping import echo
from goalward.support.system import IS_POSIX
from goalward.support.system.streams import is_closed_pipe

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Each is the module goalward.cli.<name>, which defines `command`.
SUBCOMMANDS = (
    "solve",
    "validate",
    "explain",
    "check",
    "ground",
    "relax",
    "audit",
    "blocks",
    "examples",
    "bench",
)
WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


@click.command("bench", add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="...")
def _no_bench(arguments: tuple[str, ...]) -> None:
    """Compare planners (not on Windows)."""
    raise click.UsageError(
        "plan bench needs Linux or macOS, to limit and stop what it runs. On Windows, use WSL."
    )


def _subcommand(name: str) -> click.Command:
    if name == "bench" and not IS_POSIX:
        return _no_bench
    command: click.Command = import_module(f"goalward.cli.{name}").command
    return with_whole_words(command)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Flush the output. A closed pipe, a full disk or Ctrl-C gets an exit code of its own."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except click.ClickException as error:  # as click would, but fitted to the terminal
        error.show(text := StringIO())
        echo(text.getvalue().splitlines(), err=True)
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(exit_codes.INTERRUPTED)
    except OSError as error:
        if is_closed_pipe(error):
            sys.exit(exit_codes.PIPE_CLOSED)
        if error.errno not in WRITE_ERRORS:
            raise
        with suppress(OSError):
            reason = os.strerror(error.errno).lower()
            click.echo(f"error: cannot write the output: {reason}", err=True)
        sys.exit(exit_codes.CANNOT_WRITE)


class PlanGroup(click.Group):
    """A group whose first argument, unless it names a subcommand, belongs to `solve`."""

    context_class = WholeWordsContext

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _subcommand(cmd_name) if cmd_name in SUBCOMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*SUBCOMMANDS, "--help", "-h", "--version"):
            args = ["solve", *args]
        with _ending_cleanly():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _ending_cleanly():
            return super().invoke(ctx)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """That of `solve`, and then the other commands."""
        formatter.write_usage(ctx.command_path, "[DOMAIN] PROBLEM [PLANFILE] [OPTIONS]")
        formatter.write_usage(ctx.command_path, "COMMAND ...", prefix="       ")
        solve = _subcommand("solve")
        solve.format_help_text(ctx, formatter)
        parameters = (*solve.params, *self.get_params(ctx))
        records = [p.get_help_record(ctx) for p in parameters if isinstance(p, click.Option)]
        with formatter.section("Options"):
            formatter.write_dl([record for record in records if record])
        solve.format_epilog(ctx, formatter)
        self.format_commands(ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """The first word may also be a file, or an option of `solve`."""
        from click.shell_completion import CompletionItem

        found = super().shell_complete(ctx, incomplete)
        if incomplete.startswith("-"):
            found += _subcommand("solve").shell_complete(ctx, incomplete)
            return list({item.value: item for item in found}.values())
        # Click's shell scripts drop the plain words when they are also offered files.
        has_file = any(name.startswith(incomplete) for name in os.listdir())
        return found if found and not has_file else [CompletionItem(incomplete, type="file")]


@click.group(cls=PlanGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="goalward")
def main() -> None:
    """Find a plan for a PDDL task."""
