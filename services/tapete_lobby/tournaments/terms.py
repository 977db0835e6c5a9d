"""A tournament's terms between the API and their record."""

from tapete.v1 import tournaments_pb2 as pb
from tapete_lobby.accounts.typed_text import checked_line
from tapete_lobby.catalogue import Catalogue
from tapete_log.tournaments.terms import (
    MOST_ENTRANTS,
    BadTerms,
    TournamentTerms,
    has_tournaments,
    table_sizes,
)
from tapete_rpc.errors import invalid
from tapete_rules.core.outcome import WHOLE

LONGEST_NAME = 60
USUAL_CALL_S = 60


def terms_of(asked: pb.TournamentTerms, catalogue: Catalogue) -> TournamentTerms:
    """Checked, and with what was left out filled in."""
    offer = catalogue.offer(asked.game)
    game, is_arena = offer.game, asked.kind == pb.TOURNAMENT_KIND_ARENA
    if not has_tournaments(game):
        raise invalid(
            "game", f"{game.name} has no tournaments: they are for games of skill that are played for a pot."
        )
    if not is_arena and asked.kind != pb.TOURNAMENT_KIND_KNOCKOUT:
        raise invalid("kind", "kind is TOURNAMENT_KIND_KNOCKOUT or TOURNAMENT_KIND_ARENA.")
    if not (is_arena or asked.starts_ms or asked.most_entrants):
        raise invalid(
            "starts_ms", "A knockout needs a time to start, or a number of entrants at which it is full."
        )
    if (seats := asked.seats or min(size for size in game.seats if size > 1)) not in game.seats or seats < 2:
        raise invalid("seats", f"{game.name} is for {game.seat_counts()} seats.")
    try:
        options = {
            name: int(value) for name, value in game.from_numbers({**offer.options, **asked.options}).items()
        }
    except ValueError as error:
        raise invalid("options", str(error)[:500]) from None
    most = asked.most_entrants or MOST_ENTRANTS
    terms = TournamentTerms(
        format=1,
        name=checked_line("name", "A tournament's name", asked.name, LONGEST_NAME) or game.name,
        kind="arena" if is_arena else "knockout",
        game=game.id,
        rules=game.version,
        options=options,
        clock_percent=offer.clock_percent,
        table_sizes=table_sizes(game, seats, options),
        in_pairs=game.has_pairs(seats, options),
        entry=asked.entry,
        rake=asked.rake if asked.HasField("rake") else offer.rake,
        prizes=list(asked.prizes) or [WHOLE],
        added=asked.added,
        fewest_entrants=asked.fewest_entrants or (0 if is_arena else seats),
        most_entrants=most,
        starts_at=asked.starts_ms,
        lasts_ms=asked.seconds * 1000,
        call_ms=(asked.call_seconds or USUAL_CALL_S) * 1000,
        linked_only=asked.linked_only,
    )
    try:
        terms.check()
    except BadTerms as error:
        raise invalid(error.field, str(error)) from None
    return terms


def shown_terms(terms: TournamentTerms) -> pb.TournamentTerms:
    same = {"name", "game", "options", "entry", "rake", "prizes", "added", "linked_only"}
    return pb.TournamentTerms(
        **terms.model_dump(include=same | {"fewest_entrants", "most_entrants"}),
        kind=pb.TOURNAMENT_KIND_ARENA if terms.kind == "arena" else pb.TOURNAMENT_KIND_KNOCKOUT,
        seats=terms.seats,
        starts_ms=terms.starts_at,
        seconds=terms.lasts_ms // 1000,
        call_seconds=terms.call_ms // 1000,
    )
