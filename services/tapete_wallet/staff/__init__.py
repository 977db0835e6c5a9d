"""What the staff read from the ledger: a match's losses, their own transfers, and the totals of each day."""
