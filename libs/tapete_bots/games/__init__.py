"""One module a game. Each lists its bots by game id in `BOTS`, and the catalogue finds them there."""
