"""`tapete admin upgrade finish`, when a service fails half-way."""

import asyncio

from tapete_rpc.errors import overloaded
from tapete_runtime.db.schema import oldest_reader
from testkit.harness import tapete
from testkit.processes import command


async def test_a_finish_that_breaks_off_says_where_and_can_be_run_again(sqlite_store, tmp_path):
    async def failing_step(*_):
        raise overloaded("writes")

    async with tapete(sqlite_store) as system:
        jackpot, settings = system.server.runtimes["jackpot"], {"token": system.operator().token}
        async with jackpot.db.write() as connection:
            await connection.run(oldest_reader.update().values(revision=1))
        jackpot.upgrade.finished_at = None
        jackpot.upgrade.steps.append(failing_step)

        def finish():
            words = ("admin", "upgrade", "finish", "--address", system.address)
            return asyncio.to_thread(command, *words, settings=settings, cwd=tmp_path)

        broken = await finish()
        assert broken.returncode == 1
        assert "broke off at the jackpot service" in broken.stderr
        assert "Run this again" in broken.stderr

        jackpot.upgrade.steps.remove(failing_step)
        assert (await finish()).stdout == "The upgrade is finished.\n"
