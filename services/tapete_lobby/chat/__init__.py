"""What the players of a table say to each other, and who does not hear whom."""
