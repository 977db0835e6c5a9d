"""Holding exports to the public log, and the log to the checkpoints that others kept."""
