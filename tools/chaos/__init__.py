"""Tries to break a real deployment. `docs/reliability.md` gives the method."""
