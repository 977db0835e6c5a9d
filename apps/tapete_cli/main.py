"""The `tapete` command. Each command imports what it needs when it runs, so that all start quickly."""

import os
import sys

import typer

from tapete_cli import admin, audit, catalogue, demo, export, play, replay, run
from tapete_cli.output import Failure, sentence_for, warn

app = typer.Typer(
    help="Card, board and bingo games for coins, with every move logged and every payout checkable.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command()(play.play)
app.command()(run.up)
app.command()(run.serve)
app.command()(catalogue.games)
app.command()(catalogue.simulate)
app.command()(export.export)
app.command()(audit.audit)
app.command()(replay.replay)
app.add_typer(admin.app, name="admin")


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its core repeats what our errors say
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    try:
        app()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        warn(f"tapete: {sentence_for(error)}")
        sys.exit(error.exit_code if isinstance(error, Failure) else 1)
