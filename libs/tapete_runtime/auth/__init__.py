"""The deployment's keys, and the tokens that say who is calling."""
