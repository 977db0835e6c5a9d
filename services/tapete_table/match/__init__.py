"""Matches in memory: players' actions, the house's moves, clocks, and recovery from the log."""
