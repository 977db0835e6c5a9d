"""The download of all that the server keeps about one player."""
