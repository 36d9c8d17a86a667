"""The `plan` command: solves by default, and loads a subcommand only when it is named."""

from importlib import import_module

import click

from goalward import __version__

# Each is the module goalward.cli.<name>, which defines `command`.
SUBCOMMANDS = ("solve", "validate", "check", "ground", "blocks", "examples", "bench")


class PlanGroup(click.Group):
    """A group whose first argument, unless it names a subcommand, belongs to `solve`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"goalward.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*SUBCOMMANDS, "--help", "-h", "--version"):
            args = ["solve", *args]
        return super().parse_args(ctx, args)


@click.group(cls=PlanGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="goalward")
def main() -> None:
    """Find a plan for a PDDL task: plan [DOMAIN] PROBLEM [PLANFILE]."""
