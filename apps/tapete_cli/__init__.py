"""The `tapete` command: the only place that wires services together."""
