"""Ill-behaved clients, the process that they run in, and what they cost the honest ones."""
