"""Entering a tournament, and withdrawing from one.

An entry is stored as unpaid, its coins are held, and then it is taken in. If that breaks off, the sweeper gives
the coins back.
"""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from tapete.v1.tournaments_pb2 import TOURNAMENT_STATE_CALLED_OFF, EnterTournamentRequest
from tapete.v1.wallet_pb2 import Stake
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.errors import forbidden, refused
from tapete_lobby.handoff.holds import StakeHolds, unpaid
from tapete_lobby.model.pauses import Pauses
from tapete_lobby.model.players import in_good_standing, new_id
from tapete_lobby.model.tournaments import LiveTournament
from tapete_lobby.records import public_matches
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.batched_writes import BatchedWrites
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import tournaments
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.schema import entries
from tapete_lobby.tournaments.store import TournamentStore, entry_id, scope_of
from tapete_log.tournaments import steps
from tapete_log.tournaments.terms import TournamentTerms
from tapete_rpc.client_level import check_knows_rules
from tapete_rpc.errors import TapeteError, invalid, unavailable
from tapete_runtime.config.settings import Settings

UNPAID_MS = 60_000
_ABANDONED = sa.select(entries).where(entries.c.unpaid_at <= sa.bindparam("latest")).limit(100)
_NOT_OVER = (
    sa.select(entries)
    .join(tournaments, tournaments.c.id == entries.c.tournament)
    .where(entries.c.player == sa.bindparam("player"), tournaments.c.ended_at == 0)
)


@dataclass
class _Entry:
    id: str
    tournament: str
    player: str
    hold: str
    unpaid_at: int | None


@dataclass
class _Attempt:
    player: str
    request: EnterTournamentRequest
    stake: Stake | None = None
    """Once the entry is stored as unpaid."""
    refusal: str = ""
    """The wallet's."""


@dataclass
class _Batch:
    uow: UnitOfWork
    entries: Repository[_Entry]
    allowances: Allowances
    paused: Pauses


_Stage = Callable[[_Batch, _Attempt], Awaitable[Stake | None]]


class Entering:
    def __init__(
        self,
        store: LobbyStore,
        tournaments: TournamentStore,
        holds: StakeHolds,
        catalogue: Catalogue,
        settings: Settings,
    ) -> None:
        self._store, self._tournaments, self._holds, self._catalogue = store, tournaments, holds, catalogue
        self._money = settings.money
        self._limit = Limit(
            "tournament_entries_per_hour", settings.limits.tournament_entries_per_hour, 3_600_000
        )
        self._beginnings = BatchedWrites("players entering", store, partial(_for_each, self._begin))
        self._payments = BatchedWrites("players entering", store, partial(_for_each, self._complete))

    async def enter(self, player: str, request: EnterTournamentRequest) -> None:
        scope = scope_of(request.tournament_id)
        if stake := await self._beginnings.submit(_Attempt(player, request), scope, of_player(player)):
            refusal = await self._holds.place(stake)
            await self._payments.submit(_Attempt(player, request, stake, refusal), scope)

    async def withdraw(self, player: str, tournament: str) -> None:
        async def give_up(uow: UnitOfWork) -> None:
            live, stored = await self._tournaments.named(uow, tournament), _entries(uow)
            entry = await stored.get(entry_id(tournament, player))
            is_refunded = uow.tournaments.known[tournament].state == TOURNAMENT_STATE_CALLED_OFF
            if entry and not (await _take_back(uow, stored, entry, live) or is_refunded):
                raise refused(
                    "TOURNAMENT_STARTED", "The tournament has begun, so its entry does not come back."
                )

        await self._store.transact([scope_of(tournament)], give_up)

    async def withdraw_from_all(
        self, uow: UnitOfWork, player: str, which: Callable[[TournamentTerms], object] = lambda terms: True
    ) -> None:
        """From those that have not begun."""
        stored = _entries(uow)
        own = await stored.load(_NOT_OVER, player=player)
        found = await self._tournaments.live(uow, {entry.tournament for entry in own})
        for entry in own:
            if (live := found.get(entry.tournament)) and which(live.state.terms):
                await _take_back(uow, stored, entry, live)

    async def release_abandoned(self) -> None:
        async def release(tournaments: Collection[str], uow: UnitOfWork) -> None:
            stored = _entries(uow)
            due = await stored.load(_ABANDONED, latest=uow.now - UNPAID_MS)
            own = [entry for entry in due if entry.tournament in tournaments]
            uow.released.update(entry.hold for entry in own)
            await stored.save(without=[entry.id for entry in own])

        async with self._store.read() as uow:
            names = {
                row.tournament for row in await uow.connection.rows(_ABANDONED, latest=uow.now - UNPAID_MS)
            }
        if names:
            await self._store.transact(list(map(scope_of, names)), partial(release, names))

    async def _begin(self, batch: _Batch, attempt: _Attempt) -> Stake | None:
        """Gives the coins to hold, or None once the player is in."""
        if (live := await self._open_to(batch, attempt)) is None:
            return None
        player, price = attempt.player, live.state.terms.entry
        if (entry := batch.entries.known.get(key := entry_id(live.row.id, player))) is None:
            if price:
                await public_matches.check_enough(
                    batch.uow.connection, self._money, player, "pay a tournament's entry"
                )
            await batch.allowances.check(self._limit, player)
            batch.allowances.use(self._limit, player)
            entry = batch.entries.add(
                _Entry(key, live.row.id, player, new_id() if price else "", batch.uow.now)
            )
            batch.uow.guarded_players.add(player)  # so that a deletion or a new limit cannot miss it
        if price:
            return Stake(hold_id=entry.hold, player_id=player, amount=price)
        _take_in(batch.uow, live, entry, attempt)
        return None

    async def _complete(self, batch: _Batch, attempt: _Attempt) -> None:
        assert attempt.stake is not None
        entry = batch.entries.known.get(entry_id(attempt.request.tournament_id, attempt.player))
        if entry is None or entry.hold != attempt.stake.hold_id:
            # Whoever struck it off has released its hold.
            if attempt.refusal not in ("", "HOLD_RELEASED"):
                raise unpaid(attempt.refusal, attempt.stake.amount, "The entry")
            raise unavailable(
                "ENTRY_INTERRUPTED", "The entry was given back before it was complete. Enter again."
            )
        try:
            if live := await self._open_to(batch, attempt):
                if attempt.refusal:
                    raise unpaid(attempt.refusal, attempt.stake.amount, "The entry")
                _take_in(batch.uow, live, entry, attempt)
        except TapeteError:
            if entry.unpaid_at:
                await _take_back(batch.uow, batch.entries, entry, None)
            raise

    async def _open_to(self, batch: _Batch, attempt: _Attempt) -> LiveTournament | None:
        """None if the player is in it already."""
        uow, request = batch.uow, attempt.request
        player = in_good_standing(uow.players.known.get(attempt.player))
        live = await self._tournaments.named(uow, request.tournament_id)
        if live and (partner := live.state.named.get(player.id)) is not None:
            if partner != request.partner_id:
                sentence = "You have entered already, with another choice of partner. Withdraw first."
                raise refused("ALREADY_ENTERED", sentence, partner_id=partner)
            return None
        if not (live and live.state.takes_entries(live.time(uow.now))):
            raise refused("ENTRIES_CLOSED", "That tournament takes no more entries.")
        terms = live.state.terms
        if live.state.is_full:
            raise refused("TOURNAMENT_FULL", "That tournament is full.")
        if request.partner_id and not terms.in_pairs:
            raise invalid("partner_id", "That tournament is not played in pairs.")
        if terms.linked_only and not player.subject_hash:
            raise forbidden(
                "LINKED_ONLY", "Only players who have linked an account can enter that tournament."
            )
        batch.paused.check(self._catalogue.offer(terms.game).game.id)
        check_knows_rules(request.support, terms.game, terms.rules)
        return live


def _entries(uow: UnitOfWork) -> Repository[_Entry]:
    return Repository(uow.connection, entries, _Entry)


async def _for_each(
    stage: _Stage, uow: UnitOfWork, attempts: list[_Attempt]
) -> list[Stake | Exception | None]:
    await uow.players.by_id(each.player for each in attempts)
    batch = _Batch(uow, _entries(uow), Allowances(uow.connection), await uow.pauses())
    await batch.entries.by_id(entry_id(each.request.tournament_id, each.player) for each in attempts)
    results: list[Stake | Exception | None] = []
    for attempt in attempts:
        try:
            results.append(await stage(batch, attempt))
        except TapeteError as refusal:
            results.append(refusal)
    await batch.entries.save()
    await batch.allowances.save()
    return results


def _take_in(uow: UnitOfWork, live: LiveTournament, entry: _Entry, attempt: _Attempt) -> None:
    partner, entry.unpaid_at = attempt.request.partner_id, None
    uow.advance(
        live, steps.Entered(at=live.time(uow.now), player=entry.player, partner=partner, hold=entry.hold)
    )


async def _take_back(
    uow: UnitOfWork, stored: Repository[_Entry], entry: _Entry, live: LiveTournament | None
) -> bool:
    """Tells whether the entry can come back: it is unpaid, or its tournament has not begun."""
    if entry.unpaid_at:
        uow.released.add(entry.hold)
        del stored.known[entry.id]
        await stored.save(without=[entry.id])
    elif live and not live.state.play:
        uow.advance(live, steps.Withdrawn(at=live.time(uow.now), player=entry.player, hold=entry.hold))
    else:
        return False
    return True
