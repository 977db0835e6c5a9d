"""Commands about players, their reports, and the staff."""
