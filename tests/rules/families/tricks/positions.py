"""Written positions for the trick games."""

from tapete.games.v1.common_pb2 import DealScore
from tapete_rules.core.seating import seats_of
from tapete_rules.games.belote import RANKINGS
from tapete_rules.pieces.cards import Hand
from tapete_rules.testing import dealt, random_match, refusal, told
from tests.rules.positions import play_cards


def position(
    game, *hands, trump="", leader=0, tricks=None, totals=(), points=(), bids=(3, 3, 3, 3), **options
):
    """The stock is gone, and `leader` has just won a trick, unless `tricks` says that none has been won.

    `totals` come from earlier deals and `points` from this one: one a pair, or in Hearts one a seat. In
    Belote, seat 0 has taken.
    """
    match = dealt(game, "", "", "", "", **options)
    match.deal.hands = [Hand(hand.split()) for hand in (*hands, "", "", "")[:4]]
    match.tricks_won = list(tricks or [int(seat == leader) for seat in range(4)])
    match.trump, match.deal.stock = trump or match.trump, []
    if game in ("brisca", "guinyot"):
        match.face_up.card = ""
    if game in ("tute", "guinyot"):
        match.marriages.trump = match.trump
    match.passing, match.bids = False, dict(enumerate(bids))
    if game == "belote":
        match.ranking, match.taker = RANKINGS[trump], 0
    score = "hearts" if game == "hearts" else "cards"
    for side, total in enumerate(totals):
        match.tally.add(score, (side,) if game == "hearts" else seats_of(side), total)
    if totals:
        match.tally.close(1)
        match.deal.number = 2
    for side, made in enumerate(points):
        match.tally.add(score, (side,) if game == "hearts" else seats_of(side), made)
    match._give_lead(leader)
    return match


def facing(game, *, trick, hand, **details):
    """Seat 0 has led, these cards lie on the table, and the next seat holds `hand`."""
    match = position(game, *trick.split(), hand, **details)
    play_cards(match, trick)
    return match


def choices(match):
    """The cards that the seat on turn may play."""
    moves = match.legal_moves(match.waiting_for()[0])
    return " ".join(move.removeprefix("play ") for move in moves if move.startswith("play "))


def objection(match, move):
    """The code with which the seat on turn is refused."""
    return refusal(match, match.waiting_for()[0], move)


def trick_winner(game, cards, **details):
    match = position(game, *cards.split(), **details)
    play_cards(match, cards)
    return match.view(None).last_trick.seat


def lines(match, seat):
    """The last deal's score for a seat, as points by code."""
    return points_by_code(line for line in match.view(None).last_deal.lines if seat in line.seats)


def points_by_code(score_lines):
    found = {}
    for line in score_lines:
        found[line.code] = found.get(line.code, 0) + line.points
    return found


def scores(match):
    return list(match.view(None).scores)


def random_deals(game, matches, options=None):
    """The score of each deal of some seeded random matches."""
    for seed in range(matches):
        yield from told(random_match(game, 4, seed, options)[1], None, DealScore)
