"""Checking what a Join asks for, and writing it on a ticket."""

import json

from tapete.v1 import lobby_pb2 as pb
from tapete_lobby.catalogue import Offer, can_stake, known_game
from tapete_lobby.errors import refused
from tapete_lobby.model.players import new_id
from tapete_lobby.model.tickets import Reason, Ticket, public_queue
from tapete_lobby.model.tournaments import LiveTournament
from tapete_rpc.client_level import check_knows_rules, known_rules
from tapete_rpc.errors import invalid
from tapete_rules import Game, StakeKind
from tapete_runtime.rpc.fields import checked_id

_HASH_BYTES = 32
_NO_SEAT: dict[Reason | None, str] = {
    Reason.TOURNAMENT_OVER: "That tournament has no more matches to seat.",
    Reason.NOT_ENTERED: "You have not entered that tournament.",
    Reason.KNOCKED_OUT: "You are out of that tournament.",
}


def blank_ticket(player: str, request: pb.JoinRequest) -> Ticket:
    """With what can be checked before the table's terms are known."""
    for field in ("request_id", "requeue_table_id", "partner_id", "rematch_table_id", "tournament_id"):
        if value := getattr(request, field):
            checked_id(field, value)
    if len(request.seed_hash) not in (0, _HASH_BYTES):
        raise invalid("seed_hash", f"seed_hash is a SHA-256, of {_HASH_BYTES} bytes.")
    if request.bots not in pb.Bots.values():
        raise invalid("bots", f"bots is one of {', '.join(pb.Bots.keys())}.")
    if request.partner_id == player:
        raise invalid("partner_id", "You cannot be your own partner.")
    return Ticket(
        player=player,
        request=f"{player}:{request.request_id or new_id()}",
        partner=request.partner_id,
        seed_hash=request.seed_hash.hex(),
    )


def set_public_terms(ticket: Ticket, request: pb.JoinRequest, offer: Offer) -> None:
    _set_choices(ticket, request, offer.game)
    if request.bots == pb.BOTS_NOW:
        _check_unstaked(request)
    elif request.stake not in offer.stakes:
        stakes = ", ".join(map(str, offer.stakes))
        sentence = f"The stakes of {offer.game.name} at public tables are: {stakes or 'none'}."
        raise refused("STAKE_NOT_OFFERED", sentence, stakes=stakes)
    ticket.queue = public_queue(ticket.game, ticket.stake, ticket.seats)


def set_hosted_terms(ticket: Ticket, request: pb.JoinRequest, offer: Offer) -> None:
    _set_choices(ticket, request, offer.game)
    ticket.seats, ticket.bot_seats = ticket.seats or offer.game.usual_seats, request.host.bot_seats
    if not 0 <= ticket.bot_seats < ticket.seats:
        raise invalid("bot_seats", f"Bots can have up to {ticket.seats - 1} of {ticket.seats} seats.")
    if ticket.bot_seats or ticket.bots:
        _check_unstaked(request)
    try:
        options = offer.game.from_numbers({**offer.options, **request.host.options})
    except ValueError as error:
        raise invalid("options", str(error)[:500]) from None
    # A replica of 0.1.0 may be the one to open the table, so options that it lacks are kept only where they matter.
    options = offer.game.options_as_of(offer.game.oldest_version(ticket.seats, options), options)
    ticket.options = json.dumps({name: int(value) for name, value in options.items()})
    check_private_stake(offer, ticket)


def set_invited_terms(ticket: Ticket, request: pb.JoinRequest, model: Ticket, offer: Offer) -> None:
    """`model` has the table's terms. Nobody is staked for more than they have said."""
    if request.stake != model.stake or request.game not in ("", model.game):
        sentence = f"That table plays {offer.game.name} for a stake of {model.stake}. Join with those."
        raise refused("TERMS_DIFFER", sentence, game=model.game, stake=model.stake)
    check_private_stake(offer, model)
    for term in ("game", "stake", "seats", "bot_seats", "options", "queue", "seat"):
        setattr(ticket, term, getattr(model, term))
    _set_own_part(ticket, request, offer.game)


def set_tournament_terms(ticket: Ticket, request: pb.JoinRequest, live: LiveTournament | None) -> None:
    """`live` is None if the tournament is over."""
    if request.WhichOneof("private") or any(
        (request.stake, request.seats, request.entry, request.bots, request.partner_id)
    ):
        raise invalid(
            "tournament_id", "A tournament sets the terms of its tables, so send no others with it."
        )
    reason = live.why_no_seat(ticket.player, ticket.created_at) if live else Reason.TOURNAMENT_OVER
    if reason or not live:
        raise refused(str(reason), _NO_SEAT[reason])
    terms = live.state.terms
    check_knows_rules(request.support, terms.game, terms.rules)
    ticket.game, ticket.entry, ticket.rules = terms.game, known_game(terms.game).entry.default, terms.rules
    ticket.seats, ticket.options = terms.seats, json.dumps(terms.options)


def check_private_stake(offer: Offer, terms: Ticket) -> None:
    options = offer.game.from_numbers(json.loads(terms.options) if terms.options else offer.options)
    if terms.stake > offer.highest_private_stake or not can_stake(offer.game, terms.stake, options):
        highest = offer.highest_private_stake
        sentence = f"{offer.game.name} cannot be played for that. Its highest private stake is {highest}."
        raise refused("STAKE_NOT_OFFERED", sentence, highest=highest)
    for option in offer.game.house_risk if terms.stake else ():
        if options[option.name] > (most := offer.options[option.name]):
            raise invalid("options", f"At a table for coins, {option.name} can be {most} at most.")


def _set_choices(ticket: Ticket, request: pb.JoinRequest, game: Game) -> None:
    known = game.as_of(max(1, known_rules(request.support, game.id)))
    if request.seats and request.seats not in known.seats:
        advice = " A newer app has more tables to choose from." * (request.seats in game.seats)
        raise invalid("seats", f"{game.name} is for {known.seat_counts()} seats.{advice}")
    ticket.game, ticket.stake, ticket.seats, ticket.bots = game.id, request.stake, request.seats, request.bots
    _set_own_part(ticket, request, game)


def _set_own_part(ticket: Ticket, request: pb.JoinRequest, game: Game) -> None:
    ticket.rules = min(known_rules(request.support, game.id), game.version)
    if game.stake is StakeKind.BANKED:
        ticket.entry = ticket.stake or game.entry.default
        if request.entry not in (0, ticket.entry):
            raise invalid("entry", f"In {game.name} the stake sets the buy-in: leave entry out.")
        return
    try:
        ticket.entry = game.entry.check(request.entry or game.entry.default)
    except ValueError as error:
        raise invalid("entry", str(error)) from None


def _check_unstaked(request: pb.JoinRequest) -> None:
    if request.stake:
        raise invalid("stake", "Bots play for no stake: the stake must be 0.")
