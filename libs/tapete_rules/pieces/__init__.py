"""Cards, tiles and bingo cards."""
