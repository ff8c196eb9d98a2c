"""Fills in a gradebook that was downloaded from a learning management system."""
