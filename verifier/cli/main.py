"""The entry point: finds the command, and turns every failure into a message and an exit code."""

import gc
import io
import sys
from importlib import import_module

import click

from verifier import __version__
from verifier.errors import Exit, VerifierError

# Each command lives in the module named here, which is imported only when the command is called.
COMMANDS = {
    "run": "run",
    "check": "check",
    "stamp": "stamp",
    "pin": "pin",
    "init": "init",
    "baseline": "baseline",
    "explain": "explain",
    "fetch": "fetch",
    "facts": "facts",
    "diff": "history",
    "history": "history",
    "import": "mirror",
    "serve": "serve",
    "dashboard": "dashboard",
    "hook": "hook",
}
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        members = vars(import_module(f"verifier.cli.{COMMANDS[cmd_name]}")).values()
        command = next(each for each in members if isinstance(each, click.Command) and each.name == cmd_name)
        command.short_help = command.get_short_help_str(limit=200)  # wrapped, where click would cut it off
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="verifier")
def cli() -> None:
    """Check what a repository says and ships about Claude Code against the live docs.

    Start with `verifier run` in the repository.

    \b
    Exit codes: 0 passed, 1 errors found, 2 wrong usage or settings,
                3 could not verify, 4 a bug in verifier.
    """


def invoke(arguments: list[str]) -> int:
    """A command returns its exit code, or None for success."""
    try:
        return int(cli.main(arguments, "verifier", standalone_mode=False) or Exit.PASSED)
    except click.ClickException as error:
        error.show()
        return Exit.USAGE
    except click.Abort:
        return INTERRUPTED
    except VerifierError as error:
        click.echo(f"error: {error}", err=True)
        return error.exit_code
    except Exception:
        import traceback

        traceback.print_exc()
        click.echo("error: this is a bug in verifier; please report it with the lines above", err=True)
        return Exit.BUG


def main() -> None:
    # Start-up and a check make many objects and little garbage, so collecting often only costs time.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    code = invoke(sys.argv[1:])
    gc.freeze()  # spares the last collection
    sys.exit(code)
