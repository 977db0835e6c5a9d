"""The lobby: sign-in, the catalogue, matchmaking, and the players' records."""
