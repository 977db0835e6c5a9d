"""Private tables that wait: who has a place at one, where they sit, and what its host may do."""
