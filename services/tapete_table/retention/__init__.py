"""Pruning the logs of periods that have been exported: which may go, and deleting them."""
