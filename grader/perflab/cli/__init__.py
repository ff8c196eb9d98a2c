"""Assembles the commands."""
