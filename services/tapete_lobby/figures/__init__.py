"""What the staff read of the results: totals by day and game, winners, and pairs of players."""
