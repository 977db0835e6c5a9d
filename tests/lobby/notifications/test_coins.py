from tapete.v1 import events_pb2 as events
from tapete.v1.notifications_pb2 import CoinsArrived, JackpotArrived
from tapete_runtime.clock import now_ms
from tapete_runtime.db.upgrade import Upgrade
from tests.lobby.running_lobby import becomes, on_sqlite


def settled(table, seats, kind=events.END_KIND_FINISHED, game="domino", forfeits_paid=False, banked=False):
    match = events.MatchEnded(
        table_id=table,
        kind=kind,
        game=game,
        stake=100,
        banked=banked,
        seats=[{"player_id": player.player_id, "held": 100, **seat} for player, seat in seats],
    )
    return events.DomainEvent(match_settled={"match": match, "forfeits_paid": forfeits_paid})


async def inbox(player):
    return [getattr(each, each.WhichOneof("kind")) for each in reversed(await player.notifications.all())]


async def test_prizes_jackpots_and_credits_are_told_once_however_often_their_events_come(lobby):
    ana, ben = await lobby.guests(2)
    prizes = [{"player_id": ana.player_id, "amount": 5000}]
    credit = {"id": "7", "time_ms": now_ms(), "amounts": {ben.player_id: 40, "nobody": 1}}
    news = [
        settled("won", [(ana, {"paid": 186}), (ben, {})]),
        settled("void", [(ana, {"paid": 100}), (ben, {"paid": 100})], kind=events.END_KIND_VOIDED),
        settled("left", [(ana, {}), (ben, {"forfeit": 93})], forfeits_paid=True),
        settled("old-wallet", [(ana, {}), (ben, {"forfeit": 93})]),
        settled("bank", [(ana, {"paid": 100}), (ben, {"paid": 130})], game="blackjack", banked=True),
        events.DomainEvent(pool_moved={"pool": "domino:100", "seq": 3, "table_id": "won", "prizes": prizes}),
        events.DomainEvent(players_credited=credit),
        events.DomainEvent(players_credited=credit | {"id": "too-old", "time_ms": 1}),
    ]
    await lobby.runtime.consumer(news + news)
    await lobby.runtime.consumer(news)
    assert await inbox(ana) == [
        CoinsArrived(amount=186, table_id="won", game="domino"),
        JackpotArrived(amount=5000, table_id="won", game="domino"),
    ]
    assert await inbox(ben) == [
        CoinsArrived(amount=93, table_id="left", game="domino"),
        CoinsArrived(amount=130, table_id="bank", game="blackjack"),
        CoinsArrived(amount=40),
    ]


@on_sqlite
async def test_a_credit_is_told_but_not_its_repeat_nor_a_debit_nor_one_during_the_upgrade(lobby, monkeypatch):
    ana = await lobby.guest()
    with monkeypatch.context() as patch:
        patch.setattr(lobby.system.server.runtimes["wallet"], "upgrade", Upgrade(None))  # not finished
        await lobby.operator.adjust(ana.player_id, 1000, "a gift", "early")
    for key, amount in (("gift", 250), ("gift", 250), ("fine", -30), ("last", 1)):
        await lobby.operator.adjust(ana.player_id, amount, "a test", key)

    async def told():
        return sum(each.amount for each in await inbox(ana))

    await becomes(told, 251)
    assert not await lobby.operator.read_feed()
