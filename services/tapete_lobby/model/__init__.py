"""Players, tickets and planned tables as plain objects, with no I/O."""
