"""The feed of results, and the histories, statistics and leaderboards that are made from it."""
