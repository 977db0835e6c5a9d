def other_seats_cards(match, seat):
    return [book.cards for other, book in enumerate(match.books) if other != seat]


def shoe_and_hole_card(match, seat):
    """The hole card is listed often enough that a few swaps among 300 cards will reach it."""
    return [match.shoe, *[match.hole] * 100]


SECRETS = {
    **dict.fromkeys(("bingo90", "bingo75", "bingo60"), other_seats_cards),
    "blackjack": shoe_and_hole_card,
}
