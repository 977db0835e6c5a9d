"""A stake is 100, and the one who leaves a table of two loses all of it."""

import asyncio

from tapete_cli.demo_players import play_as_bot
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, seated, settled
from tests.economy.players import GAME, assert_audits_clean, in_history, lines_of
from tests.lobby.operations.desk import listed, lost_by
from tests.lobby.running_lobby import GRANT, error_of, on_sqlite, reason_of, serving
from tests.lobby.tournaments.organiser import told


async def test_support_refunds_a_loss_once_and_within_its_daily_total(store, server_clock, tmp_path):
    async with serving(store, limits={"support_refunds_per_day": 150}) as lobby:
        (ana, bea), sam = await lobby.system.guests(2), lobby.caller(Role.SUPPORT, "sam")
        tables = [await lost_by(ana, bea) for _ in range(4)]
        before = await sam.losses(tables[0])
        assert [(each.player_id, each.amount, each.refunded_ms) for each in before.losses] == [
            (ana.player_id, 100, 0)
        ]
        assert before.left_today == 150
        assert await reason_of(sam.refund(tables[0], bea.player_id, "robbed")) == "NOTHING_TO_REFUND"

        repeats = await asyncio.gather(*(sam.refund(tables[0], ana.player_id, "robbed") for _ in range(3)))
        assert [(each.amount, each.balance) for each in repeats] == [(100, GRANT - 300)] * 3
        assert (
            await reason_of(lobby.operator.refund(tables[0], ana.player_id, "robbed")) == "ALREADY_REFUNDED"
        )
        after = await sam.losses(tables[0])
        assert (after.losses[0].who, after.losses[0].why, after.left_today) == ("sam", "robbed", 50)
        assert await lines_of(ana, tables[0]) == [("hold", -100), ("refund", 100)]
        assert [each.amount for each in await eventually(lambda: told(ana, "coins_arrived"))] == [100]

        past = await error_of(sam.refund(tables[1], ana.player_id, "again"))
        assert (past.reason, past.metadata) == ("REFUND_LIMIT", {"needed": "100", "left": "50"})
        await lobby.caller(Role.SUPPORT, "sue").refund(tables[1], ana.player_id, "has her own total")
        await lobby.operator.refund(tables[2], ana.player_id, "has none")
        assert not (await lobby.operator.losses(tables[2])).HasField("left_today")
        server_clock.advance(86_400)
        assert (await sam.refund(tables[3], ana.player_id, "next day")).balance == GRANT

        (change,) = await listed(sam.staff.changes("robbed"))
        assert (change.who, change.action, change.target, change.table_id) == (
            "sam",
            "refund 100 coins",
            ana.player_id,
            tables[0],
        )
        await assert_audits_clean(lobby.system, tmp_path / "export")


@on_sqlite
async def test_only_what_a_paid_match_took_can_be_refunded(store, tmp_path):
    async with serving(
        store, money={"stakes": [100]}, games={"blackjack": {"options": {"rounds": 3}}}
    ) as lobby:
        operator, (ana, bea) = lobby.operator, await lobby.system.guests(2)
        table, _ = await seated([ana, bea], GAME, 100)
        assert await reason_of(operator.refund(table.id, ana.player_id, "in play")) == "NOTHING_TO_REFUND"
        await lobby.void(table.id)
        await in_history(ana, table.id)
        await in_history(bea, table.id)
        assert await reason_of(operator.refund(table.id, ana.player_id, "void")) == "NOTHING_TO_REFUND"

        for _ in range(60):  # until the bank wins something, but not all, from one who cashes out early
            players = await lobby.system.guests(2)
            early, late = await seated(players, "blackjack", 100)
            playing = asyncio.gather(play_as_bot(late))
            await anext(early.turns())
            await early.move("bet 10")
            await early.leave()
            await playing
            await in_history(players[1], late.id)
            lost = GRANT - (await settled(players))[0]
            if lost > 0:
                break
        assert 0 < lost < 100
        assert (await operator.refund(late.id, players[0].player_id, "a fault")).balance == GRANT
        await assert_audits_clean(lobby.system, tmp_path / "export")
