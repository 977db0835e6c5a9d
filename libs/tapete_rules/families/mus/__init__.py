"""The parts of Mus: what a hand is worth, a round of betting, and the count."""
