"""Finding an export's files, and reading their records within the audit's limits."""
