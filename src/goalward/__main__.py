"""`python -m goalward` is the `plan` command."""

from goalward.cli.main import main

main(prog_name="plan")
