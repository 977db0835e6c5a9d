"""Keeping any one client from taking the core or the memory of a process. `rpc` applies these limits to calls."""
