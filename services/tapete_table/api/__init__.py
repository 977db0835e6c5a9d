"""The RPCs of TableService."""
