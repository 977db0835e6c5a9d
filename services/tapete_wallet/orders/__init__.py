"""What can be asked of the ledger. An order names what it needs, and is then applied to a unit of work."""
