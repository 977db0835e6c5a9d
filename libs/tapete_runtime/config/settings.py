"""Every setting. `docs/settings.md` is generated from the descriptions here."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    ValidationInfo,
    field_validator,
    model_validator,
)

from tapete_log.accounts import MOST_COINS
from tapete_rpc.client_level import CLIENT_LEVEL
from tapete_runtime.config.amounts import items_in, refuse_separators
from tapete_runtime.config.colours import checked_background, checked_colour

SERVICES = ("lobby", "table", "wallet", "jackpot")
EMBEDDED_PORT = 7400
SERVICE_PORTS = {service: EMBEDDED_PORT + 1 + place for place, service in enumerate(SERVICES)}


def _without_separators(value: object) -> object:
    refuse_separators(value)
    return value


def _as_a_list(value: object) -> object:
    return items_in(str(value)) if isinstance(value, str | int | Decimal) else value


_LISTED = BeforeValidator(_as_a_list)
_UNGROUPED = BeforeValidator(_without_separators)
Coins = Annotated[int, Field(ge=0, le=MOST_COINS), _UNGROUPED]
Stake = Annotated[int, Field(ge=0, le=10**9), _UNGROUPED]
BasisPoints = Annotated[int, Field(ge=0, le=5000), _UNGROUPED]
Percent = Annotated[int, Field(ge=1, le=10_000), _UNGROUPED]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Wait = Annotated[float, Field(ge=0.01, le=86_400)]
Count = Annotated[int, Field(ge=1, le=10**9), _UNGROUPED]
Port = Annotated[int, Field(ge=0, le=65_535), _UNGROUPED]
Stakes = Annotated[list[Stake], _LISTED]
Words = Annotated[list[Annotated[str, Field(max_length=64, pattern=r"[\p{L}\p{N}]")]], _LISTED]
Texts = Annotated[list[Annotated[str, Field(min_length=1)]], _LISTED]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, str_strip_whitespace=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _only_a_flag_is_true_or_false(cls, value: object, info: ValidationInfo) -> object:
        """Or `rake = true` would be read as 1."""
        if isinstance(value, bool) and cls.model_fields[str(info.field_name)].annotation is not bool:
            raise ValueError("it cannot be true or false")
        return value


class Money(Section):
    starting_grant: Coins = 10_000
    """What a new player is given."""
    daily_grant: Coins = 500
    """What a player may claim once a day. 0 turns it off."""
    reward: Coins = 0
    """What the house pays a player who beats the bots, as the only person at a public table of a pot game."""
    rewards_per_day: Coins = 500
    """The most coins that one player's rewards come to in a day."""
    top_up: Coins = 0
    """What a player who is broke may have their coins brought back up to. 0 turns it off."""
    broke_below: Coins = 100
    """A player is broke with fewer coins than this, counting those that are held and entered."""
    top_up_hours: Annotated[float, Field(ge=0.01, le=24 * 365)] = 4
    """How long after one top-up a player may have the next."""
    stakes: Stakes = [0, 100, 500, 2000]
    """The stakes of public tables. In Blackjack the stake is the buy-in."""
    rake: BasisPoints = 500
    """The house's part of each pot, in basis points."""
    matches_before_private_stakes: Annotated[int, Field(ge=0, le=10_000), _UNGROUPED] = 0
    """How many public matches against people an account must finish before it may stake at a private table, or pay
    a tournament's entry."""


class Jackpots(Section):
    share: BasisPoints = 200
    """The part of each pot that goes to its game's pool, in basis points."""
    call_start: Annotated[int, Field(ge=0, le=1000), _UNGROUPED] = 20
    """What the house puts into a bingo pool at first and after each win, in stakes."""
    streak_start: Annotated[int, Field(ge=0, le=1000), _UNGROUPED] = 0
    """The same for a streak pool. Two accounts can throw matches to each other, so take care in raising it."""
    ceiling: Annotated[int, Field(ge=1000, le=10**6), _UNGROUPED] = 10_000
    """The most that a pool pays, in stakes. What overflows starts the next pool."""
    streak_opponents: Count = 1
    """How many different opponents the five wins of a streak need."""
    guests_may_win: bool = True
    """Whether players who have not linked an account can win jackpots."""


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
    trusted_proxies: Annotated[int, Field(ge=0, le=10), _UNGROUPED] = 0
    """How many of your own proxies add to `x-forwarded-for`. With 0 the header is ignored."""
    oldest_client: Annotated[int, Field(ge=1, le=CLIENT_LEVEL), _UNGROUPED] = 1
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


class GameSettings(Section):
    offered: bool = True
    """Whether the game can be played."""
    stakes: Stakes | None = None
    """In place of `money.stakes`."""
    rake: BasisPoints | None = None
    """In place of `money.rake`."""
    jackpot_share: BasisPoints | None = None
    """In place of `jackpots.share`."""
    clock_percent: Percent | None = None
    """In place of `clocks.percent`."""
    options: dict[str, Annotated[int | bool, _UNGROUPED]] = {}
    """The game's options at public tables."""
    banked: bool = False
    """Whether the house banks this plug-in, and so pays whatever its code says that players have won. If not, a
    plug-in that needs a bank is played for no coins."""


class Provider(Section):
    jwks_url: Annotated[str, Field(pattern="^https?://.+")]
    """Where it publishes its keys."""
    issuer: Annotated[str, Field(min_length=1)]
    """The `iss` of its JWTs. Its accounts are stored under this, so never change it."""
    issuer_aliases: Texts = []
    """Other spellings of `iss` that it uses for the same accounts."""
    audiences: Annotated[Texts, Field(min_length=1)]
    """The `aud` of each of your apps."""

    @property
    def spellings(self) -> set[str]:
        return {self.issuer, *self.issuer_aliases}


class SignIn(Section):
    guests: bool = True
    """Whether anyone may sign in as a guest."""
    token_hours: Annotated[float, Field(gt=0, le=24 * 365)] = 24
    """How long a player's token lasts."""
    jwks_url: str = ""
    """Where your own sign-in service publishes its keys. Needs `issuer` and `audience`."""
    issuer: str = ""
    """The `iss` of your JWTs."""
    audience: str = ""
    """The `aud` of your JWTs."""
    providers: list[Provider] = []
    """More sign-in services, or one with several audiences. Each is a `[[sign_in.providers]]`."""

    @model_validator(mode="after")
    def _jwks_is_whole(self) -> Self:
        if self.jwks_url and not (self.issuer and self.audience):
            raise ValueError("jwks_url needs issuer and audience")
        spellings = [self.issuer] if self.jwks_url else []
        spellings += [each for provider in self.providers for each in provider.spellings]
        if twice := next((each for each in spellings if spellings.count(each) > 1), None):
            raise ValueError(f"two providers have the issuer {twice}. Give one of them all the audiences")
        return self

    @property
    def has_accounts(self) -> bool:
        return bool(self.jwks_url or self.providers)


class Names(Section):
    refused_words: Words = []
    """Words that a new display name cannot have, in any spelling. Longer words that contain one are allowed."""
    refused_parts: Words = []
    """The same, but refused inside longer words too."""
    changes_per_day: Count | None = None
    """How often one player may change their name. By default there is no limit."""


class Tls(Section):
    certificate: Path | None = None
    """A PEM certificate chain. With it, the port speaks TLS, and so do calls to other services."""
    key: Path | None = None
    """Its PEM private key."""
    authority: Path | None = None
    """PEM certificates to trust when calling. By default, the public authorities."""
    server_name: str = ""
    """The name to expect in a service's certificate. Table replicas call each other by address, so they need it."""

    @model_validator(mode="after")
    def _pair_is_whole(self) -> Self:
        if bool(self.certificate) != bool(self.key):
            raise ValueError("certificate and key go together")
        return self


def _checked_logo(file: Path) -> Path:
    if file.suffix.lower() not in (".svg", ".png", ".jpg", ".jpeg", ".webp") or file.stat().st_size > 2**20:
        raise ValueError("A logo is an SVG, PNG, JPEG or WebP file of up to 1 MiB")
    return file


class Web(Section):
    port: Port | None = None
    """The port for browsers: pages, the socket, Connect and gRPC-Web. By default, the gRPC port plus 100."""
    origins: Annotated[list[str], _LISTED] = ["*"]
    """The origins whose pages may call. Calls carry tokens and never cookies, so any may by default."""
    name: Annotated[str, Field(min_length=1, max_length=40)] = "Tapete"
    """What the browser client is called."""
    logo: Annotated[FilePath, AfterValidator(_checked_logo)] | None = None
    """An SVG, PNG, JPEG or WebP file of up to 1 MiB, shown beside the name and as the tab's icon."""
    accent: Annotated[str, AfterValidator(checked_colour)] = "#e9b949"
    """The colour of the client's main buttons, in hex."""
    felt: Annotated[str, AfterValidator(checked_background)] = "#175a42"
    """The colour of its tables. It must be dark enough for white text."""
    sign_in_url: Annotated[str, Field(pattern="^(https?://.+)?$")] = ""
    """Your own sign-in page, which sends a player back to the client's `/#jwt=TOKEN`."""


class Settings(Section):
    database_url: str = Field("", repr=False)
    """`postgresql://USER:PASSWORD@HOST/DATABASE`. Without it, SQLite under `data`."""
    nats_url: str = Field("", repr=False)
    """`nats://HOST:PORT`, or several with commas between. Without it, events stay in the process."""
    namespace: Annotated[str, Field(pattern="^[a-z][a-z0-9_]{0,39}$")] = "tapete"
    """Begins the names of schemas, streams and subjects, so that deployments can share servers."""
    data: Path = Path("tapete-data")
    """The folder of `tapete up`'s SQLite files and keys."""
    keys: Path | None = None
    """The file that `tapete admin keys new` wrote. `tapete up` makes one under `data`."""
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
    games: dict[str, GameSettings] = {}

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _in_any_case(cls, word: object) -> object:
        return word.lower() if isinstance(word, str) else word

    @field_validator("token")
    @classmethod
    def _without_its_scheme(cls, token: str) -> str:
        return re.sub(r"(?i)^(authorization:\s*)?bearer\s+", "", token)

    @field_validator("database_url")
    @classmethod
    def _is_postgresql(cls, url: str) -> str:
        if url and url.partition("://")[0] not in ("postgresql", "postgres", "postgresql+psycopg"):
            raise ValueError("it must start with postgresql://")
        return url

    @field_validator("nats_url")
    @classmethod
    def _is_nats(cls, urls: str) -> str:
        if urls and not all(url.strip().startswith(("nats://", "tls://")) for url in urls.split(",")):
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
