"""Play for coins through the four services and audit the payout, whatever fails on the way. Only the SDK is used."""

import asyncio
import json
import random

import pytest

from tapete_audit import audit
from tapete_cli.demo_players import DEMO_SETTINGS, play_all, play_as_bot
from tapete_runtime.events.bus import LocalBus
from tapete_runtime.events.nats_bus import NatsBus
from testkit.harness import eventually, played, refusal, seated, settled, tapete
from testkit.processes import deployed
from testkit.servers import Nats

MAIN_GAMES = ["brisca", "bingo90", "blackjack"]
GRANT = 10_000


def check_main_games(matches):
    """Four seats at a stake of 100: a rake of 20, and in bingo 8 for a pool that starts at 2,000."""
    brisca, bingo, _ = matches
    assert sorted(seat.paid for seat in brisca.seats) in ([0, 0, 190, 190], [95, 95, 95, 95])
    assert [seat.paid > 0 for seat in brisca.seats] == [seat.won for seat in brisca.seats]
    winners = sum(seat.won for seat in bingo.seats)
    assert [seat.jackpot for seat in bingo.seats] == [seat.won * (2008 // winners) for seat in bingo.seats]
    for seat in (seat for match in matches for seat in match.seats):
        assert seat.balance == GRANT - 100 + seat.paid + seat.jackpot


async def clean_audit(system, folder):
    report = audit([await system.export(folder / "export")], system.tokens.keys.public)
    assert report.findings == []
    return report


def logged_moves(folder):
    """By table and seq."""
    moves = {}
    for record in map(json.loads, (folder / "export" / "tables.jsonl").read_text().splitlines()):
        if record["type"] == "match":
            table = record["table"]
        elif record["type"] == "entry" and record["kind"] == "move":
            moves[table, record["seq"]] = record["data"]
    return moves


async def test_four_processes_play_the_main_games_on_postgresql_and_nats(postgres_store, tmp_path):
    async with deployed(tmp_path, postgres_store | DEMO_SETTINGS | {"log_level": "info"}) as system:
        check_main_games(await play_all(system.address, MAIN_GAMES, lambda done: None))
        report = await clean_audit(system, tmp_path)
        assert [process.stop(15) for process in system.deployment.all] == [0] * 4
    assert (report.matches, report.jackpots_paid) == (3, 1)
    for process in system.deployment.all:
        lines = [json.loads(line) for line in process.log.read_text().splitlines()]
        assert "error" not in {line["level"] for line in lines}


async def test_sigkill_in_mid_match_loses_no_confirmed_move(store, tmp_path):
    replicas = 1 if "database_url" in store else 0
    async with deployed(tmp_path, store | DEMO_SETTINGS, replicas) as system:
        players = await system.guests(12, patience=120)
        games = [
            seated(players[4 * place :][:4], game, 100)
            for place, game in enumerate(["hearts", *MAIN_GAMES[1:]])
        ]
        tables = [table for seats in await asyncio.gather(*games) for table in seats]
        playing = asyncio.gather(*map(play_as_bot, tables))
        await eventually(lambda: len(tables[0].confirmed) >= 3)
        system.deployment.stop()
        assert not tables[0].ending
        await asyncio.to_thread(system.deployment.start)
        await playing
        await settled(players)
        await clean_audit(system, tmp_path)
    assert {(t.id, seq): move for t in tables for seq, move in t.confirmed.items()}.items() <= logged_moves(
        tmp_path
    ).items()
    assert all(table.ending.winners for table in tables[:8])


class Unruly:
    """A real bus, on which every event comes twice, alone, and after a pause drawn by lot."""

    def __init__(self, bus):
        self.attach, self.run, self.hint = bus.attach, bus.run, bus.hint
        self._bus, self._lot, self.copies = bus, random.Random(0), []
        self.runtimes = {}

    @property
    def is_up(self):
        return self._bus.is_up

    async def send(self, delivery):
        for envelope in [*delivery.envelopes] * 2:
            copy = type(delivery)(
                producer=delivery.producer, consumer=delivery.consumer, envelopes=[envelope]
            )
            if producer := self.runtimes.get(delivery.producer):
                producer.senders.sign(copy)
                self.copies.append(asyncio.create_task(self._later(self._lot.uniform(0, 0.7), copy)))

    async def _later(self, pause, delivery):
        await asyncio.sleep(pause)
        await self._bus.send(delivery)


async def test_with_every_event_twice_and_out_of_order_the_same_winners_are_paid_once(store, tmp_path):
    bus = Unruly(NatsBus(store["nats_url"], store["namespace"]) if "nats_url" in store else LocalBus())
    async with tapete(store, bus=bus, **DEMO_SETTINGS) as system:
        bus.runtimes = system.server.runtimes
        matches = await play_all(system.address, MAIN_GAMES, lambda done: None)
        await eventually(lambda: all(copy.done() for copy in bus.copies))
        operator = system.operator()
        for seat in (seat for match in matches for seat in match.seats):
            assert (await operator.balance(seat.player)).available == seat.balance
        check_main_games(matches)
        assert (await clean_audit(system, tmp_path)).jackpots_paid == 1


@pytest.mark.parametrize("loses_its_store", [False, True])
async def test_with_nats_down_play_goes_on_and_payouts_arrive_when_it_is_back(
    postgres_store, tmp_path, loses_its_store
):
    with Nats() as nats:
        async with tapete(postgres_store, nats_url=nats.url) as system:
            players = await system.guests(4)
            matches = [await played(players, "brisca", 100)]
            await settled(players)
            nats.stop()
            matches += [await played(players, "brisca", 100) for _ in range(2)]
            assert [(await player.balance()).held for player in players] == [200] * 4
            if loses_its_store:
                nats.wipe()
            nats.start()
            won = [sum(tables[n].ending.paid[tables[n].seat] for tables in matches) for n in range(4)]
            assert await settled(players) == [GRANT - 300 + coins for coins in won]
            await clean_audit(system, tmp_path)


async def test_too_few_coins_are_refused_and_change_nothing(store):
    async with tapete(store, money={"starting_grant": 99}) as system:
        player = await system.guest()
        assert await refusal(player.join("brisca", 100)) == ("FAILED_PRECONDITION", "INSUFFICIENT_COINS")
        assert (await settled([player]), list(await player.tickets())) == ([99], [])


async def test_five_wins_in_a_row_take_the_streak_pool_and_the_audit_agrees(postgres_store, tmp_path):
    """Sixteen players meet at random until one has won five in a row, which takes about six rounds."""
    wins = {}

    async def play_once(player):
        table = await player.join("domino-express", 100, seats=2)
        await play_as_bot(table)
        wins[player] = (wins.get(player, 0) + 1) * (table.seat in table.ending.winners)

    async def has_jackpot(player):
        return [line.amount async for line in player.statement() if line.kind == "jackpot"]

    async with tapete(postgres_store) as system:
        players = await system.guests(16)
        while 5 not in wins.values():
            await asyncio.gather(*map(play_once, players))
        champions = [player for player in players if wins[player] == 5]
        prizes = [await eventually(lambda player=player: has_jackpot(player)) for player in champions]
        await settled(players)
        assert all(len(won) == 1 for won in prizes)
        assert not any([await player.streaks(seats=2) for player in champions])
        assert (await clean_audit(system, tmp_path)).jackpots_paid >= 1


async def test_a_room_of_200_with_four_cards_each_finishes_and_shares_to_the_coin(postgres_store, tmp_path):
    """The pot is 80,000: the rake is 4,000, the pool's share 1,600, and 74,400 is left for the three prizes."""
    settings = {"clocks": {"countdown": 600, "ready": 120}, "games": {"bingo90": {"clock_percent": 4}}}
    async with deployed(tmp_path, postgres_store | settings, replicas=0) as system:
        players = await system.guests(200, patience=120)
        tables = await asyncio.gather(*(player.join("bingo90", 100, entry=4) for player in players))
        await asyncio.gather(*map(play_as_bot, tables))
        balances = await settled(players)
        await clean_audit(system, tmp_path)
    assert len({table.id for table in tables}) == 1
    due = [0] * 200
    for prize, coins in zip(tables[0].view.awards, (11_160, 18_600, 44_640), strict=True):
        for seat in prize.seats:
            due[seat] += coins // len(prize.seats)
    assert list(tables[0].ending.paid) == due
    for table, balance in zip(tables, balances, strict=True):
        assert table.seat in table.ending.jackpot_seats or balance == GRANT - 400 + due[table.seat]
