"""The `signcam` command. Each subcommand imports its machinery when it runs, which keeps `--help` quick."""

import os
import signal
import sys
from importlib import import_module

import click

from signcam.core.errors import SigncamError
from signcam.core.secrets import without_secrets

COMMANDS = ("live", "cameras", "analyze", "sessions", "import", "export", "train", "evaluate")


class Commands(click.Group):
    """Finds each command in `commands/`, and turns failures that the user can mend into one sentence."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return import_module(f"signcam.commands.{'import_' if name == 'import' else name}").command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # An address is taken as the source too; "no such command" would quote its password.
        if not args or ":" in args[0] or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["live", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f": {error.filename}" if error.filename else ""
            raise click.ClickException(without_secrets(f"{error.strerror or error}{place}")) from None
        except SigncamError as error:
            raise click.ClickException(str(error)) from None
        except click.UsageError as error:
            if "://" not in error.message:  # it quotes what was typed
                raise
            raise click.UsageError(without_secrets(error.format_message()), error.ctx) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="signcam")
def cli() -> None:
    """Find and read fingerspelling, nods and shakes. With no command, runs `live`."""


def main() -> None:
    # The arrays are small: a pool of BLAS threads would spin on the cores that capture and encoding need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinds, so that unfinished files are removed
    cli(sys.argv[1:], prog_name="signcam")
