"""The RPCs that only the staff call."""
