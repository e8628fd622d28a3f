"""Options that several commands share."""

import click

format_option = click.option(
    "--format", "format_name", type=click.Choice(["text", "json"]), default="text", help="How to print it."
)
exit_zero_option = click.option("--exit-zero", is_flag=True, help="Exit 0 instead of 1 or 3.")
