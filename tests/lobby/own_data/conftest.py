import asyncio
from types import SimpleNamespace

import pytest

from tapete.v1.reports_pb2 import REPORT_REASON_ABUSE as ABUSE
from tapete_client import tournament_terms
from tapete_client.support import client_support
from testkit.harness import eventually
from tests.lobby.running_lobby import GRANT, becomes, one_table, serving


@pytest.fixture
async def town(store):
    """Ana has used every feature. Ben is her friend, Cai has muted, reported and blocked her, as she has Dan."""
    async with serving(store, chat={"free_text": "everywhere"}, limits={"work_burst_ms": 600_000}) as lobby:
        ana = await lobby.guest("the secret of Ana's phone")
        ben, cai, dan = await lobby.guests(3)
        await ana.set_display_name("Anastasia")
        await ana.profiles.set_avatar(7)
        await ana.limits.set_stake(5000)
        await ana.friends.request(await ben.friends.code())
        await ben.friends.accept(ana.player_id)
        await ana.friends.code()
        await ana.friends.set_presence_hidden(True)

        async def meet(table, others, *words):
            for each in words:
                await ana.chat.say(table, each)
            await others[0].chat.say(table, "words of another")
            await lobby.void(table)
            for each in (ana, *others):
                await becomes(each.coins, (GRANT, 0))
                await becomes(each.tickets, [])
            return table

        hosting = await ana.queue("domino", stake=100, seats=2, host={}, support=client_support())
        guest = cai.ask("domino", stake=100, invitation_code=hosting.ticket.invitation_code)
        quoted = await meet(await one_table([hosting, guest]), [cai], "quoted words")
        await cai.reports.file(ana.player_id, ABUSE, table_id=quoted, comment="a complaint by Cai")
        public = await lobby.seat([ana, ben, dan], "domino", stake=100, seats=3)
        other = await meet(public, [ben, dan], "passing words ñ", "more passing words")
        closed = await ana.reports.file(dan.player_id, ABUSE, table_id=other, comment="a complaint by Ana")
        await lobby.operator.reports.close(closed, "a note by the operator")
        await asyncio.gather(cai.chat.mute(ana.player_id), ana.chat.mute(dan.player_id))
        await asyncio.gather(cai.block(ana.player_id), ana.block(dan.player_id))
        await lobby.operator.adjust(ana.player_id, 5, "a note by the operator")

        await lobby.operator.tournaments.create(
            "cup", tournament_terms("knockout", "tute", most_entrants=8), "a test"
        )
        await ana.tournaments.enter("cup")

        hosted = (await ana.queue("brisca", stake=100, host={}, support=client_support())).ticket
        await ana.private_tables.invite(hosted.invitation_code, ben.player_id)

        async def has_history():
            return len([each async for each in ana.matches()]) == 2

        await eventually(has_history)
        yield SimpleNamespace(
            lobby=lobby, ana=ana, ben=ben, cai=cai, dan=dan, tables=[quoted, other], hosted=hosted
        )
