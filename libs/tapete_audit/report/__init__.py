"""The audit's figures, and their forms as tables, CSV and HTML."""
