"""Hosts matches: the move log, clocks and streams."""
