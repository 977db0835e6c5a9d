"""The fuzz run: wrong, huge and half-sent requests for every RPC, sent to a server that it starts itself."""
