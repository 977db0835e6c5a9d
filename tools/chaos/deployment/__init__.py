"""The system under test: its processes, the links between them, and services that are broken on purpose."""
