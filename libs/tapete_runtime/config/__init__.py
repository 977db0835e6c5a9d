"""Settings, where they are read from, and how the process logs."""
