"""Whether a player, and their client, may have the ticket that they ask for."""

import json
import math

from grpc import StatusCode

from tapete.v1.lobby_pb2 import ClientSupport, JoinRequest
from tapete_lobby.errors import refused
from tapete_lobby.model.players import Player
from tapete_lobby.model.tickets import Ticket
from tapete_lobby.records import public_matches
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.client_level import check_knows_rules
from tapete_rpc.errors import TapeteError, invalid
from tapete_rules import GAMES
from tapete_rules.catalogue import BUILT_IN
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.upgrade import is_finished


class WalletNotTold(TapeteError):
    """The player has linked a deleted player's account, and the wallet has yet to give them that one's limits."""

    def __init__(self, player: Player) -> None:
        sentence = "The wallet cannot be reached just now. Try again."
        super().__init__(StatusCode.UNAVAILABLE, "SERVICE_UNAVAILABLE", sentence)
        self.player = player


def check_client(settings: Settings, support: ClientSupport) -> None:
    if max(1, support.level) < (oldest := settings.limits.oldest_client):
        raise refused(
            "CLIENT_TOO_OLD", "This app is too old for this server. Update it to play.", oldest=oldest
        )


async def check_eligible(
    uow: UnitOfWork, settings: Settings, player: Player, request: JoinRequest, ticket: Ticket
) -> None:
    """For a ticket whose terms are set."""
    check_client(settings, request.support)
    await _check_kind_of_table(uow, settings, request, ticket)
    if ticket.stake and player.marks and not player.has_wallet:
        raise WalletNotTold(player)
    if ticket.stake and ticket.is_private:
        await public_matches.check_enough(
            uow.connection, settings.money, ticket.player, "play for coins at a private table"
        )
    elif ticket.stake and player.waits_until > uow.now:
        seconds = math.ceil((player.waits_until - uow.now) / 1000)
        sentence = (
            f"You have kept tables from starting. You can join a public table for coins in {seconds} seconds."
        )
        raise refused("DODGE_WAIT", sentence, seconds=seconds, until_ms=player.waits_until)


async def _check_kind_of_table(
    uow: UnitOfWork, settings: Settings, request: JoinRequest, ticket: Ticket
) -> None:
    game = GAMES[ticket.game]
    seats = ticket.seats or game.usual_seats
    options = json.loads(ticket.options) if ticket.options else settings.game(game.id).options
    if ticket.partner and not game.has_pairs(seats, options):
        raise invalid("partner_id", f"{game.name} is not played in pairs{' at that table' * game.in_pairs}.")
    needed = game.oldest_version(seats, options)
    check_knows_rules(request.support, game.id, needed)
    if (needed > 1 or game.id not in BUILT_IN) and not await is_finished(uow.connection):
        sentence = f"Such a table of {game.name} opens once the operator has finished upgrading this server."
        raise refused("UPGRADE_UNFINISHED", sentence, game=game.id)
