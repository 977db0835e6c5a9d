"""Positions at the end of a deal of Chinchón or Remigio."""

from tapete_rules.testing import dealt, play


def about_to_close(game, *hands, card, scores=None, **options):
    """The first round is over, and seat 0 has drawn `card` from the stock."""
    match = dealt(game, *hands, then=card, **options)
    match.deal.stock[0], match.discards[0] = card, match.deal.stock[0]
    match.chance.pieces = [card]
    match.turns = match.seats
    match.elimination.scores = list(scores or match.elimination.scores)
    play(match, "draw stock")
    return match


def closed(game, *hands, card, **position):
    match = about_to_close(game, *hands, card=card, **position)
    match.play(0, f"close {card}")
    return match


def throw_back(match, turns):
    """Each seat in turn discards the card that it draws from the stock. Returns the steps."""
    steps = []
    for _ in range(turns):
        steps += play(match, "draw stock")
        steps += play(match, f"discard {match.deal.hands[match.turn][-1]}")
    return steps


def score_lines(match):
    return [(*line.seats, line.code, line.points) for line in match.view(None).last_deal.lines]


def melds_of(hand):
    return sorted(" ".join(meld.cards) for meld in hand.melds)
