"""Looking at a running public log as an outsider does."""

import asyncio

from tapete_log.transparency.checkpoints import Checkpoint, checkpoints_in
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually
from tests.table.opened_tables import plan, sit_down, void
from tests.witnesses import fetch


async def served(system, path):
    return await asyncio.to_thread(fetch, f"http://127.0.0.1:{system.server.web_port}/log/{path}")


async def checkpoint_of(system, least=1):
    """Once it has so many leaves."""

    async def large_enough():
        status, content, _ = await served(system, "checkpoint")
        return status == 200 and (found := Checkpoint.parse(content.decode())).size >= least and found

    return await eventually(large_enough)


async def cosigned_by(witness, checkpoint):
    """Until the witness has got as far."""

    def has_it():
        seen = (
            each
            for file in witness.folder.glob("checkpoints/*")
            for _, each in checkpoints_in(file.read_text())
        )
        return any(each.origin == checkpoint.origin and each.size >= checkpoint.size for each in seen)

    await eventually(has_it)


async def voided(system, **terms):
    """A player's table, once its match is over. It has one leaf, or with a stake two."""
    table, _ = await sit_down(system, planned := plan("cinquillo", 2, **terms))
    await void(system, planned)
    await eventually(lambda: table.ending)
    return system.client(Role.PLAYER, planned.seats[0].player_id), table
