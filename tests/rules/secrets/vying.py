from tapete_rules.testing import hands_and_stock


def mus(match, seat):
    """Discards lie face down, and no view shows a seat even its own."""
    return [*hands_and_stock(match, seat), match.discards]


SECRETS = {"mus": mus, **dict.fromkeys(("escoba", "cinquillo", "draw2"), hands_and_stock)}
