"""The pests' client, and the two long matches that they prepare."""

import asyncio
import itertools
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import grpc

from tapete.v1 import table_pb2 as pb
from tapete_client import Addresses, Client, TapeteError
from tapete_rpc.socket_channel import SocketChannel
from tapete_rpc.socket_client import socket_path

BINGO, SOLITAIRE, WITH_BOTS = "bingo90", "solitaire", "ludo"
"""No honest client plays these."""
ADDRESS = "192.0.2.1"
"""Where the proxy, which the servers believe in, says that the pests are. Nothing is sent there."""

_BINGO_ENTRIES = 3000
_SOLITAIRE_ENTRIES = 3000
"""More than a match can have, so it is played to its end."""
_BATCH = 50
_LONGEST_SECONDS = 60


class PestClient(Client):
    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        return (*super().metadata, ("x-forwarded-for", ADDRESS))


class SocketPestClient(Client):
    """A socket has its headers in its handshake."""

    def __init__(self, addresses: Addresses) -> None:
        super().__init__(addresses)
        for service, listed in asdict(addresses).items():
            urls = [
                address + socket_path(f"tapete.v1.{service.title()}Service") for address in listed.split(",")
            ]
            channel: Any = SocketChannel(urls, additional_headers=[("x-forwarded-for", ADDRESS)], proxy=None)
            self._channels[service] = channel


async def seat_together(clients: Sequence[Client], game: str) -> str:
    """Gives the table's id. A fault can part the players of a room, and then it is the first one's."""
    tables = await asyncio.gather(*(client.join(game) for client in clients))
    for table in tables:
        table.close()
    return tables[0].id


async def lengthen_bingo(clients: Sequence[Client], table_id: str) -> int:
    moves = ("auto on", "auto off")
    return max(await asyncio.gather(*(_lengthen(each, table_id, moves, _BINGO_ENTRIES) for each in clients)))


async def finish_solitaire(client: Client, table_id: str) -> int:
    length = await _lengthen(client, table_id, ("draw",), _SOLITAIRE_ENTRIES)
    resigning = pb.MoveRequest(table_id=table_id, action=pb.Action(move="resign"))
    await client.call(client.table.Move, resigning)  # in case time ran out first
    return length


async def answers_to(client: Client, table_id: str, moves: Sequence[str]) -> list[pb.Answer]:
    """Sends them all on a new stream, without waiting for any answer. There are fewer if the match ends."""
    call: Any = client.table.Play(metadata=client.metadata, timeout=10)
    answers = []
    try:
        with suppress(asyncio.InvalidStateError):  # it has ended, and reading tells why
            await call.write(pb.PlayRequest(attach=pb.Attach(table_id=table_id)))
            for move in moves:
                await call.write(pb.PlayRequest(action=pb.Action(move=move)))
        async for response in call:
            if response.HasField("answer"):
                answers.append(response.answer)
            if len(answers) == len(moves):
                break
    except grpc.aio.AioRpcError as failure:
        raise TapeteError.of(failure) from None
    finally:
        call.cancel()
    return answers


async def _lengthen(client: Client, table_id: str, moves: Sequence[str], entries: int) -> int:
    """Until the log has so many entries, the table takes no more, or time is up. Gives how many it has."""
    batch = list(itertools.islice(itertools.cycle(moves), _BATCH))
    length, until = 0, time.monotonic() + _LONGEST_SECONDS
    while length < entries and time.monotonic() < until:
        try:
            answers = await answers_to(client, table_id, batch)
        except TapeteError as error:
            if not error.is_passing:
                break
        else:
            if not any(each.seq or each.refusal.code == "rate_limited" for each in answers):
                break
            length = max(length, *(each.seq for each in answers))
        await asyncio.sleep(0.25)
    return length
