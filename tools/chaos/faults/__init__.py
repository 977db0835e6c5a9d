"""Choosing the faults of a run, and injecting them."""
