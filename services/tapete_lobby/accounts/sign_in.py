"""Finding or making the player behind a credential, and giving them a token."""

import asyncio
import hashlib
import time
from collections.abc import Sequence
from typing import NamedTuple

from tapete.v1.lobby_pb2 import Session
from tapete.v1.wallet_pb2 import OpenAccountRequest
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.accounts.credentials import MOST_EARLIER, Credentials, relatives_of
from tapete_lobby.errors import forbidden
from tapete_lobby.model.players import Player, in_good_standing
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.scopes import ACCOUNTS
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.batching import Batcher
from tapete_runtime.clock import now_ms
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.addresses import network_of
from tapete_runtime.service import ServiceRuntime

SHORTEST_SECRET, LONGEST_SECRET = 16, 256
ACCOUNTS_PER_DAY = Limit("accounts_per_day", 30, 86_400_000)
"""New players for one account of the operator's own, which can be deleted and made again."""
_NEW_GUEST_SECONDS = 0.02

_ByHash = dict[str | None, Player]


class _Credential(NamedTuple):
    digest: str
    address: str | None
    """A guest's. None for an account of the operator's own."""


class SignIn:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore, credentials: Credentials) -> None:
        self._credentials = credentials
        self._runtime = runtime
        self._store = store
        self._wallet = WalletServiceStub(runtime.service_client.channel("wallet"))
        self._guests = Limit("guests_per_hour", runtime.settings.limits.guests_per_hour, 3_600_000)
        self._lookups = Batcher("players signing in", self._look_up_all, largest=100, interval=0.02)
        self._newcomers = Batcher("players signing in", self._sign_in_all, largest=100, interval=0.02)

    async def guest(self, secret: str, caller: Caller) -> Session:
        settings = self._runtime.settings
        if not settings.sign_in.guests:
            raise forbidden("GUESTS_NOT_ALLOWED", "This server takes no guests. Sign in with an account.")
        if not SHORTEST_SECRET <= len(secret) <= LONGEST_SECRET:
            sentence = f"device_secret must be {SHORTEST_SECRET} to {LONGEST_SECRET} characters."
            raise invalid("device_secret", sentence)
        address = network_of(caller, settings.limits.trusted_proxies)
        began = now_ms()
        player = in_good_standing(await self._player_of(_Credential(digest_of(secret), address)))
        if player.created_at >= began:
            caller.charge(
                -_NEW_GUEST_SECONDS
            )  # `guests_per_hour` limits these, so the address's budget need not
        return self._session(player, guest_from="" if player.subject_hash else address)

    async def account(self, subject_hash: str) -> Session:
        return self._session(in_good_standing(await self._player_of(_Credential(subject_hash, None))))

    async def open_accounts(self, players: Sequence[Player]) -> dict[str, TapeteError | None]:
        """Have the wallet open an account for each who lacks one. Gives what failed, by player."""
        new = {each.id: each for each in players if not each.has_wallet}
        failures = dict(zip(new, await asyncio.gather(*map(self._open_account, new.values())), strict=True))
        opened = [player for player in new if not failures[player]]

        async def note_wallets(uow: UnitOfWork) -> None:
            for player in (await uow.players.by_id(opened)).values():
                player.has_wallet = True

        if opened:
            await self._store.transact([], note_wallets)
        return failures

    def _session(self, player: Player, guest_from: str = "") -> Session:
        seconds = self._runtime.settings.sign_in.token_hours * 3600
        expires_ms = int(time.time() + seconds) * 1000
        token = self._runtime.tokens.issue(Role.PLAYER, player.id, seconds, guest_from=guest_from)
        return Session(player_id=player.id, token=token, expires_ms=expires_ms)

    async def _player_of(self, credential: _Credential) -> Player:
        """One who is known, and has a wallet, waits for no write."""
        player = await self._lookups.submit(credential)
        return player if player and player.has_wallet else await self._newcomers.submit(credential)

    async def _look_up_all(self, credentials: list[_Credential]) -> list[Player | None]:
        async with self._store.read() as uow:
            guests, accounts = await _known(uow, credentials)
        return [(accounts if address is None else guests).get(digest) for digest, address in credentials]

    async def _sign_in_all(self, credentials: list[_Credential]) -> list[Player | Exception]:
        found = await self._store.transact([ACCOUNTS], lambda uow: self._find_or_make(uow, credentials))
        failures = await self.open_accounts([each for each in found if isinstance(each, Player)])
        return [(isinstance(each, Player) and failures.get(each.id)) or each for each in found]

    async def _find_or_make(
        self, uow: UnitOfWork, credentials: list[_Credential]
    ) -> list[Player | Exception]:
        guests, accounts = await _known(uow, credentials)
        allowances = Allowances(uow.connection)

        async def player_of(digest: str, address: str | None) -> Player | Exception:
            existing = accounts if address is None else guests
            if digest not in existing:
                # Too little of an account's hash to name it, since the count outlives a deletion.
                limit, who = (ACCOUNTS_PER_DAY, digest[:8]) if address is None else (self._guests, address)
                try:
                    await allowances.check(limit, who)
                except TapeteError as refusal:
                    return refusal
                allowances.use(limit, who)
                new = Player(subject_hash=digest) if address is None else Player(secret_hash=digest)
                existing[digest] = uow.players.add(new)
            return existing[digest]

        known = set(uow.players.known)
        found = [await player_of(*credential) for credential in credentials]
        await self._credentials.inherit(
            uow, [each for key, each in uow.players.known.items() if key not in known]
        )
        await allowances.save()
        return found

    async def _open_account(self, player: Player) -> TapeteError | None:
        request = OpenAccountRequest(player_id=player.id)
        try:
            if player.marks:
                async with self._store.read() as uow:
                    earlier = [each.id for each in await relatives_of(uow, player) if each.deleted]
                request.earlier_player_ids.extend(earlier[: 2 * MOST_EARLIER])
            await self._runtime.service_client.call(self._wallet.OpenAccount, request)
        except TapeteError as error:
            return error
        return None


async def _known(uow: UnitOfWork, credentials: list[_Credential]) -> tuple[_ByHash, _ByHash]:
    """The guests, and the players who have an account of the operator's own."""
    secrets = [each.digest for each in credentials if each.address is not None]
    subjects = [each.digest for each in credentials if each.address is None]
    return (
        {each.secret_hash: each for each in await uow.players.having("secret_hash", secrets)},
        {each.subject_hash: each for each in await uow.players.having("subject_hash", subjects)},
    )


def digest_of(text: str) -> str:
    """A device secret is random, so it needs no slow hash."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
