"""One module a game. Each lists what it defines in `GAMES`, and the catalogue finds it there."""
