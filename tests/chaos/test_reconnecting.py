import asyncio
import time

from chaos.links import network
from tests.table.opened_tables import on_turn, plan, sit_down, table_service


async def test_a_move_written_to_a_connection_that_has_just_broken_is_sent_again(tmp_path):
    async with (
        table_service({"data": tmp_path, "port": 0, "log_level": "warning"}) as system,
        network() as links,
    ):
        link = await links.link_to(int(system.address.rpartition(":")[2]))
        system.address = link.address
        table = await on_turn(await sit_down(system, plan()))
        move = table.latest.legal_moves[0]
        cutting = asyncio.create_task(link.cut())
        await asyncio.sleep(0)
        time.sleep(0.3)  # noqa: ASYNC251 (gRPC's core sees the break, and the SDK has yet to hear of it)
        answer = await table.move(move)
        await cutting
    assert table.confirmed == {answer.seq: move}
