"""The `tapete` command. Each command imports what it needs when it runs, so that all start quickly."""

import atexit
import gc
import os

from tapete_cli import admin, catalogue, demo, export, play, replay, run
from tapete_commands import audit, public_log
from tapete_commands.running import new_app, run_app

app = new_app("Card, board and bingo games for coins, with every move logged and every payout checkable.")
app.command()(demo.demo)
app.command()(play.play)
app.command()(run.up)
app.command()(run.serve)
app.command()(catalogue.games)
app.command()(catalogue.simulate)
app.command()(export.export)
app.command()(audit.audit)
app.command()(replay.replay)
app.command()(public_log.witness)
app.command()(public_log.proof)
app.add_typer(admin.app, name="admin")


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its core repeats what our errors say
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    gc.set_threshold(20_000)  # at Python's 700, collecting is a tenth of the time that imports take
    atexit.register(
        gc.freeze
    )  # or Python would walk every module on its way out, for up to a fifth of a second
    run_app(app)
