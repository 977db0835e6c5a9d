"""What a player is told outside a match, kept until they come for it."""
