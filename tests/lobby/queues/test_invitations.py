import asyncio

from tapete.v1 import lobby_pb2 as pb
from tests.lobby.running_lobby import GRANT, becomes, error_of, on_sqlite, one_table, reason_of, serving


async def test_friends_play_a_private_table_and_its_rematch(lobby):
    ana, ben, cy, stranger = await lobby.guests(4)
    codes = asyncio.Queue()
    hosting = asyncio.create_task(
        ana.host("memory", 75, seats=3, options={"pairs": 8}, on_code=codes.put_nowait)
    )
    code = await codes.get()
    terms = pb.Invitation(game="memory", stake=75, seats=3, options={"pairs": 8}, player_ids=[ana.player_id])
    assert (len(code), await ben.invitation(f" {code.lower()} ")) == (6, terms)
    error = await error_of(ben.accept(code))
    assert (error.reason, error.metadata) == ("TERMS_DIFFER", {"game": "memory", "stake": "75"})
    first, *_ = await asyncio.gather(hosting, ben.accept(code, 75), cy.accept(code, 75))
    assert (first.info.private, first.info.stake, dict(first.info.options)) == (True, 75, {"pairs": 8})
    assert await reason_of(stranger.invitation(code)) == "UNKNOWN_INVITATION"

    public = await stranger.ask("draw2", bots=pb.BOTS_NOW).table()
    assert [(table.table_id, table.player_ids) async for table in ben.public_tables()] == [
        (public, lobby.seated_at(public))
    ]
    await lobby.void(public)
    await lobby.void(first.id)
    assert await reason_of(stranger.rematch(first.id, 75)) == "UNKNOWN_TABLE"
    assert await reason_of(stranger.rematch_offer(first.id)) == "UNKNOWN_TABLE"
    asking = asyncio.create_task(ana.rematch(first.id, 75))
    await becomes(lambda: ben.rematch_offer(first.id), terms)
    second, *_ = await asyncio.gather(asking, ben.rematch(first.id, 75), cy.rematch(first.id, 75))
    assert lobby.seated_at(second.id) == lobby.seated_at(first.id)
    assert (second.info.private, dict(second.info.options)) == (True, {"pairs": 8})
    await becomes(ana.coins, (GRANT - 75, 75))


@on_sqlite
async def test_partners_sit_as_a_pair_and_a_public_table_s_rematch_is_private(lobby):
    ana, ben, cy, di = players = await lobby.guests(4)
    wishes = [(ana, ben.player_id), (cy, ""), (di, ""), (ben, ana.player_id)]
    table, *_ = await asyncio.gather(*(each.join("tute", 100, partner=partner) for each, partner in wishes))
    assert lobby.seated_at(table.id)[(table.seat + 2) % 4] == ben.player_id
    await lobby.void(table.id)
    again = await lobby.seat(players, "", stake=100, rematch_table_id=table.id)
    assert (lobby.seated_at(again), lobby.plans[again].private) == (lobby.seated_at(table.id), True)

    await lobby.void(again)
    await di.block(ana.player_id)
    await ana.queue("", stake=100, rematch_table_id=again)
    assert (await di.ask("", stake=100, rematch_table_id=again).last()).cancel_reason == "BLOCKED"
    await becomes(di.coins, (GRANT, 0))

    room = await lobby.seat([ben, cy], "bingo90", seats=2)
    assert await reason_of(ben.rematch_offer(room)) == "NO_REMATCH"


@on_sqlite
async def test_a_private_table_takes_no_more_than_its_seats_and_nobody_who_is_blocked(lobby):
    ana, pest, *others = await lobby.guests(5)
    await ana.block(pest.player_id)
    hosting = await ana.queue("draw2", seats=5, host=pb.PrivateTable(bot_seats=3))
    code = hosting.ticket.invitation_code
    assert (await pest.ask("", invitation_code=code).last()).cancel_reason == "BLOCKED"

    asked = [each.ask("draw2", invitation_code=code).last() for each in others]
    outcomes = await asyncio.gather(*asked, return_exceptions=True)
    (seated,) = [each for each in outcomes if isinstance(each, pb.Ticket)]
    assert {each.reason for each in outcomes if each is not seated} <= {"TABLE_FULL", "UNKNOWN_INVITATION"}
    assert await hosting.table() == seated.table_id
    assert lobby.seated_at(seated.table_id).count("") == 3

    await lobby.void(seated.table_id)
    back = await ana.queue("draw2", host=pb.PrivateTable(), requeue_table_id=seated.table_id)
    assert back.ticket.invitation_code == code
    assert await one_table([back, others[0].ask("", invitation_code=code)])


@on_sqlite
async def test_the_limits_on_a_host_s_terms_and_on_guessing_codes(store):
    async with serving(store) as lobby:
        ana, ben, cy = await lobby.guests(3)
        for game, stake, terms, expected in [
            ("brisca", 2001, {}, "STAKE_NOT_OFFERED"),
            ("brisca", -1, {}, "STAKE_NOT_OFFERED"),
            ("simon", 1, {}, "STAKE_NOT_OFFERED"),
            ("blackjack", 1, {}, "STAKE_NOT_OFFERED"),
            ("blackjack", 19, {"options": {"min_bet": 20}}, "STAKE_NOT_OFFERED"),
            ("brisca", 100, {"bot_seats": 1}, "stake"),
            ("brisca", 0, {"bot_seats": 4}, "bot_seats"),
            ("brisca", 0, {"options": {"trumps": 1}}, "options"),
            ("memory", 0, {"options": {"pairs": 21}}, "options"),
        ]:
            assert await reason_of(ana.host(game, stake, **terms)) == expected, (game, stake, terms)
        alone = await cy.host("brisca", bot_seats=3, options={"as_a_pair": True})
        assert alone.info.options["as_a_pair"] == 1
        code = (await ana.queue("brisca", stake=2000, host=pb.PrivateTable())).ticket.invitation_code

        for _ in range(9):
            assert await reason_of(ben.invitation("no\0such")) == "UNKNOWN_INVITATION"
        assert (await ben.invitation(code)).seats == 4
        assert await reason_of(ben.accept("OOOOOO")) == "UNKNOWN_INVITATION"
        for call in (ben.invitation(code), ben.accept(code, 2000)):
            assert (await error_of(call)).metadata == {"limit": "wrong_invitation_codes", "value": "10"}
        assert (await cy.invitation(code)).stake == 2000
