"""The real services in this process, and clients of them."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from tapete_cli.demo_players import play_as_bot
from tapete_cli.wiring import service
from tapete_client import Addresses, Client, Table, TapeteError
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.log_output import configure_logs
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.events.bus import Bus
from tapete_runtime.serving import Running, running

GRPC, SOCKET = TRANSPORTS = "grpc", "socket"


class Clients:
    """Makes clients of one deployment, and closes them with its stack."""

    def __init__(
        self,
        address: str | Addresses,
        tokens: Tokens,
        stack: AsyncExitStack,
        socket_address: str | Addresses = "",
    ) -> None:
        self.address = address
        self.socket_address = socket_address
        self.transport = GRPC
        """Of the clients that name none."""
        self.tokens = tokens
        self._stack = stack

    def client(
        self, role: Role | None = None, name: str = "test", transport: str = "", **options: Any
    ) -> Client:
        """With a role, it has a token made from the keys. A player made so has no account in lobby or wallet."""
        token = self.tokens.issue(role, name, 3600) if role else ""
        address = self.socket_address if (transport or self.transport) == SOCKET else self.address
        client = Client(address, token=token, **{"patience": 30, **options})
        self._stack.push_async_callback(client.close)
        return client

    def operator(self, **options: Any) -> Client:
        return self.client(Role.OPERATOR, **options)

    async def guest(self, **options: Any) -> Client:
        client = self.client(**options)
        await client.sign_in_guest()
        return client

    async def guests(self, count: int, **options: Any) -> list[Client]:
        return await asyncio.gather(*(self.guest(**options) for _ in range(count)))

    async def export(self, folder: Path) -> Path:
        await self.client(Role.AUDITOR).export(folder)
        return folder


class EmbeddedClients(Clients):
    """Clients of services that run in this process."""

    def __init__(self, server: Running, settings: Settings, stack: AsyncExitStack) -> None:
        scheme = "wss" if settings.tls.certificate else "ws"
        super().__init__(server.address, server.tokens, stack, f"{scheme}://127.0.0.1:{server.web_port}")
        self.server = server
        self.settings = settings


@asynccontextmanager
async def tapete(
    store: Mapping[str, Any],
    *,
    services: Iterable[str] = SERVICES,
    bus: Bus | None = None,
    **settings: Any,
) -> AsyncIterator[EmbeddedClients]:
    """`store` is the fixture of that name. Sections are dicts: `tapete(store, clocks={"percent": 1})`.

    Beside the settings, `transport` may say how its clients connect.
    The clients' own work would make this process look short of its core, so by default their address has no budget.
    """
    chosen = {**store, **settings}
    transport = chosen.pop("transport", GRPC)
    chosen["limits"] = {"address_work_percent": 100_000, **chosen.get("limits", {})}
    checked = Settings.model_validate(chosen)
    configure_logs(checked)
    async with (
        running(checked, [service(name) for name in services], embedded=True, bus=bus) as server,
        AsyncExitStack() as stack,
    ):
        clients = EmbeddedClients(server, checked, stack)
        clients.transport = transport
        yield clients


async def seated(players: Sequence[Client], game: str, stake: int = 0, **options: Any) -> list[Table]:
    """Each player's table, once the match is in play."""
    return await asyncio.gather(
        *(player.join(game, stake, seats=len(players), **options) for player in players)
    )


async def played(players: Sequence[Client], game: str, stake: int = 0, **options: Any) -> list[Table]:
    """Each player's table, once bots have played the match out."""
    tables = await seated(players, game, stake, **options)
    await asyncio.gather(*map(play_as_bot, tables))
    return tables


async def eventually(check: Callable[[], Any], seconds: float = 30) -> Any:
    """Until `check`, which may be async, gives something true. Returns that."""
    async with asyncio.timeout(seconds):
        while True:
            result = check()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.02)


async def settled(players: Sequence[Client]) -> list[int]:
    """Each player's available coins, once none are held."""

    async def balances() -> list[int]:
        found = await asyncio.gather(*(player.balance() for player in players))
        return [] if any(balance.held for balance in found) else [balance.available for balance in found]

    available: list[int] = await eventually(balances)
    return available


async def refusal(work: Awaitable[object]) -> tuple[str, str]:
    """The status code's name and the reason with which a call fails."""
    try:
        answer = await work
    except TapeteError as error:
        refused = error
    else:
        raise AssertionError(f"The call was not refused. It gave {answer!r}.")
    assert refused.sentence.endswith("."), refused.sentence
    return refused.code.name, refused.reason
