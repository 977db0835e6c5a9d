"""What the card games' tests add to `tapete_rules.testing`."""

from tapete_rules.testing import play


def play_cards(match, cards):
    return play(match, *(f"play {card}" for card in cards.split()))
