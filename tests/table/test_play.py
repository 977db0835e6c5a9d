import asyncio

from tapete.v1 import events_pb2
from tapete_cli.demo_players import play_as_bot
from tests.table.sitting import plan, sit_down, table_service


async def test_four_seats_play_brisca_to_one_sealed_end(store):
    async with table_service(store) as system:
        tables = await sit_down(system, plan(stake=100, rake=500))
        await asyncio.gather(*map(play_as_bot, tables))
    ending = tables[0].ending
    assert all(table.ending == ending for table in tables)
    assert ending.kind == events_pb2.END_KIND_FINISHED
    assert ending.scores[0] + ending.scores[1] == 120
    assert sorted(ending.paid) in ([0, 0, 190, 190], [95, 95, 95, 95])
