"""The `volition` command: one thin module a command, each importing what is heavy only when it runs."""

from __future__ import annotations

import io
import logging
import sys
from typing import Annotated

import typer

import volition
from volition.cli import (
    check_command,
    common,
    decide_command,
    export_command,
    import_command,
    new_command,
    plot_command,
    replay_command,
    run_command,
    schema_command,
    studio_command,
    test_command,
    tune_command,
    view_command,
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for _command in (
    run_command.run,
    view_command.view,
    studio_command.studio,
    decide_command.decide,
    check_command.check,
    test_command.test,
    tune_command.tune,
    replay_command.replay,
    plot_command.plot,
    export_command.export,
    import_command.import_,
    new_command.new,
    schema_command.schema,
):
    app.command(_command.__name__.removesuffix("_"))(_command)


def _version(wanted: bool) -> None:
    if wanted:
        common.show(volition.__version__)
        raise typer.Exit


@app.callback()
def _volition(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Utility AI for games. Try: volition run house"""


class _WarningPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        common.warn(record.getMessage())


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends it with a message and status 2, never with a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack some letter of a name.
    handler, log = _WarningPrinter(), logging.getLogger("volition")
    log.addHandler(handler)
    try:
        app(arguments, prog_name="volition")
    except volition.VolitionError as error:
        common.show(error, error=True)
        sys.exit(2)
    except OSError as error:  # Files have their own messages, so this is standard output.
        common.show(f"cannot write the output: {error.strerror}.", error=True)
        sys.exit(2)
    except MemoryError:
        common.show("there is not enough memory. Try a smaller file, or a shorter run.", error=True)
        sys.exit(2)
    finally:
        log.removeHandler(handler)
