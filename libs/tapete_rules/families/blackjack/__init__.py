"""The parts of Blackjack: hands and their payouts, and the table between deals."""
