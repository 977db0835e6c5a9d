"""The SDK clients that play during a run, and what each of them records."""
