"""Filling the lobby's and the wallet's stores as a month of play would, in minutes.

The results are made up. The wallet's own orders pay them, and the lobby's own projections count them.
No match has a log.
"""

import random
from collections.abc import Sequence
from contextlib import AsyncExitStack
from datetime import date

from tapete.v1 import events_pb2 as events
from tapete_lobby.model.players import Player, folded, new_id
from tapete_lobby.records import feed
from tapete_lobby.storage.schema import cursors, players
from tapete_log.opening import pool_name
from tapete_runtime.clock import now_ms
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.database import Database
from tapete_wallet import store
from tapete_wallet.orders.calls import Adjust, PlaceHold
from tapete_wallet.orders.grants import OpenAccount
from tapete_wallet.orders.payments import Settle
from tapete_wallet.unit_of_work import Order, Wanted

_GAMES = ("tute", "brisca", "mus", "domino", "guinyot", "belote")
_NAMES = ("Ana", "José", "María", "Luis", "Carmen", "Iñaki", "Núria", "Xoán")
_MONTH_MS = 30 * 86_400_000
_BATCH = 500
_REGULARS = 20
"""They sit in a tenth of the matches, so that some players have long records."""


async def fill(settings: Settings, count: int) -> list[str]:
    """With so many players, as many matches of four, and a tenth as many credits. Gives the players' ids."""
    rng, began = random.Random(1), now_ms() - _MONTH_MS
    names = (f"{rng.choice(_NAMES)} {rng.choice(_NAMES)}{number}" for number in range(count))
    people = [
        Player(name=name, folded_name=folded(name), has_wallet=True, created_at=began) for name in names
    ]
    ids = [each.id for each in people]
    async with AsyncExitStack() as stack:
        lobby, wallet = Database(settings, "lobby"), Database(settings, "wallet")
        for db in (lobby, wallet):
            stack.push_async_callback(db.close)
        for start in range(0, count, _BATCH):
            async with lobby.write() as connection:
                await connection.insert(players, list(map(vars, people[start : start + _BATCH])))
            opened = (OpenAccount(each, [], date.min, settings.money) for each in ids[start : start + _BATCH])
            await _post(wallet, list(opened), began)
        for start in range(0, count, _BATCH):
            at = began + _MONTH_MS * start // count
            lineups = (
                rng.sample(ids[:_REGULARS] if rng.random() < 0.1 else ids, 4)
                for _ in ids[start : start + _BATCH]
            )
            matches = [_result(rng, lineup, at + place) for place, lineup in enumerate(lineups)]
            holds = [
                PlaceHold(seat.hold_id, seat.player_id, seat.held) for each in matches for seat in each.seats
            ]
            credits = [Adjust(new_id(), rng.choice(ids), 500, "shop", "An order") for _ in matches[::10]]
            await _post(wallet, [*holds, *map(Settle, matches), *credits], at)
            async with lobby.write() as connection:
                await feed.append(
                    connection,
                    [events.DomainEvent(match_settled=events.MatchSettled(match=each)) for each in matches],
                )
        async with lobby.write() as connection:  # the console reads neither, and they are most of the work
            unread = cursors.update().where(cursors.c.id.in_(["leaderboards", "public_matches"]))
            await connection.run(unread.values(position=await feed.last_position(connection)))
    return ids


def _result(rng: random.Random, lineup: Sequence[str], at: int) -> events.MatchEnded:
    game = rng.choice(_GAMES)
    match = events.MatchEnded(
        table_id=new_id(), kind=events.END_KIND_FINISHED, game=game, stake=100, ended_ms=at
    )
    match.rake, match.jackpot_share, match.pool = 20, 8, pool_name(game, 100)
    for seat, player in enumerate(lineup):
        match.seats.add(
            player_id=player, hold_id=new_id(), held=100, paid=186 * (seat % 2), winner=seat % 2 == 1
        )
    return match


async def _post(wallet: Database, orders: Sequence[Order], at: int) -> None:
    """As the ledger does, but at a time of our choosing, and with no events."""
    wanted = Wanted()
    for order in orders:
        order.want(wanted)
    async with wallet.write() as connection:
        await connection.allow_long_pauses()
        uow = await store.load_unit_of_work(connection, wanted)
        uow.now = at
        for order in orders:
            order.apply(uow)
        await store.save_unit_of_work(connection, uow)
