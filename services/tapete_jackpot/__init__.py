"""The jackpot service: pools, streaks and awards."""
