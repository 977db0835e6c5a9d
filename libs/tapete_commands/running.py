"""Making a command-line program, and running it so that every failure ends in one sentence."""

import os
import sys
from collections.abc import Callable

import typer

from tapete_commands.output import Failure, sentence_for, warn


def new_app(description: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def run_alone(command: Callable[..., None]) -> None:
    """One of `tapete`'s commands, as a program of its own."""
    app = new_app()
    app.command()(command)
    run_app(app)


def run_app(app: typer.Typer) -> None:
    try:
        app()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        warn(f"tapete: {sentence_for(error)}")
        sys.exit(error.exit_code if isinstance(error, Failure) else 1)
