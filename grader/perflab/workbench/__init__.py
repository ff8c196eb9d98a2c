"""Builds and runs the unconfined programs that several features study. None gives a grade."""
