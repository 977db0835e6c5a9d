"""The RPCs by which players reach each other, and are protected from each other."""
