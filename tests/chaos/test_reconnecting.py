import asyncio
import time

from chaos.proxy import Proxy
from tests.table.sitting import on_turn, plan, sit_down, table_service


async def test_a_move_written_to_a_connection_that_has_just_broken_is_sent_again(tmp_path):
    async with (
        table_service({"data": tmp_path, "port": 0, "log_level": "warning"}) as system,
        Proxy(int(system.address.rpartition(":")[2])).serving() as link,
    ):
        system.address = link.address
        table = await on_turn(await sit_down(system, plan()))
        move = table.latest.legal_moves[0]
        link.cut()
        await asyncio.sleep(0)
        time.sleep(0.2)  # noqa: ASYNC251 (gRPC's core sees the break, and the SDK has yet to hear of it)
        answer = await table.move(move)
    assert table.confirmed == {answer.seq: move}
