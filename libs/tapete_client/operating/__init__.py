"""The parts of a client that only the staff use. Each `why` is recorded with the caller's name."""
