"""Holding tournaments at a running lobby, and quick ways to decide their matches."""

import asyncio

from tapete.v1 import tournaments_pb2 as pb
from tapete_audit import audit
from tapete_cli.demo_players import play_as_bot
from tapete_client import tournament_terms
from tapete_client.support import client_support
from tapete_lobby.tournaments.schema import tournament_steps
from tapete_runtime.clock import now_ms
from testkit.harness import eventually
from tests.lobby.running_lobby import GRANT, becomes, one_table

OPEN, RUNNING = pb.TOURNAMENT_STATE_OPEN, pb.TOURNAMENT_STATE_RUNNING
FINISHED, CALLED_OFF = pb.TOURNAMENT_STATE_FINISHED, pb.TOURNAMENT_STATE_CALLED_OFF
LATER_S = 60
"""When those start that have a time."""


def later():
    return now_ms() + LATER_S * 1000


def terms(kind="knockout", game="brisca", **chosen):
    return tournament_terms(kind, game, **{"entry": 100, "rake": 0} | chosen)


async def create(lobby, name="cup", /, **chosen):
    return await lobby.operator.tournaments.create(name, terms(**chosen), "a test")


async def entrants(lobby, count, name="cup", **chosen):
    """A knockout is full with them, unless it has a time to start."""
    await create(lobby, name, **{"most_entrants": 0 if "starts_ms" in chosen else count} | chosen)
    players = await lobby.guests(count)
    await asyncio.gather(*(each.tournaments.enter(name) for each in players))
    return players


def seat_of(player, name="cup", **fields):
    return player.ask("", **{"tournament_id": name, "support": client_support()} | fields)


async def table_of(players, name="cup"):
    return await one_table([seat_of(each, name) for each in players])


async def concede(loser, winner, name="cup"):
    """The quickest way to lose: leaving before the first card."""
    await loser.act(await table_of([loser, winner], name), leave={})


async def play(players, name="cup"):
    """One match for each. Gives their tables."""
    tables = await asyncio.gather(*(each.tournaments.next_table(name) for each in players))
    await asyncio.gather(*map(play_as_bot, tables))
    return tables


async def view_when(player, check, name="cup"):
    async def found():
        view = await player.tournaments.get(name)
        return check(view) and view

    return await eventually(found)


async def reaches(player, state, name="cup"):
    return await view_when(player, lambda view: view.tournament.state == state, name)


def in_match(match, players):
    by_id = {each.player_id: each for each in players}
    return [by_id[player] for side in match.sides for player in side.player_ids]


async def told(player, kind):
    """Oldest first."""
    return [getattr(each, kind) for each in reversed(await player.notifications.all()) if each.HasField(kind)]


async def has_gained(player, coins, *, entered=0):
    async def balance():
        found = await player.balance()
        return found.available - GRANT, found.held, found.entered

    await becomes(balance, (coins, 0, entered))


async def assert_audits_clean(lobby, folder):
    async def is_in_ledger():
        return not any(each.unsent_at for each in await lobby.rows(tournament_steps))

    await eventually(is_in_ledger)
    assert audit(await lobby.system.export(folder / "export")).findings == []


def api_of(lobby):
    """For the jobs that a test runs at once, and does not wait for."""
    return next(api for service, api in lobby.runtime.apis if service.name == "TournamentService")
