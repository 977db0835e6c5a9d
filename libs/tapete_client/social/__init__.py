"""The calls by which players reach each other, each group as an attribute of `Client`."""
