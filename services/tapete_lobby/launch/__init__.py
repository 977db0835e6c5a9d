"""The launch checks: what in a deployment would hurt in public."""
