"""Measurements of speed and odds. `docs/performance.md` and `docs/odds.md` give their figures."""
