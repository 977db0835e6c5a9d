"""What players do to get coins, rank or a jackpot, with nothing but the public API."""

import secrets

from tapete.v1 import table_pb2
from tapete.v1.lobby_pb2 import JoinRequest
from tapete_audit import audit
from testkit.harness import eventually, played, settled, tapete

GAME, STAKE, GRANT = "domino-express", 100, 10_000
PRIZE_OF_TWO = 186
"""A pot of 200, less a rake of 10 and 4 for the pool."""
MOST_TRIES = 60
"""For an outcome that comes at least one time in three."""


def casino(store, **settings):
    """The services, with no rate limit or wait for `ready` that a test could meet by chance."""
    limits = {"calls_per_second": 10_000, "actions_per_second": 10_000, **settings.pop("limits", {})}
    return tapete(store, limits=limits, **{"clocks": {"ready": 3600}, **settings})


async def table_for(player, game=GAME, stake=STAKE, seats=2, **fields):
    """Joins as an app of 0.1.0 would, and gives the table's id without saying `ready`."""
    request = JoinRequest(request_id=secrets.token_hex(8), game=game, stake=stake, seats=seats, **fields)
    tickets = [response.ticket async for response in player.follow(player.lobby.Join, lambda: request)]
    return tickets[-1].table_id


async def act(player, table_id, **action):
    request = table_pb2.MoveRequest(table_id=table_id, action=table_pb2.Action(**action))
    answer = (await player.call(player.table.Move, request)).answer
    assert not answer.refusal.code, answer.refusal


async def leave(player, table_id):
    await act(player, table_id, leave=table_pb2.Leave())


async def winners_of(players, tables):
    """Once the match is paid and in each player's history."""
    await settled(players)
    for player in players:
        await in_history(player, tables[0].id)
    return [each for each, table in zip(players, tables, strict=True) if table.seat in table.ending.winners]


async def winner_and_loser(pair):
    """Two new players play until one wins alone. That one then has a streak, and the other has none."""
    for _ in range(MOST_TRIES):
        winners = await winners_of(pair, await played(pair, GAME, STAKE))
        if len(winners) == 1:
            (loser,) = (each for each in pair if each not in winners)
            await eventually(lambda: _has_no_streak(loser))  # noqa: B023
            await eventually(lambda: winners[0].streaks(seats=2))  # noqa: B023
            return winners[0], loser
    raise AssertionError("Every match was a tie.")


async def _has_no_streak(player):
    return not await player.streaks(seats=2)


async def in_history(player, table_id):
    """The player's line for a match, once that is paid."""

    async def found():
        return [each async for each in player.matches() if each.table_id == table_id and each.settled]

    return (await eventually(found))[0]


async def lines_of(player, table_id):
    """The kind and amount of the statement's lines that name a table, oldest first."""
    return [(line.kind, line.amount) async for line in player.statement() if line.table_id == table_id][::-1]


async def assert_audits_clean(system, folder, *earlier):
    report = audit([*earlier, await system.export(folder)], system.tokens.keys.public)
    assert report.findings == []
