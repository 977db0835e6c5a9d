"""The level of the API that a client was written for, which it gives in `Join`."""

CLIENT_LEVEL = 2
"""This release's. A client that gives none is of level 1, release 0.1.0's."""
