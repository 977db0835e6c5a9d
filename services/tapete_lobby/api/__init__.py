"""The lobby's RPCs: a module for each service in the protos."""
