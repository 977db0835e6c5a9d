"""Working out again what the logs, the journal and the ledger should hold."""
