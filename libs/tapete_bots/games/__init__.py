"""One module a game. Each lists its bots by game id in `BOTS`, and the roster finds them there."""
