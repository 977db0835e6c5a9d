"""Staff at a running lobby, and matches with a known loser."""

import secrets

from tapete.v1.staff_pb2 import AddStaffTokenRequest
from tapete_cli.demo_players import play_as_bot
from tapete_runtime.auth.tokens import Role
from testkit.harness import seated
from tests.economy.players import GAME, STAKE, in_history


async def listed(items):
    return [each async for each in items]


async def named(lobby, role=Role.SUPPORT, name="sam", *, as_link=False):
    """A caller with a named token, and what the lobby said as it was added."""
    caller = lobby.caller()
    caller.token = lobby.system.tokens.issue(role, name, 600, token_id=secrets.token_hex(8))
    request = AddStaffTokenRequest(token=caller.token, why="joined", as_link=as_link)
    return caller, await lobby.operator.call(lobby.operator.staff.stub.AddStaffToken, request)


async def lost_by(loser, winner, stake=STAKE):
    """The id of a match, once it is paid. Whoever leaves loses their stake, however the tiles fall."""
    left, kept = await seated([loser, winner], GAME, stake)
    await left.leave()
    await play_as_bot(kept)
    await in_history(loser, kept.id)
    return kept.id
