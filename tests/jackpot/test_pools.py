import asyncio

import pytest
import sqlalchemy as sa
from prometheus_client import REGISTRY

from tapete.v1 import events_pb2 as events
from tapete.v1 import jackpot_pb2 as pb
from tapete.v1.operations_pb2 import ListChangesRequest
from tapete_jackpot import schema
from tapete_jackpot.metrics import measure
from tapete_jackpot.schema import carried as carried_rows
from tapete_jackpot.service import SERVICE
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.paging import Paged
from tapete_runtime.operations_api import OperationsApi
from tapete_wallet.service import SERVICE as WALLET
from tests.money import ended, refusal, serving
from tests.streak_cases import WIN, numbered


def offering(store, **more):
    """Bingo 90 and Domino, for 0 and 100."""
    left_out = {game: {"offered": False} for game in ("bingo75", "bingo60", "cinquillo", "domino-express")}
    return Settings(**store, money={"stakes": [0, 100]}, games=left_out, **more)


async def pools(money, game=""):
    answer = await money.call(money.jackpot.ListPools, pb.ListPoolsRequest(game=game), Role.PLAYER)
    return {f"{each.game}:{each.stake}": (each.amount, each.start, each.ceiling) for each in answer.pools}


def set_pool(money, game="bingo90", stake=100, why="summer", role=Role.OPERATOR, **terms):
    return money.call(
        money.jackpot.SetPool, pb.SetPoolRequest(game=game, stake=stake, why=why, **terms), role
    )


def bingo(table, number, winners, stake=100):
    """ana, ben and cai play, and `winners` take the jackpot."""
    terms = {"game": "bingo90", "pool": f"bingo90:{stake}", "jackpot": events.JACKPOT_KIND_CALL}
    match = ended(table, {"ana": 293, "ben": 0, "cai": 0}, stake=stake, jackpot_share=7, **terms)
    for seat in match.seats:
        seat.match_number, seat.jackpot_winner = number, seat.player_id in winners
    return match


async def test_an_operators_terms_stand_until_the_settings_change(store):
    async with serving(offering(store), SERVICE) as money:
        assert await pools(money) == {"bingo90:100": (2000, 2000, 1_000_000), "domino:100": (0, 0, 1_000_000)}
        for _ in range(2):
            assert (await set_pool(money, start=3000)).pool.amount == 3000
        lowered = (await set_pool(money, start=0, ceiling=2500)).pool
        assert (lowered.amount, lowered.reserve) == (3000, 0)
        changes = await OperationsApi(money.server.runtimes, lambda service: "").list_changes(
            ListChangesRequest(service="jackpot"), None
        )
        assert [(each.who, each.target, each.why) for each in changes.changes] == [
            ("olga", "bingo90:100", "summer")
        ] * 2
    async with serving(offering(store, jackpots={"streak_start": 2}), SERVICE) as money:
        assert await pools(money) == {"bingo90:100": (3000, 0, 2500), "domino:100": (200, 200, 1_000_000)}
    async with serving(offering(store, jackpots={"streak_start": 2, "call_start": 40}), SERVICE) as money:
        assert await pools(money, "bingo90") == {"bingo90:100": (4000, 4000, 1_000_000)}
        entries = [each for each in (await money.journal()).of("pool_entry") if each["pool"] == "bingo90:100"]
        assert [(each["seq"], each["by"], each["funded"]) for each in entries] == [
            (1, "settings", 2000),
            (2, "olga", 1000),
            (3, "olga", 0),
            (4, "settings", 1000),
        ]
        fundings = {"bingo90:100:1", "bingo90:100:2", "bingo90:100:4"}
        fundings |= {"domino:100:2", "domino:100/2:2", "domino:100/3:2"}
        assert set(await money.unsent("jackpot")) == {f"pool:{each}:wallet" for each in fundings}


async def test_what_is_refused_changes_nothing(store):
    async with serving(offering(store), SERVICE) as money:
        before = await pools(money)
        for call, reason in [
            (set_pool(money, start=-1), "INVALID_FIELD"),
            (set_pool(money, start=1_000_001), "INVALID_FIELD"),
            (set_pool(money, ceiling=1999), "INVALID_FIELD"),
            (set_pool(money, ceiling=10**15 + 1), "INVALID_FIELD"),
            (set_pool(money), "INVALID_FIELD"),
            (set_pool(money, start=5, why=""), "INVALID_FIELD"),
            (set_pool(money, game="a\0", start=5), "INVALID_FIELD"),
            (set_pool(money, start=5, seats=2), "INVALID_FIELD"),
            (set_pool(money, game="domino", start=5, seats=5), "UNKNOWN_POOL"),
            (set_pool(money, stake=7, start=5), "UNKNOWN_POOL"),
            (set_pool(money, start=5, role=Role.AUDITOR), "WRONG_ROLE"),
            (pools(money, "snap"), "INVALID_FIELD"),
        ]:
            assert (await refusal(call)).reason == reason
        astray = bingo("t", 1, [])
        astray.pool = "domino:100"
        with pytest.raises(ValueError, match="not its game's"):
            await money.tell_jackpot(astray)
        with pytest.raises(sa.exc.DBAPIError, match="append-only"):
            async with money.server.runtimes["jackpot"].db.write() as connection:
                await connection.run(schema.journal.delete())
        assert await pools(money) == before
        assert (await set_pool(money, ceiling=10**15)).pool.ceiling == 10**15


async def test_a_pool_that_is_not_offered_is_made_when_a_match_names_it(store):
    async with serving(offering(store), SERVICE) as money:
        await money.tell_jackpot(bingo("t", 1, ["ana"], stake=50), *numbered([WIN] * 5))
        records = (await money.journal())[6:10]  # after the header, the rulings and the four offered pools
        assert [(each.get("kind", "arrival"), each.get("amount")) for each in records] == [
            ("terms", 1000),
            ("arrival", None),
            ("contribution", 1007),
            ("award", 1000),
        ]
        unsent = await money.unsent("jackpot")
        prizes = [events.JackpotPrize(player_id="ana", amount=1007)]
        award = events.PoolMoved(
            pool="bingo90:50", seq=3, time_ms=records[3]["at"], table_id="t", prizes=prizes, funded=1000
        )
        assert [unsent[f"pool:bingo90:50:3:{each}"].pool_moved for each in ("wallet", "lobby")] == [award] * 2
        await measure(money.server.runtimes["jackpot"].db)
        labels = {"game": "bingo90", "stake": "50", "seats": ""}
        assert REGISTRY.get_sample_value("tapete_pool_coins", labels) == 1000


async def test_a_jackpot_goes_round_from_the_wallet_and_back_and_is_watched(store):
    async with serving(offering(store), WALLET, SERVICE) as money:
        stream = money.jackpot.WatchPools(
            pb.WatchPoolsRequest(game="bingo90"), metadata=money.token(Role.PLAYER)
        )
        assert [pool.amount for pool in (await stream.read()).pools] == [2000]
        await money.open("ana", "ben", "cai")
        for match, amount in [(bingo("t1", 1, []), 2007), (bingo("t2", 2, ["ana", "ben", "cai"]), 2000)]:
            await money.hold_for(match)
            await money.tell_wallet(match)
            while [pool.amount for pool in (await stream.read()).pools] != [amount]:
                pass
        stream.cancel()
        while any(event.endswith(":wallet") for event in await money.unsent("jackpot")):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await money.ledger(1)
        assert {each["account"]: each["amount"] for each in (await money.ledger(2)).of("balance")} == {
            "issued": -30_000,
            "player:ana": 9800 + 2 * 293 + 671,
            "player:ben": 9800 + 671,
            "player:cai": 9800 + 671,
            "pool:bingo90:100": 2000,
            "house": -4000 + 1,
        }


async def test_a_period_carries_in_the_state_and_the_entries_that_the_ledger_may_yet_pay(store, monkeypatch):
    monkeypatch.setattr(Paged, "size", 2)
    first, late, third = numbered([WIN] * 3)
    async with serving(offering(store), SERVICE) as money:
        await asyncio.sleep(0.002)  # so that the first funding is older than the next
        await set_pool(money, start=2500)
        await money.tell_jackpot(third, first)
        one = await money.journal(1)
        funding = one.of("pool_entry")[4]
        await money.tell_jackpot(late)
        two = await money.journal(2, carry_since=funding["at"])
        await set_pool(money, start=2600)

        carried = [*["pool"] * 4, "rulings", "tally", "tally", "waiting", "pool_entry"]
        assert [each["type"] for each in two] == ["header", *carried, "arrival", "pool_entry", "signature"]
        assert [(each["pool"], each["amount"]) for each in two.of("pool")] == [
            ("bingo90:100", 2500),
            ("domino:100", 0),
            ("domino:100/2", 8),
            ("domino:100/3", 0),
        ]
        assert [(each["player"], each["counted"], each["streaks"]) for each in two.of("tally")] == [
            ("a", 1, {"domino:100/2": [["b"]]}),
            ("b", 1, {}),
        ]
        assert two.of("waiting")[0]["numbers"] == {"a": 3, "b": 3}
        assert (two[9], [each["position"] for each in two[9:12]]) == (funding, [6, 11, 12])
        assert (one.carry_since, two.carry_since) == (first.ended_ms, late.ended_ms)
        assert (await money.journal(1), await money.journal(2)) == (one, two)


async def test_a_cut_copies_no_tally_and_each_period_still_opens_with_the_tallies_of_its_time(store):
    wins = numbered([WIN] * 4)
    async with serving(offering(store), SERVICE) as money:
        await money.journal(1)
        for period, matches in enumerate([wins[:1], [], wins[1:3], wins[3:]], 2):
            for match in matches:
                await money.tell_jackpot(match)
            await money.journal(period)
        opened = [(await money.journal(period)).of("tally") for period in range(1, 7)]
        async with money.server.runtimes["jackpot"].db.read() as connection:
            names = [row.name for row in await connection.rows(carried_rows.select())]
    counts = [[(each["player"], each["counted"]) for each in tallies] for tallies in opened]
    assert counts == [[], [], *([("a", count), ("b", count)] for count in (1, 1, 3, 4))]
    assert {name.partition(":")[0] for name in names} == {"pool", "rulings"}
