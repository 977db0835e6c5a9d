"""The mechanics that related games share, such as tricks, melds and races."""
