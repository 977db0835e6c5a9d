"""Backing the four stores up as one, putting them back, and running each service's steps after a restore."""
