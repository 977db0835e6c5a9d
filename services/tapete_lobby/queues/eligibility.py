"""Whether a player, and their client, may have the ticket that they ask for."""

import math

from tapete.v1.lobby_pb2 import JoinRequest
from tapete_lobby.errors import refused
from tapete_lobby.model.players import Player
from tapete_lobby.model.tickets import Ticket
from tapete_lobby.records import public_matches
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.config.settings import Settings


async def check_eligible(
    uow: UnitOfWork, settings: Settings, player: Player, request: JoinRequest, ticket: Ticket
) -> None:
    """For a ticket whose terms are set."""
    if max(1, request.support.level) < (oldest := settings.limits.oldest_client):
        raise refused(
            "CLIENT_TOO_OLD", "This app is too old for this server. Update it to play.", oldest=oldest
        )
    if ticket.stake and ticket.is_private:
        await _check_public_matches(uow, ticket, settings.money.matches_before_private_stakes)
    elif ticket.stake and player.waits_until > uow.now:
        seconds = math.ceil((player.waits_until - uow.now) / 1000)
        sentence = (
            f"You have kept tables from starting. You can join a public table for coins in {seconds} seconds."
        )
        raise refused("DODGE_WAIT", sentence, seconds=seconds, until_ms=player.waits_until)


async def _check_public_matches(uow: UnitOfWork, ticket: Ticket, needed: int) -> None:
    if needed and (finished := await public_matches.finished_by(uow.connection, ticket.player)) < needed:
        sentence = f"To play for coins at a private table, first finish {needed} public matches. You have {finished}."
        raise refused("TOO_FEW_MATCHES", sentence, needed=needed, finished=finished)
