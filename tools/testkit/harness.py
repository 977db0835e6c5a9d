"""The real services in this process, and clients of them."""

import asyncio
import inspect
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from tapete_cli.demo_players import play_as_bot
from tapete_cli.wiring import service
from tapete_client import Client, TapeteError
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.log_output import configure_logs
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.serving import running


class Clients:
    """Makes clients of one deployment, and closes them with its stack."""

    def __init__(self, address, tokens, stack):
        self.address = address
        self.tokens = tokens
        self._stack = stack

    def client(self, role=None, name="test", **options):
        """With a role, it has a token made from the keys. A player made so has no account in lobby or wallet."""
        token = self.tokens.issue(role, name, 3600) if role else ""
        client = Client(self.address, token=token, **{"patience": 30, **options})
        self._stack.push_async_callback(client.close)
        return client

    def operator(self, **options):
        return self.client(Role.OPERATOR, **options)

    async def guest(self, **options):
        client = self.client(**options)
        await client.sign_in_guest()
        return client

    async def guests(self, count, **options):
        return await asyncio.gather(*(self.guest(**options) for _ in range(count)))

    async def export(self, folder):
        await self.client(Role.AUDITOR).export(folder)
        return folder


@asynccontextmanager
async def tapete(store, *, services=SERVICES, bus=None, **settings):
    """`store` is the fixture of that name. Sections are dicts: `tapete(store, clocks={"percent": 1})`."""
    settings = Settings.model_validate({**store, **settings})
    configure_logs(settings)
    async with (
        running(settings, [service(name) for name in services], embedded=True, bus=bus) as server,
        AsyncExitStack() as stack,
    ):
        system = Clients(server.address, server.tokens, stack)
        system.server, system.settings = server, settings
        yield system


async def seated(players, game, stake=0, **options):
    """Each player's table, once the match is in play."""
    return await asyncio.gather(
        *(player.join(game, stake, seats=len(players), **options) for player in players)
    )


async def played(players, game, stake=0, **options):
    """Each player's table, once bots have played the match out."""
    tables = await seated(players, game, stake, **options)
    await asyncio.gather(*map(play_as_bot, tables))
    return tables


async def eventually(check, seconds=30):
    """Until `check`, which may be async, gives something true. Returns that."""
    async with asyncio.timeout(seconds):
        while True:
            result = check()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.02)


async def settled(players):
    """Each player's available coins, once none are held."""

    async def balances():
        found = await asyncio.gather(*(player.balance() for player in players))
        return not any(balance.held for balance in found) and [balance.available for balance in found]

    return await eventually(balances)


async def refusal(work):
    """The status code's name and the reason with which a call fails."""
    with pytest.raises(TapeteError) as refused:
        await work
    assert refused.value.sentence.endswith(".")
    return refused.value.code.name, refused.value.reason
