"""The ledger: its own rules, and the cause of each transfer."""
