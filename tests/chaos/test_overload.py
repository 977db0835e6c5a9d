import asyncio

import pytest

from tests.lobby.hall import error_of, serving


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_an_overloaded_lobby_refuses_new_joins_without_waiting_for_its_writer(store):
    async with serving(store, limits={"waiting_tickets": 1}) as hall:
        ana, ben = await hall.guests(2)
        first = await ana.queue(request_id="r")
        assert (await error_of(ben.queue())).reason == "OVERLOADED"

        async with hall.node.db.write():
            repeat = asyncio.create_task(ana.queue(request_id="r"))
            error = await asyncio.wait_for(error_of(ben.queue()), 2)
        assert (error.reason, error.retry_after) == ("OVERLOADED", 1)
        assert (await repeat).ticket.id == first.ticket.id
