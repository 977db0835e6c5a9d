"""Every setting. `docs/settings.md` is generated from the descriptions here and in the modules of its sections."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    Field,
    field_validator,
    model_validator,
)

from tapete_rpc.client_level import CLIENT_LEVEL
from tapete_runtime.config.accounts import Names, SignIn
from tapete_runtime.config.economy import GameSettings, Jackpots, Money
from tapete_runtime.config.public_log import PublicLog
from tapete_runtime.config.values import (
    UNGROUPED,
    Coins,
    Count,
    Percent,
    Port,
    Seconds,
    Section,
    Wait,
)
from tapete_runtime.config.web import Web
from tapete_runtime.config.webhooks import Webhook, WebhookName

ServiceName = Literal["lobby", "table", "wallet", "jackpot"]
SERVICES: tuple[str, ...] = get_args(ServiceName)
EMBEDDED_PORT = 7400
SERVICE_PORTS = {service: EMBEDDED_PORT + 1 + place for place, service in enumerate(SERVICES)}


def nats_urls_in(setting: str) -> list[str]:
    """A comma before an `@` is part of a password, unless a URL follows it."""
    return [url.strip() for url in re.split(r",(?=\s*\w+://|[^@]*$)", setting)]


class Clocks(Section):
    percent: Percent = 100
    """Every game's clocks run for this percentage of their usual time."""
    ready: Wait = 15
    """Seconds that seats have to say `ready`."""
    grace: Seconds = 5
    """After a restart, takeover or database outage a turn starts afresh, and lasts at least this many seconds."""
    bot_delay: Seconds = 0.8
    """Seconds that a house bot waits before it moves, after any time to look. With 0 it waits for neither."""
    ticket: Wait = 20
    """Seconds after which a ticket that nobody attends expires."""
    short_start: Seconds = 10
    """Seconds after which a game with several seat counts starts short."""
    bots_after: Seconds = 20
    """Seconds after which a player who asked for it gets a table of bots."""
    rating_wait: Seconds = 3
    """The most seconds that a player in a busy queue waits for others of a near rating. 0 turns that off."""
    countdown: Seconds = 15
    """Seconds from a bingo room's second player to its start."""


class Limits(Section):
    calls_per_second: Count = 50
    """Calls by one player to one replica. Twice as many may come at once."""
    actions_per_second: Count = 100
    """Actions by one seat at a table. Twice as many may come at once."""
    moves_out_of_turn: Count = 1000
    """Moves by one seat in a match that start no new turn. After that, out of turn, it has only its default move."""
    work_percent: Count | None = None
    """The part of a core that one player may use at one replica. By default 10, and more in proportion if
    `calls_per_second` or `actions_per_second` is raised."""
    work_burst_ms: Count = 1000
    """Milliseconds of work that a player can save up, and use at once."""
    address_work_percent: Count | None = None
    """The part of a core that one address's guests share while it is short. By default, three times `work_percent`."""
    unplayed_tickets_per_hour: Count = 600
    """Tickets that one player cancels or cannot pay for, at one replica."""
    tournament_entries_per_hour: Count = 30
    """Tournaments that one player enters or tries to pay for, over all replicas."""
    emotes_per_minute: Count = 10
    """Phrases and emotes by one seat."""
    chat_per_minute: Count = 10
    """Chat messages by one player, over all replicas."""
    table_chat_per_minute: Count = 60
    """Chat messages at one table, by all its players together."""
    reports_per_day: Count = 10
    """Reports that one player makes."""
    streams_per_player: Count = 16
    """Open streams of one player to one replica."""
    spectators: Count = 200
    """Spectators at one table."""
    live_tables: Count = 5000
    """Matches that one table replica hosts before it refuses new ones."""
    waiting_tickets: Count = 10_000
    """Tickets in all queues before Join is refused."""
    guests_per_hour: Count = 300
    """New guests from one network address. Each gets the starting grant."""
    periods_per_day: Count = 500
    """Export periods in the last 24 hours, past which an auditor cannot cut another. An operator can."""
    support_refunds_per_day: Coins = 10_000
    """The coins that one member of support may refund in a day, by UTC."""
    trusted_proxies: Annotated[int, Field(ge=0, le=10), UNGROUPED] = 0
    """How many of your own proxies add to `x-forwarded-for`. With 0 the header is ignored."""
    oldest_client: Annotated[int, Field(ge=1, le=CLIENT_LEVEL), UNGROUPED] = 1
    """The lowest level of client that may join a table: 1 is release 0.1.0's, and 2 is this release's."""

    @property
    def work_percent_in_force(self) -> int:
        return self.work_percent or max(10, self.calls_per_second // 5, self.actions_per_second // 10)

    @property
    def address_work_percent_in_force(self) -> int:
        return self.address_work_percent or 3 * self.work_percent_in_force


class Chat(Section):
    free_text: Literal["nowhere", "private", "everywhere"] = "private"
    """The tables at which players may write their own words. The set phrases are allowed at all of them."""
    kept_hours: Annotated[float, Field(ge=0.1, le=24 * 365)] = 72
    """How long a message is kept, and so can be quoted by a report."""
    closed_report_days: Annotated[float, Field(ge=0, le=3650)] = 90
    """How long a report is kept once it is closed, with the chat that it quotes."""

    @field_validator("free_text", mode="before")
    @classmethod
    def _in_any_case(cls, word: object) -> object:
        return word.strip().lower() if isinstance(word, str) else word


class Tls(Section):
    certificate: Path | None = None
    """A PEM certificate chain. With it, the port speaks TLS, and so do calls to other services."""
    key: Path | None = None
    """Its PEM private key."""
    authority: Path | None = None
    """PEM certificates to trust when calling a service or NATS. By default, the public authorities."""
    server_name: str = ""
    """The name to expect in a service's certificate. Table replicas call each other by address, so they need it."""

    @model_validator(mode="after")
    def _pair_is_whole(self) -> Self:
        if bool(self.certificate) != bool(self.key):
            raise ValueError("certificate and key go together")
        return self


class Settings(Section):
    database_url: str = Field("", repr=False)
    """`postgresql://USER:PASSWORD@HOST/DATABASE`, or `…@HOST:PORT,HOST:PORT/DATABASE` for a primary and its
    standbys. Without it, SQLite under `data`."""
    nats_url: str = Field("", repr=False)
    """`nats://USER:PASSWORD@HOST:PORT` or `tls://…`, or several with commas between. The user and password are
    optional, and may be percent-encoded. Without it, events stay in the process."""
    database_url_file: Path | None = None
    """A file that holds `database_url`, so that its password is in no variable."""
    nats_url_file: Path | None = None
    """A file that holds `nats_url`."""
    nats_replicas: Annotated[int, Field(ge=1, le=5), UNGROUPED] | None = None
    """The NATS nodes that keep the stream and its consumers. By default 3 if there are that many, and otherwise 1.
    A stream that has fewer is raised to it."""
    namespace: Annotated[str, Field(pattern="^[a-z][a-z0-9_]{0,39}$")] = "tapete"
    """Begins the names of schemas, streams and subjects, so that deployments can share servers."""
    data: Path = Path("tapete-data")
    """The folder of `tapete up`'s SQLite files and keys."""
    keys: Path | None = None
    """The file that `tapete admin keys` wrote for the operator or this service. `tapete up` makes one under `data`."""
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: Port | None = None
    """The gRPC port: 7400 for `tapete up`, and 7401 to 7404 for lobby, table, wallet and jackpot."""
    metrics_port: Port | None = None
    """The port of `/metrics`. By default, the gRPC port plus 200."""
    advertise: str = ""
    """The host at which other table replicas reach this one. By default, the address that it listens on."""
    lobby_address: str = ""
    """Where the lobby is: `HOST:PORT`, or several with commas between. By default, its own port on this machine."""
    table_address: str = ""
    """Where the table service is."""
    wallet_address: str = ""
    """Where the wallet is."""
    jackpot_address: str = ""
    """Where the jackpot service is."""
    address: str = ""
    """For commands: the one address of all four services, as with `tapete up` or a gateway."""
    token: str = Field("", repr=False)
    """For commands: an operator's or auditor's token. Without it they make one from `keys`."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least that is logged."""
    log_format: Literal["auto", "json", "text"] = "auto"
    """`auto` is text on a terminal, and JSON elsewhere."""
    money: Money = Money()
    jackpots: Jackpots = Jackpots()
    clocks: Clocks = Clocks()
    limits: Limits = Limits()
    chat: Chat = Chat()
    sign_in: SignIn = SignIn()
    names: Names = Names()
    tls: Tls = Tls()
    web: Web = Web()
    public_log: PublicLog = PublicLog()
    games: dict[str, GameSettings] = {}
    webhooks: dict[WebhookName, Webhook] = {}

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _in_any_case(cls, word: object) -> object:
        return word.lower() if isinstance(word, str) else word

    @field_validator("token")
    @classmethod
    def _without_its_scheme(cls, token: str) -> str:
        return re.sub(r"(?i)^(authorization:\s*)?bearer\s+", "", token.strip("\"'"))

    @field_validator("database_url")
    @classmethod
    def _is_postgresql(cls, url: str) -> str:
        if url and url.partition("://")[0] not in ("postgresql", "postgres", "postgresql+psycopg"):
            raise ValueError("it must start with postgresql://")
        return url

    @field_validator("nats_url")
    @classmethod
    def _is_nats(cls, urls: str) -> str:
        if urls and not all(url.strip().startswith(("nats://", "tls://")) for url in nats_urls_in(urls)):
            raise ValueError("it must start with nats:// or tls://")
        return urls

    def game(self, game: str) -> GameSettings:
        return self.games.get(game) or GameSettings()

    def stakes_of(self, game: str) -> list[int]:
        own = self.game(game).stakes
        return sorted(set(self.money.stakes if own is None else own))

    def address_of(self, service: str) -> str:
        return getattr(self, f"{service}_address") or self.address or f"127.0.0.1:{SERVICE_PORTS[service]}"

    @property
    def keys_file(self) -> Path:
        return self.keys or self.data / "keys.json"
