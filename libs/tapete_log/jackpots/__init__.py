"""The arithmetic of pools and streaks, which the jackpot service and the audit both run."""
