"""The wallet and the jackpot as their callers see them, and the events that reach them."""

import asyncio
import json
from contextlib import asynccontextmanager

import grpc

from tapete.v1 import events_pb2 as events
from tapete.v1 import jackpot_pb2, wallet_pb2
from tapete.v1.exports_pb2 import ExportPeriod
from tapete.v1.jackpot_pb2_grpc import JackpotServiceStub
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_rpc.channels import bearer, open_channel
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.schema import outbox
from tapete_runtime.serving import running


class Money:
    def __init__(self, server, channel):
        self.server = server
        self.wallet, self.jackpot = WalletServiceStub(channel), JackpotServiceStub(channel)

    def token(self, role, name="olga"):
        return bearer(self.server.tokens.issue(role, name, 600))

    async def call(self, method, request, role=Role.OPERATOR, name="olga"):
        try:
            return await method(request, metadata=self.token(role, name))
        except grpc.aio.AioRpcError as failure:
            raise TapeteError.of(failure) from None

    async def open(self, *players):
        requests = [wallet_pb2.OpenAccountRequest(player_id=player) for player in players]
        await asyncio.gather(*(self.call(self.wallet.OpenAccount, each, Role.SERVICE) for each in requests))

    async def balance(self, player):
        answer = await self.call(self.wallet.GetBalance, wallet_pb2.GetBalanceRequest(player_id=player))
        return answer.balance.available, answer.balance.held

    async def adjust(self, key, player, amount, why="a prize draw"):
        request = wallet_pb2.AdjustRequest(adjustment=adjustment(key, player, amount, why))
        return (await self.call(self.wallet.Adjust, request)).balance

    async def hold(self, *stakes):
        """Each is (hold, player, amount). Gives the reasons."""
        listed = [wallet_pb2.Stake(hold_id=hold, player_id=who, amount=coins) for hold, who, coins in stakes]
        answer = await self.call(self.wallet.Hold, wallet_pb2.HoldRequest(stakes=listed), Role.SERVICE)
        return [result.reason for result in answer.results]

    async def hold_for(self, match):
        stakes = [(seat.hold_id, seat.player_id, seat.held) for seat in match.seats]
        assert await self.hold(*stakes) == [""] * len(stakes)

    async def release(self, *holds):
        await self.call(self.wallet.Release, wallet_pb2.ReleaseRequest(hold_ids=holds), Role.SERVICE)

    async def tell_wallet(self, *news):
        await self.server.runtimes["wallet"].consumer([event_of(each) for each in news])

    async def tell_jackpot(self, *matches):
        await self.server.runtimes["jackpot"].consumer(
            [event_of(events.MatchSettled(match=m)) for m in matches]
        )

    async def unsent(self, service):
        """The outbox, by id. Events stay there when their consumer is not running."""
        async with self.server.runtimes[service].db.read() as connection:
            rows = await connection.rows(outbox.select())
        return {row.id: events.DomainEvent.FromString(row.event) for row in rows}

    async def ledger(self, period=1):
        request = wallet_pb2.ExportLedgerRequest(period=ExportPeriod(number=period))
        return await self._export(self.wallet.ExportLedger, request)

    async def journal(self, period=1, carry_since=0):
        asked = ExportPeriod(number=period, carry_since_ms=carry_since)
        return await self._export(self.jackpot.ExportJournal, jackpot_pb2.ExportJournalRequest(period=asked))

    async def _export(self, method, request):
        chunks = [answer.chunk async for answer in method(request, metadata=self.token(Role.AUDITOR))]
        part = Part(map(json.loads, b"".join(chunk.lines for chunk in chunks).splitlines()))
        part.carry_since = chunks[-1].carry_since_ms
        return part


class Part(list):
    def of(self, kind):
        return [record for record in self if record["type"] == kind]


@asynccontextmanager
async def serving(settings, *services):
    async with running(settings, services, embedded=True) as server, open_channel(server.address) as channel:
        yield Money(server, channel)


def replica_of(settings):
    """The settings of one more process on the same PostgreSQL."""
    return settings.model_copy(update={"keys": settings.keys_file})


def adjustment(key, player, amount, why="a prize draw"):
    return wallet_pb2.Adjustment(key=key, player_id=player, amount=amount, why=why)


def ended(table, paid, *, stake=100, kind=events.END_KIND_FINISHED, **terms):
    """`paid` is by player. Each has put up the stake, in the hold `TABLE-PLAYER`."""
    match = events.MatchEnded(table_id=table, kind=kind, stake=stake, **terms)
    for player, coins in paid.items():
        match.seats.add(player_id=player, hold_id=f"{table}-{player}", held=stake, paid=coins)
    return match


def cashed_out(table, player, paid, **fields):
    seat = {"table_id": table, "player_id": player, "hold_id": f"{table}-{player}", "held": 100, "paid": paid}
    return events.SeatCashedOut(**seat | fields)


def event_of(news):
    (field,) = [each for each in events.DomainEvent.DESCRIPTOR.fields if each.message_type is news.DESCRIPTOR]
    return events.DomainEvent(**{field.name: news})


async def refusal(call):
    try:
        await call
    except TapeteError as error:
        return error
    raise AssertionError("It was not refused.")
