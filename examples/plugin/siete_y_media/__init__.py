"""Siete y Media, as a plug-in for Tapete."""
