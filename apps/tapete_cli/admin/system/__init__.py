"""Commands about the services, their stores and their keys."""
