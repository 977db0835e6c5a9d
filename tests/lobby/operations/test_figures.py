import asyncio
from collections import Counter

from tapete.v1 import events_pb2 as events
from tapete.v1.figures_pb2 import ListPairMatchesRequest, ListPairsRequest
from tapete_audit import audit
from tapete_lobby.figures.totals import day_of
from tapete_runtime.clock import now_ms
from testkit.harness import eventually, played
from tests.economy.players import GAME, in_history
from tests.lobby.operations.desk import listed, lost_by
from tests.lobby.running_lobby import becomes, reason_of, serving


def total(rows, field):
    return sum(getattr(row, field) for row in rows)


async def test_the_figures_agree_with_the_audit_to_the_coin(store, server_clock, tmp_path):
    server_clock.advance(86_400 - now_ms() / 1000 % 86_400 + 60)  # so that no day ends in mid-match
    games = {"blackjack": {"options": {"rounds": 2}}}
    async with serving(store, games=games, limits={"calls_per_second": 1000}) as lobby:
        operator, people, first = lobby.operator, await lobby.system.guests(4), day_of(now_ms())
        ana, bea = people[:2]

        async def play(players, game):
            tables = await played(players, game, 100)
            await asyncio.gather(*(in_history(each, tables[0].id) for each in players))

        table = await lost_by(ana, bea)
        await play(people, "cinquillo")
        await operator.adjust(ana.player_id, 70, "goodwill")
        server_clock.advance(86_400)
        await lost_by(ana, bea)
        await play([ana, bea], "blackjack")
        await operator.refund(table, ana.player_id, "robbed")
        await bea.claim_daily_grant()

        async def is_all_counted():
            figures = await operator.figures.of_days(first)
            return sum(each.stakes for each in figures.days) == 1000 and figures

        await eventually(is_all_counted)
        report = audit(await lobby.system.export(tmp_path / "export"))
        assert report.findings == []
        figures = await is_all_counted()
        assert [(each.players, each.matches, each.stakes, each.issued) for each in figures.days] == [
            (4, 2, 600, 4 * 10_000 + 70),
            (2, 2, 400, 500),
        ]
        closing = report.coin_flow[-1]
        assert total(figures.days, "rake") == closing.rake == 10 + 20 + 10
        assert total(figures.days, "house_result") == closing.rake + closing.house
        assert figures.days[-1].owed_to_pools == closing.pools
        assert (
            total([each for each in figures.games if each.day == figures.days[-1].day], "owed_to_pools")
            == closing.pools
        )
        assert {each.game for each in report.games} == {GAME, "cinquillo", "blackjack"}
        for game in report.games:
            own = [each for each in figures.games if each.game == game.game]
            for field in ("matches", "stakes", "prizes", "forfeits", "to_pools", "rake"):
                assert total(own, field) == getattr(game, field), (game.game, field)
            assert total(own, "house_result") == game.rake + game.to_house
        assert (await operator.figures.of_days(figures.days[-1].day)).days[0] == figures.days[-1]

        nets = Counter()
        for player in people:
            async for match in player.matches():
                nets[player.player_id] += (match.paid + match.forfeit - match.staked) * (
                    day_of(match.ended_ms) == first
                )
        winners = await operator.figures.winners(first)
        assert {each.player_id: each.net for each in winners} == +nets
        assert [each.net for each in winners] == sorted((+nets).values(), reverse=True)
        assert [(each.player_id, each.net) for each in await operator.figures.winners(first, GAME)] == [
            (bea.player_id, 86)
        ]

        ended = await listed(operator.ended_matches())
        assert [each.game for each in ended] == ["blackjack", GAME, "cinquillo", GAME]
        assert sum(seat.paid + seat.forfeit for seat in (await operator.ended_match(table)).seats) == 186
        assert await reason_of(operator.ended_match("none")) == "UNKNOWN_TABLE"
        assert await reason_of(operator.figures.of_days("29/12/2026")) == "first_day"
        assert await reason_of(operator.figures.of_days("2020-01-01")) == "first_day"
        assert await reason_of(operator.figures.winners("2026-13")) == "period"


def settled(number, loser, winner, stake=100, **more):
    seats = [
        events.SeatResult(player_id=loser, held=stake),
        events.SeatResult(player_id=winner, held=stake, paid=2 * stake, winner=True),
    ]
    fields = {
        "game": "brisca",
        "kind": events.END_KIND_FINISHED,
        "stake": stake,
        "ended_ms": now_ms() + number,
    } | more
    match = events.MatchEnded(table_id=f"{min(loser, winner)}{number}", seats=seats, **fields)
    return events.DomainEvent(match_settled=events.MatchSettled(match=match))


async def test_pairs_are_listed_when_coins_keep_flowing_one_way(lobby):
    operator = lobby.operator
    results = [
        *(settled(number, "ana", "bea", 500, private=True) for number in range(5)),
        settled(0, "dan", "cai"),  # who has the other's coins changes after this
        *(settled(number, "cai", "dan") for number in range(1, 5)),  # 400 of 500 is just 80%
        *(settled(number, "eva", "fay", 2000) for number in range(4)),  # too few
        *(settled(number, *(["gil", "hal"][:: 1 if number < 7 else -1])) for number in range(9)),  # 7 of 9
        *(settled(number, "ian", "jon", game="bingo75") for number in range(5)),
    ]
    await lobby.runtime.consumer(results + results[:3])

    async def pairs(player=""):
        pages = operator.pages(
            operator.figures.stub.ListPairs, ListPairsRequest(player_id=player, page_size=1)
        )
        return [
            (each.giver_id, each.taker_id, each.matches, each.private_matches, each.given, each.given_back)
            async for page in pages
            for each in page.pairs
        ]

    await becomes(pairs, [("ana", "bea", 5, 5, 2500, 0), ("cai", "dan", 5, 0, 400, 100)])
    assert await pairs("hal") == [("gil", "hal", 9, 0, 700, 200)]
    assert await pairs("ian") == []
    asked = ListPairMatchesRequest(giver_id="cai", taker_id="dan", page_size=2)
    pages = operator.pages(operator.figures.stub.ListPairMatches, asked)
    assert [(each.match.table_id, each.given) async for page in pages for each in page.matches] == [
        *((f"cai{number}", 100) for number in (4, 3, 2, 1)),
        ("cai0", -100),
    ]
