"""The terminal client behind `tapete play`. It knows the SDK and the protos, and no rules. Nothing here is public."""
