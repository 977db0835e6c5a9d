"""The clients that load a server: on either SDK, or bare ones that cost less."""
