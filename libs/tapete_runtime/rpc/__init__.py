"""Serving calls over gRPC and to browsers, with their roles and limits, and calling the other services."""
