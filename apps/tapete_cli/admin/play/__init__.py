"""Commands about games, matches and tournaments."""
