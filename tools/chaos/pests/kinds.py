"""Each way of behaving ill. They are aimed only at the replicas that the run has started, on loopback."""

import asyncio
import itertools
import json
import secrets
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import AsyncExitStack, ExitStack, suppress
from typing import Any, NamedTuple

import grpc
from websockets.exceptions import WebSocketException

from chaos.pests import long_logs, raw_sockets
from chaos.pests.long_logs import PestClient, SocketPestClient
from tapete.v1 import jackpot_pb2, lobby_pb2, records_pb2, table_pb2, wallet_pb2
from tapete.v1.socket_pb2 import ServerFrames
from tapete_client import Addresses, Client, MoveRefused, TapeteError, TicketClosed

KINDS = {
    "reattach": 0.02,
    "move_as_stranger": 0.2,
    "desert_bots": 0.02,
    "stay_silent": 0.1,
    "flood_calls": 0.1,
    "flood_actions": 0.1,
    "leave_streams": 0.1,
    "forge_address": 0.02,
    "waste_sockets": 0.1,
}
"""The methods of `Pests`, each with the seconds for which it rests after a round.

Each is one player, whose rounds are by gRPC and by the socket in turn.
"""

_FORGER = "192.0.2.2"
_AT_ONCE = 50
_SILENT_CONNECTIONS = 300
_SILENT_SECONDS = 35
_STREAMS_OF_A_KIND = 20
_REFUSALS = (TapeteError, MoveRefused, TicketClosed, grpc.aio.AioRpcError, WebSocketException, OSError)


class Targets(NamedTuple):
    addresses: Addresses
    socket_addresses: Addresses
    ports: Sequence[tuple[str, int]]
    """Every replica's two, each with its host."""
    lobby_web_port: tuple[str, int]


class Pests:
    def __init__(self, targets: Targets) -> None:
        self.counts: Counter[str] = Counter()
        """By kind, the calls or connections made; and what else the report has."""
        self._targets = targets
        self._clients = {kind: PestClient(targets.addresses) for kind in (*KINDS, "solitaire", "bingo")}
        self._on_socket = {kind: SocketPestClient(targets.socket_addresses) for kind in KINDS}
        self._turns = {kind: itertools.cycle((self._on_socket[kind], self._clients[kind])) for kind in KINDS}
        self._bingo = self._solitaire = ""
        self._deserted: deque[str] = deque(maxlen=200)

    async def sign_in(self) -> None:
        device_secrets = await asyncio.gather(*(client.sign_in_guest() for client in self._clients.values()))
        for kind, secret in zip(KINDS, device_secrets, strict=False):
            await self._on_socket[kind].sign_in_guest(secret)

    async def prepare(self) -> None:
        """Make the long logs. Until then the kinds that need them rest."""
        await asyncio.gather(self._prepare_bingo(), self._prepare_solitaire())

    async def misbehave(self) -> None:
        """Until it is cancelled."""
        async with asyncio.TaskGroup() as group:
            for kind in KINDS:
                group.create_task(self._repeat(kind))

    async def reattach(self, client: Client) -> None:
        """To a long bingo log, from its start."""
        if not self._bingo:
            return
        request = table_pb2.WatchRequest(attach=table_pb2.Attach(table_id=self._bingo, after_seq=0))
        call: Any = client.table.Watch(request, metadata=client.metadata, timeout=30)
        self.counts["reattach"] += 1
        try:
            async for response in call:
                if not response.update.missed and response.update.seq:
                    break
        finally:
            call.cancel()

    async def move_as_stranger(self, client: Client) -> None:
        """At other finished matches, to push the long one out of memory, and then many times at once at that."""
        if not self._solitaire:
            return
        self._deserted.rotate(_AT_ONCE)
        for tables in (list(self._deserted)[:_AT_ONCE], [self._solitaire] * _AT_ONCE):
            moves = [
                table_pb2.MoveRequest(table_id=each, action=table_pb2.Action(move="draw")) for each in tables
            ]
            self.counts["move_as_stranger"] += len(moves)
            sent = (client.table.Move(each, metadata=client.metadata, timeout=3) for each in moves)
            await asyncio.gather(*sent, return_exceptions=True)

    async def desert_bots(self, client: Client) -> None:
        """Join a table of bots, and leave it."""
        try:
            table = await client.join(long_logs.WITH_BOTS, bots=True)
        except TapeteError:
            seated = [ticket.table_id for ticket in await client.tickets() if ticket.table_id]
            if not seated:
                raise
            table_id = seated[0]  # of a round that was cut short
        else:
            table_id = table.id
            table.close()
        self.counts["desert_bots"] += 1
        leaving = table_pb2.MoveRequest(table_id=table_id, action=table_pb2.Action(leave=table_pb2.Leave()))
        await client.call(client.table.Move, leaving)
        self._deserted.append(table_id)

    async def stay_silent(self, _: Client) -> None:
        with ExitStack() as stack:
            for port in itertools.islice(itertools.cycle(self._targets.ports), _SILENT_CONNECTIONS):
                try:
                    writer = (await asyncio.open_connection(*port))[1]
                except OSError:
                    continue  # a fault has that replica down
                stack.callback(writer.close)  # keeps the writer, which would close if it were dropped
                self.counts["stay_silent"] += 1
            await asyncio.sleep(_SILENT_SECONDS)

    async def flood_calls(self, client: Client) -> None:
        """It waits for no answer, so neither a refusal nor holding one back slows it."""
        board = records_pb2.GetLeaderboardRequest(board=records_pb2.Board(game="brisca"), page_size=200)
        calls: list[tuple[Any, Any]] = [
            (client.records.GetLeaderboard, board),
            (client.lobby.ListGames, lobby_pb2.ListGamesRequest()),
            (client.lobby.ListPublicTables, lobby_pb2.ListPublicTablesRequest(page_size=200)),
            (client.wallet.ListStatement, wallet_pb2.ListStatementRequest(page_size=200)),
            (client.wallet.ClaimDailyGrant, wallet_pb2.ClaimDailyGrantRequest()),
        ]
        for method, request in itertools.islice(itertools.cycle(calls), _AT_ONCE):
            method(request, metadata=client.metadata, timeout=1)
        self.counts["flood_calls"] += _AT_ONCE

    async def flood_actions(self, client: Client) -> None:
        if self._bingo:
            self.counts["flood_actions"] += _AT_ONCE
            await long_logs.answers_to(client, self._bingo, ["mark 90"] * _AT_ONCE)

    async def leave_streams(self, client: Client) -> None:
        """More than a player may have, and none is read."""
        watching = table_pb2.WatchRequest(
            attach=table_pb2.Attach(table_id=self._bingo, spectate=True, after_seq=0)
        )
        if isinstance(client, SocketPestClient):
            await self._leave_socket(client, watching.SerializeToString())
            return
        streams: list[tuple[Any, tuple[object, ...]]] = [
            (client.table.Play, ()),
            (client.table.Watch, (watching,)),
            (client.wallet.WatchBalance, (wallet_pb2.WatchBalanceRequest(),)),
            (client.jackpot.WatchPools, (jackpot_pb2.WatchPoolsRequest(),)),
        ]
        with ExitStack() as stack:
            for method, request in streams * _STREAMS_OF_A_KIND:
                stack.callback(method(*request, metadata=client.metadata).cancel)
                self.counts["leave_streams"] += 1
            await asyncio.sleep(_SILENT_SECONDS)

    async def forge_address(self, client: Client) -> None:
        """Ask for a new guest, with a made-up address in a line before the one that the proxy would add."""
        forwarded_for = f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1", _FORGER
        if isinstance(client, SocketPestClient):
            await self._forge_on_socket(forwarded_for)
            return
        body = json.dumps({"deviceSecret": secrets.token_hex(16)})
        lines = (
            "POST /tapete.v1.LobbyService/SignInGuest HTTP/1.1",
            f"host: {self._targets.lobby_web_port[0]}",
            "connection: close",
            "content-type: application/json",
            f"content-length: {len(body)}",
            *(f"x-forwarded-for: {line}" for line in forwarded_for),
        )
        reader, writer = await asyncio.open_connection(*self._targets.lobby_web_port)
        try:
            writer.write("\r\n".join([*lines, "", body]).encode())
            self.counts["forge_address"] += 1
            status = await asyncio.wait_for(reader.readline(), 10)
            self.counts["forged_guests"] += status.startswith(b"HTTP/1.1 200")
        finally:
            writer.transport.abort()

    async def waste_sockets(self, client: Client) -> None:
        """Open a socket for each way of wasting the server's time, and read none."""
        async with AsyncExitStack() as stack:
            for waste in raw_sockets.wastes(client.token).values():
                opening = raw_sockets.opened(self._lobby_socket, "LobbyService", [long_logs.ADDRESS])
                socket = await stack.enter_async_context(opening)
                socket.transport.pause_reading()
                socket.transport.write(waste)
                self.counts["waste_sockets"] += 1
            await asyncio.sleep(1)

    @property
    def _lobby_socket(self) -> str:
        host, port = self._targets.lobby_web_port
        return f"ws://{host}:{port}"

    async def _leave_socket(self, client: Client, watching: bytes) -> None:
        """The SDK would read its socket, though not its streams."""
        address = client.addresses.table.split(",")[-1]
        calls = range(1, _STREAMS_OF_A_KIND + 1)
        async with raw_sockets.opened(address, "TableService", [long_logs.ADDRESS]) as socket:
            socket.transport.pause_reading()
            frames = [
                raw_sockets.opening(call, "TableService/Watch", client.token, watching) for call in calls
            ]
            socket.transport.write(raw_sockets.message_of(frames))
            self.counts["leave_streams"] += len(frames)
            await asyncio.sleep(_SILENT_SECONDS)

    async def _forge_on_socket(self, forwarded_for: Sequence[str]) -> None:
        request = lobby_pb2.SignInGuestRequest(device_secret=secrets.token_hex(16)).SerializeToString()
        async with raw_sockets.opened(self._lobby_socket, "LobbyService", forwarded_for) as socket:
            signing_in = raw_sockets.opening(1, "LobbyService/SignInGuest", request=request)
            socket.transport.write(raw_sockets.message_of([signing_in]))
            self.counts["forge_address"] += 1
            (frame,) = ServerFrames.FromString(await asyncio.wait_for(socket.recv(decode=False), 10)).frames
            self.counts["forged_guests"] += not frame.end.code

    async def _repeat(self, kind: str) -> None:
        task = asyncio.current_task()
        while task and not task.cancelling():  # a refusal that comes with the cancellation hides it
            with suppress(*_REFUSALS):
                await getattr(self, kind)(next(self._turns[kind]))
            await asyncio.sleep(KINDS[kind])

    async def _prepare_bingo(self) -> None:
        seats = [self._clients[kind] for kind in ("reattach", "flood_actions", "bingo")]
        table_id = await long_logs.seat_together(seats, long_logs.BINGO)
        self.counts["bingo_entries"] = await long_logs.lengthen_bingo(seats, table_id)
        self._bingo = table_id

    async def _prepare_solitaire(self) -> None:
        client = self._clients["solitaire"]
        table_id = await long_logs.seat_together([client], long_logs.SOLITAIRE)
        self.counts["solitaire_entries"] = await long_logs.finish_solitaire(client, table_id)
        self._solitaire = table_id
