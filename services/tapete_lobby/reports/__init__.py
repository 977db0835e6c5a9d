"""Players' reports of each other, which an operator reads and closes."""
