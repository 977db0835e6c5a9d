from tapete_rules.testing import hands_and_stock


def hands_and_passes(match, seat):
    """A seat knows what it passed, and once all have passed, what it was given."""
    known = () if seat is None else (seat,) if match.passing else (seat, (seat - match.pass_offset) % 4)
    passes = [cards for giver, cards in enumerate(match.passed) if giver not in known]
    return hands_and_stock(match, seat) + passes


SECRETS = dict.fromkeys(("brisca", "tute", "guinyot", "belote", "spades"), hands_and_stock) | {
    "hearts": hands_and_passes
}
