"""Cutting a service's part of an export period, in its turn, and streaming it without holding up play."""
