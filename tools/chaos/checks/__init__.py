"""Collecting the exports and the final state, and judging them against what the clients saw."""
